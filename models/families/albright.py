"""The featural bigram model."""

from collections.abc import Sequence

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
    needs_chart = True

    def _fit(self, progress: Progress) -> None:
        boundary = self.encoding.boundary
        # After the natural classes come # alone, and everything, # included.
        self.membership = np.zeros((len(self.encoding.classes) + 2, boundary + 1))
        self.membership[:-2, :boundary] = self.encoding.membership
        self.membership[-2, boundary] = self.membership[-1] = 1
        self.sizes = self.membership.sum(axis=1)
        self.classes_of = [np.flatnonzero(column) for column in self.membership.T]
        self.counts = self.encoding.ngram_counts(2)
        self.log_likelihoods = {v: np.log(self._best_of_all(v, progress)) for v in self.variants}

    def _onward(self, variant: str) -> Floats:
        """classes × symbols: count(Ay), with the factors that depend on A alone."""
        counts = self.membership @ self.counts
        if variant == "albright.joint":
            divisors = self.counts.sum() * self.sizes
        else:
            counts[:, self.encoding.boundary] = 0
            divisors = np.maximum(counts.sum(axis=1), 1)
        onward: Floats = counts / divisors[:, None]
        return onward

    def _best_of_all(self, variant: str, progress: Progress) -> Floats:
        """The best likelihood of each bigram: first the best B for each y, then the best A."""
        onward, shares = self._onward(variant), self.membership / self.sizes[:, None]
        best_second = np.empty_like(onward)
        step = max(1, CELLS_AT_ONCE // len(onward))
        for start in range(0, len(onward), step):
            done = (self.variants.index(variant) + start / len(onward)) / len(self.variants)
            progress(done, "Comparing pairs of natural classes")
            second_by_first = shares @ onward[start : start + step].T
            for y, classes in enumerate(self.classes_of):
                best_second[start : start + step, y] = second_by_first[classes].max(axis=0)
        best = np.array([best_second[classes].max(axis=0) for classes in self.classes_of])
        if variant == "albright":
            best[:, self.encoding.boundary] = 1  # The word's end is not scored.
        return best

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        encoded = self.encoding.encode(words)
        (first, second), owners = encoded.ngrams(2, self.encoding.boundary)
        return {
            variant: encoded.sum_by_word(table[first, second], owners)
            for variant, table in self.log_likelihoods.items()
        }

    def _explain(self, word: Word) -> list[Table]:
        bigrams, _ = self.encoding.encode([word]).ngrams(2, self.encoding.boundary)
        return [
            self._best_classes(variant, bigrams[:, :-1] if variant == "albright" else bigrams)
            for variant in self.variants
        ]

    def _best_classes(self, variant: str, bigrams: Ints) -> Table:
        onward, shares = self._onward(variant), self.membership / self.sizes[:, None]
        names = [*(c.description for c in self.encoding.classes), "#", "anything"]
        labels = self.encoding.labels
        rows: list[list[str | float]] = []
        for x, y in bigrams.T:
            firsts, seconds = self.classes_of[x], self.classes_of[y]
            likelihoods = onward[firsts] @ shares[seconds].T
            a, b = np.unravel_index(likelihoods.argmax(), likelihoods.shape)
            best = float(likelihoods[a, b])
            classes = f"{names[firsts[a]]} {names[seconds[b]]}"
            rows.append([f"{labels[x]} {labels[y]}", classes, best, float(np.log(best))])
        columns = ["Bigram", "Best classes", "Likelihood", "Log likelihood"]
        return Table(f"Featural bigrams ({variant})", columns, rows)
