"""Spelling that a table of letters, a few rules in context and a rule of stress describe."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from wordlikeness.models.phonology.ipa import is_diacritic
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.orthography import Orthography, attach_diacritics
from wordlikeness.models.phonology.vowels import is_ipa_vowel

is_vowel = cache(is_ipa_vowel)


def parse_letters(table: str) -> dict[str, Word]:
    """As in `a ch=tʃ x=k+s h=`: a letter alone stands for itself."""
    entries = (entry.partition("=") for entry in table.split())
    return {letter: _parse_segments(sounds if sign else letter) for letter, sign, sounds in entries}


def _parse_segments(text: str) -> Word:
    return tuple(segment for segment in text.split("+") if segment not in ("", "∅"))


class Rule:
    """As in `b|d > p|t / V _ #`. V is any vowel, C any consonant, # an edge and ∅ nothing.

    `classes` names further sets. It applies from right to left, so assimilation spreads leftward.
    """

    def __init__(self, notation: str, classes: Mapping[str, str]) -> None:
        def members(text: str) -> list[str]:
            return [
                member for name in text.split("|") for member in classes.get(name, name).split()
            ]

        change, _, context = notation.partition(" / ")
        old, new = map(members, change.split(" > "))
        outcomes = map(_parse_segments, new if new[1:] else new * len(old))
        self.changes = dict(zip(old, outcomes, strict=True))
        left, _, right = context.partition("_")
        places = [*enumerate(left.split(), -len(left.split())), *enumerate(right.split(), 1)]
        self._context = [(offset, frozenset(members(text))) for offset, text in places]

    def apply(self, word: list[str]) -> None:
        if self.changes.keys().isdisjoint(word):
            return
        for place in reversed(range(len(word))):
            if word[place] in self.changes and all(
                _matches(word, place + offset, allowed) for offset, allowed in self._context
            ):
                word[place : place + 1] = self.changes[word[place]]


def _matches(word: Sequence[str], place: int, allowed: frozenset[str]) -> bool:
    if not 0 <= place < len(word):
        return "#" in allowed
    return word[place] in allowed or ("V" if is_vowel(word[place]) else "C") in allowed


@dataclass(frozen=True)
class Stress:
    """Where a word is stressed if no accent says so."""

    syllable: int  # 0 is the first and -2 the last but one, or as near as a short word allows
    last_if: str = ""  # a pattern for spellings that are stressed on the last instead

    def place(self, word: Word, spelling: str) -> Word:
        vowels = [place for place, segment in enumerate(word) if is_vowel(segment)]
        if not vowels or any(word[place].startswith("ˈ") for place in vowels):
            return word
        small = unicodedata.normalize("NFC", spelling.strip().lower())
        last = self.last_if and re.search(self.last_if, small)
        at = vowels[-1 if last else max(self.syllable, -len(vowels))]
        return (*word[:at], f"ˈ{word[at]}", *word[at + 1 :])


class RuleOrthography(Orthography):
    """A capital among the segments is a placeholder, which the rules must replace."""

    def __init__(
        self, letters: Mapping[str, Word], rules: Sequence[Rule], stress: Stress | None, source: str
    ) -> None:
        super().__init__(letters, source)
        self._rules, self._stress = rules, stress

    @cached_property
    def segments(self) -> frozenset[str]:
        heard = {
            segment
            for letter in self.letters
            for segment in self._follow_rules(self.letters[letter])
            if not segment[0].isupper() and not is_diacritic(segment[0])
        }
        if self._stress:
            vowels = {segment.lstrip("ˈ") for segment in heard if is_vowel(segment)}
            heard |= vowels | {f"ˈ{vowel}" for vowel in vowels}
        return frozenset(heard)

    @cached_property
    def possible_sounds(self) -> dict[str, frozenset[str]]:
        # A letter that may only change its neighbours can stand anywhere.
        fleeting = {
            old for rule in self._rules for old, new in rule.changes.items() if new in ((), ("ʲ",))
        }
        possible = {}
        for letter, segments in self.letters.items():
            anywhere = all(self._follow_rules((segment,)) & fleeting for segment in segments)
            possible[letter] = frozenset() if anywhere else self._follow_rules(segments)
        return possible

    def add_stress(self, word: Word) -> Word:
        return self._stress.place(word, "".join(word)) if self._stress else word

    def _follow_rules(self, segments: Word) -> frozenset[str]:
        """They, and whatever the rules may make of them."""
        possible = set(segments)
        for rule in self._rules:
            possible |= {new for old in possible for new in rule.changes.get(old, ())}
        return frozenset(possible)

    def _convert(self, spelling: str) -> Word:
        segments = self._look_up(spelling)
        for rule in self._rules:
            rule.apply(segments)
        word = tuple(attach_diacritics(segments))
        return self._stress.place(word, spelling) if self._stress else word
