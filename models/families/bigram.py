"""The classical bigram model.

One Good-Turing smooth covers the whole table of counts. Its empty cells share the unseen mass
equally, and each row is then normalised.
"""

from collections.abc import Sequence

import numpy as np

from wordlikeness.models.base import Model, Progress, Table
from wordlikeness.models.numerics.good_turing import good_turing
from wordlikeness.models.phonology.encoding import Floats
from wordlikeness.models.phonology.lexicon import Word


class Bigram(Model):
    """Σ ln P(y | x) over the bigrams xy of #word#."""

    title = "Classical bigram model"
    description = (
        "A word's probability is the product of the probabilities of each segment given the one "
        "before it, with a boundary at both ends. They come from type counts in the lexicon, "
        "smoothed by Good-Turing. Segments are atoms, so the model cannot tell one unseen "
        "sequence from another by its features. The prediction is the log probability."
    )
    citation = (
        "Jurafsky & Martin (2009), Speech and Language Processing; smoothing by Gale & Sampson "
        "(1995); as in Daland et al. (2011), Phonology 28, §3.1."
    )
    all_variants = ("bigram",)

    def _fit(self, progress: Progress) -> None:
        self.counts = self.encoding.ngram_counts(2)
        seen = self.counts > 0
        probabilities, unseen_mass = good_turing(self.counts[seen])
        own = np.array([s in self.language.own_segments for s in self.encoding.segments] + [True])
        unseen = (~seen)[np.ix_(own, own)].sum()  # ## is always one
        joint = np.full(self.counts.shape, unseen_mass / unseen)
        joint[seen] = probabilities
        self.log_transitions = np.log(joint / joint[:, own].sum(axis=1, keepdims=True))

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        encoded = self.encoding.encode(words)
        (first, second), owners = encoded.ngrams(2, self.encoding.boundary)
        return {"bigram": encoded.sum_by_word(self.log_transitions[first, second], owners)}

    def _explain(self, word: Word) -> list[Table]:
        bigrams, _ = self.encoding.encode([word]).ngrams(2, self.encoding.boundary)
        labels = self.encoding.labels
        rows: list[list[str | float]] = [
            [
                f"{labels[x]} {labels[y]}",
                int(self.counts[x, y]),
                float(np.exp(self.log_transitions[x, y])),
                float(self.log_transitions[x, y]),
            ]
            for x, y in bigrams.T
        ]
        return [Table("Bigrams", ["Bigram", "Count", "Probability", "Log probability"], rows)]
