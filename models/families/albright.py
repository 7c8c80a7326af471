"""The featural bigram model."""

from collections.abc import Sequence
from types import MappingProxyType

import numpy as np

from wordlikeness.models.base import Model, Progress, Table
from wordlikeness.models.phonology.encoding import Floats, Ints
from wordlikeness.models.phonology.lexicon import Word

CELLS_AT_ONCE = 2_000_000  # of the classes × classes table, which a large chart makes huge


class FeaturalBigram(Model):
    """Σ ln max over classes A∋x, B∋y of a likelihood, over the word's bigrams xy.

    `albright`:       count(AB) / count(A·) × 1/|B|, with an initial # only.
    `albright.joint`: count(AB) / count(··) × 1/|A| × 1/|B|, with # at both ends.
    """

    title = "Featural bigram model"
    description = (
        "Each pair of adjacent segments is scored by its best description as a pair of natural "
        "classes: one that is frequent in the lexicon and has few members. An unseen sequence "
        "thus borrows from sequences with similar features. albright uses the probability of the "
        "second class given the first; albright.joint uses their joint probability and also "
        "scores the word's end. The prediction is the sum of the log likelihoods."
    )
    citation = (
        "Albright (2009), Feature-based generalisation as a source of gradient acceptability, "
        "Phonology 26; as in Daland et al. (2011), Phonology 28, §3.3."
    )
    all_variants = ("albright", "albright.joint")
    variant_titles = MappingProxyType({"albright.joint": "joint probabilities"})
    needs_chart = True

    def _fit(self, progress: Progress) -> None:
        boundary = self.encoding.boundary
        # After the natural classes come # alone, and everything, # included.
        self.membership = np.zeros((len(self.encoding.classes) + 2, boundary + 1))
        self.membership[:-2, :boundary] = self.encoding.membership
        self.membership[-2, boundary] = self.membership[-1] = 1
        self.class_sizes = self.membership.sum(axis=1)
        self.symbol_given_class = self.membership / self.class_sizes[:, None]
        self.classes_of = [np.flatnonzero(column) for column in self.membership.T]
        self.bigram_counts = self.encoding.ngram_counts(2)
        self.log_likelihoods = {
            v: np.log(self._best_likelihoods(v, progress)) for v in self.variants
        }

    def _class_to_symbol_rates(self, variant: str) -> Floats:
        """classes × symbols: count(Ay), with the factors that depend on A alone."""
        class_counts = self.membership @ self.bigram_counts
        if variant == "albright.joint":
            divisors = self.bigram_counts.sum() * self.class_sizes
        else:
            class_counts[:, self.encoding.boundary] = 0
            divisors = np.maximum(class_counts.sum(axis=1), 1)
        rates: Floats = class_counts / divisors[:, None]
        return rates

    def _best_likelihoods(self, variant: str, progress: Progress) -> Floats:
        """The best likelihood of each bigram: first the best B for each y, then the best A."""
        rates = self._class_to_symbol_rates(variant)
        best_second = np.empty_like(rates)
        step = max(1, CELLS_AT_ONCE // len(rates))
        for start in range(0, len(rates), step):
            done = (self.variants.index(variant) + start / len(rates)) / len(self.variants)
            progress(done, "Comparing pairs of natural classes")
            second_by_first = self.symbol_given_class @ rates[start : start + step].T
            for y, classes in enumerate(self.classes_of):
                best_second[start : start + step, y] = second_by_first[classes].max(axis=0)
        best = np.array([best_second[classes].max(axis=0) for classes in self.classes_of])
        if variant == "albright":
            best[:, self.encoding.boundary] = 1  # The word's end is not scored.
        return best

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        encoded = self.encoding.encode(words)
        (first, second), word_of_bigram = encoded.ngrams(2, self.encoding.boundary)
        return {
            variant: encoded.sum_by_word(table[first, second], word_of_bigram)
            for variant, table in self.log_likelihoods.items()
        }

    def _explain(self, word: Word) -> list[Table]:
        bigrams, _ = self.encoding.encode([word]).ngrams(2, self.encoding.boundary)
        return [
            self._explain_variant(variant, bigrams[:, :-1] if variant == "albright" else bigrams)
            for variant in self.variants
        ]

    def _explain_variant(self, variant: str, bigrams: Ints) -> Table:
        rates = self._class_to_symbol_rates(variant)
        names = [*(c.description for c in self.encoding.classes), "#", "anything"]
        labels = self.encoding.labels
        rows: list[list[str | float]] = []
        for x, y in bigrams.T:
            firsts, seconds = self.classes_of[x], self.classes_of[y]
            likelihoods = rates[firsts] @ self.symbol_given_class[seconds].T
            a, b = np.unravel_index(likelihoods.argmax(), likelihoods.shape)
            best = float(likelihoods[a, b])
            classes = f"{names[firsts[a]]} {names[seconds[b]]}"
            rows.append([f"{labels[x]} {labels[y]}", classes, best, float(np.log(best))])
        columns = ["Bigram", "Best classes", "Likelihood", "Log likelihood"]
        return Table(f"Featural bigrams ({variant})", columns, rows)
