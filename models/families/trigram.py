"""The featural trigram model: features where data are missing, counts where they are not."""

import zlib
from collections.abc import Sequence
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np

from wordlikeness.models.base import NotApplicable, Progress, StorableModel, Table, positive_setting
from wordlikeness.models.numerics import distant_context, feature_prior
from wordlikeness.models.numerics.feature_prior import TrigramCounts, TrigramModel, blend
from wordlikeness.models.phonology.encoding import EncodedWords, Floats
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word

# The values tried. A search starts from the middle ones, which also serve for a lexicon too
# small to hold words out of.
CANDIDATES = {
    "penalty": tuple(2.0**power for power in range(-7, 8)),
    "individuality": tuple(2.0**power for power in range(-7, 6)),
    "backoff": tuple(2.0**power for power in range(-2, 13)),
}
MIN_WORDS_TO_HOLD_OUT = 50
SEARCH_TOLERANCE, FINAL_TOLERANCE = 1e-2, 1e-3
MAX_SYMBOLS = 500
PLAIN, DISTANT = "featural-trigram", "featural-trigram.distant"


class FeaturalTrigram(StorableModel):
    """Σ ln P(y | a, b), with P = (count(a,b,y) + α·Q(y | a, b)) / (count(a,b) + α).

    Q is the log-linear model in `feature_prior`. `penalty` is its λ; `individuality` is ω, which
    is added to the kernel's diagonal and lets a symbol differ from what its features suggest;
    `backoff` is α. Each one left as None is chosen on a held-out tenth of the lexicon.
    The `.distant` variant corrects P as in `distant_context`.
    """

    title = "Featural trigram model"
    description = (
        "Each segment is predicted from the two before it. Where the lexicon has many examples of "
        "that context the model trusts its counts; where it has few, it falls back on a "
        "log-linear model in which segments with similar features behave alike. Its settings are "
        "chosen to predict a held-out tenth of the lexicon, never on judgements. The .distant "
        "variant also looks at the previous vowel, the previous consonant and all earlier "
        "segments. The prediction is the log probability."
    )
    citation = "Wordlikeness's own, after the proposal in Daland et al. (2011), Phonology 28, §6.4."
    all_variants = (PLAIN, DISTANT)
    variant_titles = MappingProxyType({DISTANT: "distant segments too"})
    needs_chart = True

    def __init__(
        self,
        *,
        syllabified: bool = True,
        variants: Sequence[str] = (),
        penalty: float | None = None,
        individuality: float | None = None,
        backoff: float | None = None,
    ) -> None:
        super().__init__(syllabified=syllabified, variants=variants)
        given = {"penalty": penalty, "individuality": individuality, "backoff": backoff}
        self._candidates = {
            name: CANDIDATES[name] if value is None else (positive_setting(name, value),)
            for name, value in given.items()
        }
        self.chosen = self._middle_settings()
        self.correction: distant_context.Correction | None = None

    def _middle_settings(self) -> dict[str, float]:
        return {name: values[len(values) // 2] for name, values in self._candidates.items()}

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.chosen)

    def settings_of(self, variant: str) -> dict[str, Any]:
        if variant == PLAIN:
            return self.settings
        return self.settings | {"distant_penalty": self.correction and self.correction.penalty}

    def record(self) -> dict[str, Any]:
        correction = self.correction and [self.correction.tables, self.correction.penalty]
        return {"chosen": self.chosen, "tables": self.fitted.tables, "correction": correction}

    def _restore(self, record: dict[str, Any]) -> None:
        self.chosen, tables = record["chosen"], np.asarray(record["tables"])
        self.fitted = TrigramModel(
            self._count(self.encoding.counts), tables, self.chosen["backoff"]
        )
        if record["correction"]:
            tables, penalty = record["correction"]
            self.correction = distant_context.Correction(np.asarray(tables), penalty)

    def check(self, language: Language, variant: str) -> None:
        super().check(language, variant)
        if (symbols := len(language.encoding(self.syllabified).symbols)) > MAX_SYMBOLS:
            raise NotApplicable(
                f"It takes at most {MAX_SYMBOLS} symbols, and the chart makes {symbols}. "
                "Keep only this language's segments in it."
            )

    def _fit(self, progress: Progress) -> None:
        size, counts = self.encoding.boundary + 1, self.encoding.counts
        self._kernel = feature_prior.feature_kernel(self.encoding)
        self.chosen, start = self._middle_settings(), np.zeros((3, size, size))
        enough = counts.sum() >= MIN_WORDS_TO_HOLD_OUT
        held_out = held_out_counts(self.language.lexicon.words, counts)
        training = self._count(counts - held_out)
        searched = enough and any(len(values) > 1 for values in self._candidates.values())
        if searched:
            start = self._choose_settings(training, held_out, start, progress)
        progress(0.5, "Fitting the featural trigram model")
        everything = self._count(counts)
        tables = self._fit_tables(everything, self.chosen, start, FINAL_TOLERANCE)
        self.fitted = TrigramModel(everything, tables, self.chosen["backoff"])
        if DISTANT in self.variants and enough:
            if not searched:
                start = self._fit_tables(training, self.chosen, tables, SEARCH_TOLERANCE)
            self.correction = distant_context.fit_correction(
                self.encoding,
                held_out,
                TrigramModel(training, start, self.chosen["backoff"]),
                self.fitted,
                self._kernel_for(self.chosen),
                lambda share: progress(0.6 + 0.4 * share, "Fitting the distant context"),
            )

    def _count(self, counts: Floats) -> TrigramCounts:
        """The lexicon's trigrams, with these counts for its entries."""
        trigrams, word_of_trigram = self.encoding.words.ngrams(3, self.encoding.boundary)
        return TrigramCounts(trigrams, counts[word_of_trigram], self.encoding.boundary + 1)

    def _kernel_for(self, settings: dict[str, float]) -> Floats:
        return self._kernel + settings["individuality"] * np.eye(len(self._kernel))

    def _fit_tables(
        self, counts: TrigramCounts, settings: dict[str, float], start: Floats, tolerance: float
    ) -> Floats:
        loss, kernel = partial(feature_prior.log_loss, counts=counts), self._kernel_for(settings)
        return feature_prior.fit_tables(
            loss, counts.observed, kernel, settings["penalty"], start, tolerance
        )

    def _choose_settings(
        self, training: TrigramCounts, held_out: Floats, tables: Floats, progress: Progress
    ) -> Floats:
        """Climb the grid of λ and ω by held-out likelihood, with the best α at each point.

        Sets `self.chosen`, and returns the tables fitted there. A larger ω weakens the penalty
        and a larger λ strengthens it, so the best points lie on a diagonal ridge.
        """
        trigrams, word_of_trigram = self.encoding.words.ngrams(3, self.encoding.boundary)
        weights = held_out[word_of_trigram]
        trigrams, weights = trigrams[:, weights > 0], weights[weights > 0]
        seen, in_context = training.of(trigrams), training.contexts[trigrams[0], trigrams[1]]
        penalties, individualities, backoffs = self._candidates.values()
        best, best_likelihood = (len(penalties) // 2, len(individualities) // 2), -np.inf
        tried: set[tuple[int, int]] = set()
        waiting = [best]
        while waiting:
            i, j = point = waiting.pop(0)
            if point in tried or not (0 <= i < len(penalties) and 0 <= j < len(individualities)):
                continue
            progress(0.5 * len(tried) / (len(tried) + 5), "Choosing settings on held-out words")
            tried.add(point)
            settings = {"penalty": penalties[i], "individuality": individualities[j]}
            fitted = self._fit_tables(training, settings, tables, SEARCH_TOLERANCE)
            prior = feature_prior.probabilities(fitted, trigrams)
            likelihood, settings["backoff"] = max(
                (float(weights @ np.log(blend(seen, in_context, prior, backoff))), backoff)
                for backoff in backoffs
            )
            if likelihood > best_likelihood:
                best_likelihood, self.chosen, tables = likelihood, settings, fitted
                moves = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1)]
                waiting = [(i + di, j + dj) for di, dj in moves]
        return tables

    def _log_corrections(self, encoded: EncodedWords) -> Floats:
        """For each trigram, what the distant context adds to its log probability."""
        if self.correction is None:
            return np.zeros(len(encoded.symbols) + len(encoded))
        return self.correction.log_ratios(encoded, self.encoding, self.fitted)

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        encoded = self.encoding.encode(words)
        trigrams, word_of_trigram = encoded.ngrams(3, self.encoding.boundary)
        logs = np.log(self.fitted.probabilities(trigrams))
        by_variant = {PLAIN: logs, DISTANT: logs + self._log_corrections(encoded)}
        return {name: encoded.sum_by_word(by_variant[name], word_of_trigram) for name in by_variant}

    def _explain(self, word: Word) -> list[Table]:
        encoded, fitted = self.encoding.encode([word]), self.fitted
        trigrams, _ = encoded.ngrams(3, self.encoding.boundary)
        prior = feature_prior.probabilities(fitted.tables, trigrams)
        blended = fitted.probabilities(trigrams)
        counts, labels = fitted.counts.of(trigrams), self.encoding.labels
        rows: list[list[str | float]] = [
            [
                f"{labels[a]} {labels[b]} {labels[y]}",
                int(counts[i]),
                int(fitted.counts.contexts[a, b]),
                float(prior[i]),
                float(blended[i]),
                float(np.log(blended[i])),
            ]
            for i, (a, b, y) in enumerate(trigrams.T)
        ]
        columns = ["Trigram", "Count", "Count of its context", "Probability by features"]
        columns += ["Probability", "Log probability"]
        if DISTANT in self.variants:
            columns.append("Added by distant context")
            added = self._log_corrections(encoded).round(12).tolist()  # 2e-16 is rounding error
            rows = [[*row, more] for row, more in zip(rows, added, strict=True)]
        return [Table("Trigrams", columns, rows)]


def held_out_counts(words: Sequence[Word], counts: Floats) -> Floats:
    """How many of each entry's words are held out: every tenth, in the order of a checksum.

    An entry that stands for many words, such as a bare onset, gives up a tenth of them.
    """
    order = np.argsort([zlib.crc32(" ".join(word).encode()) for word in words], kind="stable")
    held_out = np.empty_like(counts)
    held_out[order] = np.diff(np.cumsum(counts[order]) // 10, prepend=0)
    return held_out
