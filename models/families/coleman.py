"""The syllabic parser.

Each distribution of onsets or rhymes is smoothed by itself. An unseen constituent gets 1/N, at most
½, where N is that distribution's count, or 1/(words + 1) in a kind of syllable that the lexicon
lacks.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordlikeness.models.base import Model, Progress, Table
from wordlikeness.models.numerics.good_turing import good_turing
from wordlikeness.models.phonology.encoding import Floats
from wordlikeness.models.phonology.lexicon import Word

# A kind of constituent, and whether its syllable is stressed, initial and final.
Slot = tuple[str, bool, bool, bool]
STRESS_PATTERN: Slot = ("Stress pattern", False, False, False)


class Distribution(NamedTuple):
    counts: Counter[Word]
    probabilities: dict[Word, float]
    unseen: float


class SyllabicParser(Model):
    """ln P(stress pattern) + Σ ln P(onset | slot) + ln P(rhyme | slot), over the syllables."""

    title = "Syllabic parser"
    description = (
        "A word is parsed into syllables, and each syllable into an onset and a rhyme. Its "
        "probability is the product of those of its stress pattern, onsets and rhymes, counted "
        "apart for stressed and unstressed, initial and non-initial, and final and non-final "
        "syllables, and smoothed by Good-Turing. All unseen onsets are alike to it. In a language "
        "without stress marks every syllable is unstressed. The prediction is the log probability."
    )
    citation = (
        "Coleman & Pierrehumbert (1997), Stochastic phonological grammars and acceptability; "
        "as in Daland et al. (2011), Phonology 28, §3.2."
    )
    all_variants = ("coleman",)
    syllabifications = ("syl",)

    def _constituents(self, word: Word) -> Iterator[tuple[Slot, Word]]:
        stressed_vowels = self.language.stressed
        length = len(word)
        pattern = []
        for start, nucleus, end in self.language.syllabifier.boundaries(word):
            stressed = nucleus < length and word[nucleus] in stressed_vowels
            pattern.append("strong" if stressed else "weak")
            yield ("Onset", stressed, start == 0, end == length), word[start:nucleus]
            yield ("Rhyme", stressed, start == 0, end == length), word[nucleus:end]
        yield STRESS_PATTERN, tuple(pattern)

    def _fit(self, progress: Progress) -> None:
        counts: defaultdict[Slot, Counter[Word]] = defaultdict(Counter)
        for _, word, count, _ in self.language.lexicon.entries:
            for slot, constituent in self._constituents(word):
                counts[slot][constituent] += count
        self.distributions = {slot: _smooth(seen) for slot, seen in counts.items()}
        # A kind of syllable that no word has: anything in it is as rare as one word would be.
        self.empty = Distribution(Counter(), {}, 1 / (counts[STRESS_PATTERN].total() + 1))

    def _probability(self, slot: Slot, constituent: Word) -> float:
        distribution = self.distributions.get(slot, self.empty)
        return distribution.probabilities.get(constituent, distribution.unseen)

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        log_probabilities = [
            sum(math.log(self._probability(*part)) for part in self._constituents(word))
            for word in words
        ]
        return {"coleman": np.array(log_probabilities, dtype=np.float64)}

    def _explain(self, word: Word) -> list[Table]:
        syllables: list[list[str | float]] = [
            [number, *(" ".join(part) for part in syllable)]
            for number, syllable in enumerate(self.language.syllabifier.syllabify(word), 1)
        ]
        parts: list[list[str | float]] = [
            [
                _describe(slot),
                " ".join(constituent) or "(none)",
                self.distributions.get(slot, self.empty).counts[constituent],
                self._probability(slot, constituent),
                math.log(self._probability(slot, constituent)),
            ]
            for slot, constituent in self._constituents(word)
        ]
        columns = ["Place", "Constituent", "Count", "Probability", "Log probability"]
        return [
            Table("Syllables", ["Syllable", "Onset", "Nucleus", "Coda"], syllables),
            Table("Constituents", columns, parts),
        ]


def _smooth(counts: Counter[Word]) -> Distribution:
    """Good-Turing for the seen; 1/N for each unseen constituent, but never certainty."""
    probabilities, _ = good_turing(np.array(list(counts.values()), dtype=np.float64))
    seen = dict(zip(counts, probabilities.tolist(), strict=True))
    return Distribution(counts, seen, 1 / max(counts.total(), 2))


def _describe(slot: Slot) -> str:
    kind, stressed, initial, final = slot
    if slot == STRESS_PATTERN:
        return kind
    place = ("only" if final else "initial") if initial else ("final" if final else "medial")
    return f"{kind} of the {place} syllable, {'stressed' if stressed else 'unstressed'}"
