"""Syllables by maximal onset."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from wordlikeness.models.phonology.lexicon import Word


class Syllable(NamedTuple):
    """`nucleus` is one vowel, or empty in a word that has none."""

    onset: Word
    nucleus: Word
    coda: Word


class Syllabifier:
    """Between vowels, the longest cluster that begins a training word is the onset.

    Consonants before a word's first vowel are an onset whether attested or not, and so is a
    word with no vowel.
    """

    def __init__(self, training_words: Iterable[Word], vowels: Collection[str]) -> None:
        self.vowels = frozenset(vowels)
        self.legal_onsets: set[Word] = {()}
        for word in training_words:
            onset = self.initial_onset(word)
            if len(onset) < len(word):
                self.legal_onsets.add(onset)

    def initial_onset(self, word: Word) -> Word:
        for position, segment in enumerate(word):
            if segment in self.vowels:
                return word[:position]
        return word

    def boundaries(self, word: Word) -> list[tuple[int, int, int]]:
        """For each syllable: where it starts, where its vowel is, and where it ends."""
        nuclei = [position for position, segment in enumerate(word) if segment in self.vowels]
        if not nuclei:
            return [(0, len(word), len(word))]
        syllables = []
        start, nucleus = 0, nuclei[0]
        for following in nuclei[1:]:
            end = nucleus + 1
            while word[end:following] not in self.legal_onsets:
                end += 1
            syllables.append((start, nucleus, end))
            start, nucleus = end, following
        syllables.append((start, nucleus, len(word)))
        return syllables

    def syllabify(self, word: Word) -> list[Syllable]:
        return [
            Syllable(word[start:nucleus], word[nucleus : nucleus + 1], word[nucleus + 1 : end])
            for start, nucleus, end in self.boundaries(word)
        ]
