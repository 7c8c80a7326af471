"""The featural trigram model: features where data are missing, counts where they are not."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from wordlikeness.models.base import Model, NotApplicable, Progress, Table, positive_setting
from wordlikeness.models.numerics import feature_prior
from wordlikeness.models.numerics.feature_prior import TrigramCounts
from wordlikeness.models.phonology.encoding import Floats, Ints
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


class FeaturalTrigram(Model):
    """Σ ln P(y | a, b), with P = (count(a,b,y) + α·Q(y | a, b)) / (count(a,b) + α).

    Q is the log-linear model in `feature_prior`. `penalty` is its λ; `individuality` is ω, which
    is added to the kernel's diagonal and lets a symbol differ from what its features suggest;
    `backoff` is α. Each one left as None is chosen on a held-out tenth of the lexicon.
    """

    title = "Featural trigram model"
    description = (
        "Each segment is predicted from the two before it. Where the lexicon has many examples of "
        "that context the model trusts its counts; where it has few, it falls back on a "
        "log-linear model in which segments with similar features behave alike. Its settings are "
        "chosen to predict a held-out tenth of the lexicon, never on judgements. It sees nothing "
        "beyond three segments. The prediction is the log probability."
    )
    citation = "Wordlikeness's own, after the proposal in Daland et al. (2011), Phonology 28, §6.4."
    all_variants = ("featural-trigram",)
    needs_chart = True
    slow = True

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

    def _middle_settings(self) -> dict[str, float]:
        return {name: values[len(values) // 2] for name, values in self._candidates.items()}

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.chosen)

    def check(self, language: Language, variant: str) -> None:
        super().check(language, variant)
        if (symbols := len(language.encoding(self.syllabified).symbols)) > MAX_SYMBOLS:
            raise NotApplicable(
                f"It takes at most {MAX_SYMBOLS} symbols, and the chart makes {symbols}. "
                "Keep only this language's segments in it."
            )

    def _fit(self, progress: Progress) -> None:
        size = self.encoding.boundary + 1
        trigrams, word_of_trigram = self.encoding.words.ngrams(3, self.encoding.boundary)
        counts = self.encoding.counts
        self._kernel = feature_prior.feature_kernel(self.encoding)
        self.chosen, start = self._middle_settings(), np.zeros((3, size, size))
        free = any(len(values) > 1 for values in self._candidates.values())
        if free and counts.sum() >= MIN_WORDS_TO_HOLD_OUT:
            held_out = held_out_counts(self.language.lexicon.words, counts)[word_of_trigram]
            training = TrigramCounts(trigrams, counts[word_of_trigram] - held_out, size)
            test = held_out > 0
            start = self._choose_settings(
                training, trigrams[:, test], held_out[test], start, progress
            )
        progress(0.8, "Fitting the featural trigram model")
        self.counts = TrigramCounts(trigrams, counts[word_of_trigram], size)
        self.tables = self._fit_tables(self.counts, self.chosen, start, FINAL_TOLERANCE)

    def _fit_tables(
        self, counts: TrigramCounts, settings: dict[str, float], start: Floats, tolerance: float
    ) -> Floats:
        kernel = self._kernel + settings["individuality"] * np.eye(counts.size)
        return feature_prior.fit_tables(counts, kernel, settings["penalty"], start, tolerance)

    def _choose_settings(
        self,
        training: TrigramCounts,
        trigrams: Ints,
        weights: Floats,
        tables: Floats,
        progress: Progress,
    ) -> Floats:
        """Climb the grid of λ and ω by held-out likelihood, with the best α at each point.

        Sets `self.chosen`, and returns the tables fitted there. A larger ω weakens the penalty
        and a larger λ strengthens it, so the best points lie on a diagonal ridge.
        """
        penalties, individualities, backoffs = self._candidates.values()
        best, best_likelihood = (len(penalties) // 2, len(individualities) // 2), -np.inf
        tried: set[tuple[int, int]] = set()
        waiting = [best]
        while waiting:
            i, j = point = waiting.pop(0)
            if point in tried or not (0 <= i < len(penalties) and 0 <= j < len(individualities)):
                continue
            progress(0.8 * len(tried) / (len(tried) + 5), "Choosing settings on held-out words")
            tried.add(point)
            settings = {"penalty": penalties[i], "individuality": individualities[j]}
            fitted = self._fit_tables(training, settings, tables, SEARCH_TOLERANCE)
            prior = feature_prior.probabilities(fitted, trigrams)
            likelihood, settings["backoff"] = max(
                (
                    float(weights @ np.log(_blend_with_counts(training, trigrams, prior, backoff))),
                    backoff,
                )
                for backoff in backoffs
            )
            if likelihood > best_likelihood:
                best_likelihood, self.chosen, tables = likelihood, settings, fitted
                moves = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1)]
                waiting = [(i + di, j + dj) for di, dj in moves]
        return tables

    def _probabilities(self, trigrams: Ints) -> tuple[Floats, Floats]:
        prior = feature_prior.probabilities(self.tables, trigrams)
        return prior, _blend_with_counts(self.counts, trigrams, prior, self.chosen["backoff"])

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        encoded = self.encoding.encode(words)
        trigrams, word_of_trigram = encoded.ngrams(3, self.encoding.boundary)
        _, blended = self._probabilities(trigrams)
        return {"featural-trigram": encoded.sum_by_word(np.log(blended), word_of_trigram)}

    def _explain(self, word: Word) -> list[Table]:
        trigrams, _ = self.encoding.encode([word]).ngrams(3, self.encoding.boundary)
        prior, blended = self._probabilities(trigrams)
        counts, labels = self.counts.of(trigrams), self.encoding.labels
        rows: list[list[str | float]] = [
            [
                f"{labels[a]} {labels[b]} {labels[y]}",
                int(counts[i]),
                int(self.counts.contexts[a, b]),
                float(prior[i]),
                float(blended[i]),
                float(np.log(blended[i])),
            ]
            for i, (a, b, y) in enumerate(trigrams.T)
        ]
        columns = ["Trigram", "Count", "Count of its context", "Probability by features"]
        return [Table("Trigrams", [*columns, "Probability", "Log probability"], rows)]


def _blend_with_counts(
    counts: TrigramCounts, trigrams: Ints, prior: Floats, backoff: float
) -> Floats:
    in_context = counts.contexts[trigrams[0], trigrams[1]]
    blended: Floats = (counts.of(trigrams) + backoff * prior) / (in_context + backoff)
    return blended


def held_out_counts(words: Sequence[Word], counts: Floats) -> Floats:
    """How many of each entry's words are held out: every tenth, in the order of a checksum.

    An entry that stands for many words, such as a bare onset, gives up a tenth of them.
    """
    order = np.argsort([zlib.crc32(" ".join(word).encode()) for word in words], kind="stable")
    held_out = np.empty_like(counts)
    held_out[order] = np.diff(np.cumsum(counts[order]) // 10, prepend=0)
    return held_out
