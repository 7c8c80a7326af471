"""The Phonotactic Probability Calculator."""

from collections.abc import Sequence
from types import MappingProxyType

import numpy as np

from wordlikeness.models.base import Model, NotApplicable, Progress, Table
from wordlikeness.models.phonology.encoding import EncodedWords, Floats, Ints
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word

GRAM_LENGTHS = {"vl.uni": 1, "vl.bi": 2}


class PositionalProbability(Model):
    """Σ P(n-gram | its position from the left), words weighted by log₁₀(frequency + 1)."""

    title = "Phonotactic Probability Calculator"
    description = (
        "Each segment (vl.uni) or pair of adjacent segments (vl.bi) gets its probability at that "
        "position, counted from the left edge, with words weighted by their log frequency, or "
        "alike if the lexicon has no frequencies. The prediction is the sum of these "
        "probabilities, so it grows with a word's length and is not itself a probability."
    )
    citation = (
        "Vitevitch & Luce (2004), A web-based interface to calculate phonotactic probability for "
        "words and nonwords in English; as in Daland et al. (2011), Phonology 28, §3.5."
    )
    all_variants = tuple(GRAM_LENGTHS)
    variant_titles = MappingProxyType({"vl.uni": "single segments", "vl.bi": "pairs of segments"})

    def check(self, language: Language, variant: str) -> None:
        super().check(language, variant)
        if all(entry.frequency == 0 for entry in language.lexicon.entries):
            raise NotApplicable("It weights words by frequency, and every frequency is 0.")

    def _positional_ngrams(self, words: EncodedWords, variant: str) -> tuple[Ints, Ints, Ints]:
        """A code for each n-gram at its position; the position; and the number of its word."""
        n = GRAM_LENGTHS[variant]
        starts = np.flatnonzero(words.positions + n <= words.lengths[words.owners])
        codes = positions = words.positions[starts]
        for offset in range(n):
            codes = codes * self.encoding.boundary + words.symbols[starts + offset]
        return codes, positions, words.owners[starts]

    def _fit(self, progress: Progress) -> None:
        lexicon, weights = self.language.lexicon, self.encoding.counts
        if lexicon.has_frequencies:
            frequencies = np.array([entry.frequency for entry in lexicon.entries], np.float64)
            weights = weights * np.log10(frequencies + 1)
        self.probabilities: dict[str, dict[int, float]] = {}
        for variant in self.variants:
            codes, positions, word_of_ngram = self._positional_ngrams(self.encoding.words, variant)
            position_totals = np.bincount(positions, weights[word_of_ngram])[positions]
            shares = weights[word_of_ngram] / np.where(position_totals > 0, position_totals, 1)
            distinct_codes, code_of_ngram = np.unique(codes, return_inverse=True)
            summed = np.bincount(code_of_ngram, shares)
            self.probabilities[variant] = dict(
                zip(distinct_codes.tolist(), summed.tolist(), strict=True)
            )

    def _ngram_probabilities(self, words: EncodedWords, variant: str) -> tuple[Floats, Ints]:
        codes, _, word_of_ngram = self._positional_ngrams(words, variant)
        known = self.probabilities[variant]
        return np.array([known.get(code, 0.0) for code in codes.tolist()]), word_of_ngram

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        encoded = self.encoding.encode(words)
        return {
            v: encoded.sum_by_word(*self._ngram_probabilities(encoded, v)) for v in self.variants
        }

    def _explain(self, word: Word) -> list[Table]:
        encoded = self.encoding.encode([word])
        labels = [self.encoding.labels[symbol] for symbol in encoded.symbols]
        return [
            Table(
                f"Positional probabilities ({variant})",
                ["Position", "Segments", "Probability"],
                [
                    [i + 1, " ".join(labels[i : i + GRAM_LENGTHS[variant]]), probability]
                    for i, probability in enumerate(
                        self._ngram_probabilities(encoded, variant)[0].tolist()
                    )
                ],
            )
            for variant in self.variants
        ]
