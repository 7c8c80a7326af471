"""From segments back to a spelling, as like a lexicon's spellings as can be found."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from wordlikeness.models.phonology.lexicon import Entry, Word
from wordlikeness.models.phonology.orthography import Orthography, Unreadable

KEPT_OF_A_KIND = 3
SLACK = 2  # segments: one that is wrong may yet be put right by the letters after it


class _Attempt(NamedTuple):
    cost: float  # minus the log probability of its letters
    spelling: str
    heard: Word = ()
    matched: int = 0  # how many of the word's segments it begins with
    accents: int = 0


class Speller:
    """A beam search over letters. Whatever it returns is read back as exactly the word."""

    def __init__(self, orthography: Orthography, entries: Sequence[Entry]) -> None:
        self._orthography = orthography
        spellings = [f"  {entry.word.lower()} " for entry in entries if entry.word]
        self._counts = Counter(
            text[start : start + size]
            for text in spellings
            for size in (1, 2, 3)
            for start in range(len(text) - size + 1)
        )
        self._counts[""] = sum(map(len, spellings))

    def spell(self, word: Word) -> str | None:
        """None if no spelling is found, as for a sequence that the rules always change."""
        beam, best = [_Attempt(0, "")], _Attempt(math.inf, "")
        for _ in range(2 * len(word) + 2):
            kinds = defaultdict(list)
            for attempt in sorted(new for old in beam for new in self._extend(old, word)):
                if attempt.heard == word:
                    whole = attempt.cost + self._cost(attempt.spelling, " ")
                    best = min(best, attempt._replace(cost=whole))
                if attempt.cost < best.cost:
                    kinds[attempt.matched, len(attempt.heard), attempt.accents].append(attempt)
            furthest = max((kind[0] for kind in kinds), default=0)
            beam = [
                attempt
                for kind, attempts in kinds.items()
                for attempt in attempts[:KEPT_OF_A_KIND]
                if kind[0] >= furthest - SLACK and kind[2] <= 1
            ]
        return unicodedata.normalize("NFC", best.spelling) or None

    def _extend(self, begun: _Attempt, word: Word) -> Iterator[_Attempt]:
        sounds = _unstressed(word)
        near = word[max(begun.matched - 1, 0) : begun.matched + SLACK + 1]
        wanted = {*near, *_unstressed(near), *(segment[0] for segment in _unstressed(near))}
        for rule, possible in self._orthography.possible_sounds.items():
            if possible and possible.isdisjoint(wanted):
                continue
            letters = rule.strip("^$")
            try:
                heard = self._orthography.transcribe(begun.spelling + letters)
            except Unreadable:
                heard = ()
            matched = len(list(takewhile(bool, map(eq, _unstressed(heard), sounds))))
            if len(heard) <= matched + SLACK:
                accents = begun.accents + "".join(self._orthography.letters[rule]).count("ˈ")
                cost = begun.cost + self._cost(begun.spelling, letters)
                yield _Attempt(cost, begun.spelling + letters, heard, matched, accents)

    def _cost(self, before: str, letters: str) -> float:
        """By letter trigrams, each order smoothed towards the one below."""
        cost, context = 0.0, f"  {before}"[-2:]
        for letter in letters:
            probability = 0.01
            for history in ("", context[1], context):
                seen = self._counts[history + letter]
                probability = (seen + 5 * probability) / (self._counts[history] + 5)
            cost -= math.log(min(probability, 0.99))
            context = context[1] + letter
        return cost


def _unstressed(word: Word) -> Word:
    return tuple(segment.lstrip("ˈˌ").rstrip("012") for segment in word)
