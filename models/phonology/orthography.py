"""From spelling to segments by a table of letters."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property

from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.ipa import attach_tones, is_diacritic
from wordlikeness.models.phonology.lexicon import Word

MAX_LETTERS_SHOWN = 30
_APOSTROPHES = str.maketrans("’ʼ", "''")


class Unreadable(UserError):
    """A spelling cannot be transcribed."""


class UnknownLetters(Unreadable):
    """`examples` gives a word for each letter that no rule covers."""

    def __init__(self, examples: Mapping[str, str], source: str) -> None:
        super().__init__(examples, source)
        self.examples, self.source = dict(sorted(examples.items())), source

    def __str__(self) -> str:
        found = [f"“{letter}” (in {word[:60]})" for letter, word in self.examples.items()]
        more = " and others" if found[MAX_LETTERS_SHOWN:] else ""
        listing = ", ".join(found[:MAX_LETTERS_SHOWN])
        return f"No rule covers {listing}{more}. The spelling is read by {self.source}."


class Orthography:
    """`letters` gives the segments of each letter or run of letters. The longest run wins.

    A capital with no rule of its own is read as its small letter. ^ and $ stand for the edges of
    the word. `source` names the rules in a methods paragraph.
    """

    def __init__(self, letters: Mapping[str, Word], source: str) -> None:
        self.letters, self.source = dict(letters), source
        self._dotless = any("ı" in spelling for spelling in letters)
        exact = {_decompose(spelling): segments for spelling, segments in letters.items()}
        self._exact = {"^": (), "$": (), " ": ()} | exact
        self._folded = {self._fold(spelling): segments for spelling, segments in exact.items()}
        self._folded |= {s: segments for s, segments in exact.items() if s == self._fold(s)}
        self._longest = max(map(len, self._exact))
        self._has_edges = any(s.startswith("^") or s.endswith("$") for s in letters)

    @cached_property
    def segments(self) -> frozenset[str]:
        """Those that some spelling stands for, whether or not a lexicon has them."""
        return frozenset(
            segment
            for segments in self.letters.values()
            for segment in attach_tones(segments)
            if segment.lstrip("ˈˌ")[:1].isalpha() and not all(map(is_diacritic, segment))
        )

    def transcribe(self, spelling: str) -> Word:
        """Raises `Unreadable`; nothing is ever skipped."""
        word = self._convert(spelling)
        if not word:
            raise Unreadable(f"“{spelling[:60]}” has only silent letters.")
        return word

    def transcribe_all(self, spellings: Iterable[str]) -> list[Word]:
        """Names every letter that no rule covers at once, each with a word."""
        words, unknown = [], dict[str, str]()
        for spelling in spellings:
            try:
                words.append(self.transcribe(spelling))
            except UnknownLetters as error:
                unknown = error.examples | unknown
        if unknown:
            raise UnknownLetters(unknown, self.source)
        return words

    @cached_property
    def possible_sounds(self) -> dict[str, frozenset[str]]:
        """What each letter may be heard as. Empty where it can stand anywhere."""
        return {
            letter: frozenset(segments) if set(segments) <= self.segments else frozenset()
            for letter, segments in self.letters.items()
        }

    def add_stress(self, word: Word) -> Word:
        """For a transcription without stress, where the language has a rule for it."""
        return word

    def _convert(self, spelling: str) -> Word:
        return attach_tones(attach_diacritics(self._look_up(spelling)))

    def _look_up(self, spelling: str) -> list[str]:
        parts = _decompose(spelling).split()
        text = " ".join(f"^{part}$" if self._has_edges else part for part in parts)
        segments: list[str] = []
        unknown, start = {}, 0
        while start < len(text):
            for end in range(min(start + self._longest, len(text)), start, -1):
                found = self._rule_for(text[start:end])
                if found is not None and not self._splits_letter(text, end):
                    segments += found
                    break
            else:
                end = start + 1
                while end < len(text) and unicodedata.combining(text[end]):
                    end += 1
                unknown[unicodedata.normalize("NFC", text[start:end])] = spelling
            start = end
        if unknown:
            raise UnknownLetters(unknown, self.source)
        return segments

    def _rule_for(self, letters: str) -> Word | None:
        if letters in self._exact and (self._has_edges or letters not in ("^", "$")):
            return self._exact[letters]
        return self._folded.get(self._fold(letters))

    def _splits_letter(self, text: str, end: int) -> bool:
        """An accent stays with its letter, unless it has a rule of its own."""
        following = text[end : end + 1]
        return bool(following and unicodedata.combining(following)) and following not in self._exact

    def _fold(self, letters: str) -> str:
        """Where the alphabet has ı, that is the small I, and İ is the capital i."""
        if self._dotless:
            letters = letters.replace("I\u0307", "i").replace("I\u0302", "i\u0302")
            letters = letters.replace("I", "ı").replace("i\u0307", "i")
        return letters.lower().translate(_APOSTROPHES)


def attach_diacritics(segments: Iterable[str]) -> list[str]:
    """A diacritic that is written as a letter joins the segment before it."""
    word: list[str] = []
    for segment in segments:
        if word and all(map(is_diacritic, segment)):
            word[-1] = unicodedata.normalize("NFC", word[-1] + segment)
        else:
            word.append(segment)
    return word


def _decompose(text: str) -> str:
    return unicodedata.normalize("NFD", text)
