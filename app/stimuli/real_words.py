"""Whether an item is a real word, by its spelling or by its sound.

A training lexicon leaves out inflections and compounds on purpose, or keeps only common words, so
items in English or a ready language are also looked up in a full word list.

The English list joins a researcher's own lexicon if it has most of its words; outside ARPABET it is
matched by spelling alone. A ready language's list is all that wordfreq finds once in ten million
words.
"""

import gzip
import re
from collections.abc import Sequence
from functools import cache, lru_cache

from wordlikeness.design.definition import nfc
from wordlikeness.models.phonology.english import DATA
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.languages.extra import has_extra
from wordlikeness.models.phonology.languages.word_lists import is_listed
from wordlikeness.models.phonology.lexicon import Lexicon, Word
from wordlikeness.models.phonology.vowels import ARPABET_CONSONANTS, ARPABET_VOWELS

# Two ways of transcribing one English word, and the one that both are compared in.
SAME_SOUND = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"AXR\d?", "ER0"),
        (r"[AI]X\d?", "AH0"),
        (r"ER(\d?)( R\b)?", r"AH\1 R"),  # butter
        (r"IY(?=\d? R\b)", "IH"),  # near
        (r"(EY|AE)(?=\d? R\b)", "EH"),  # Mary, marry
        (r"UW(?=\d? R\b)", "UH"),  # poor
        (r"AO(?=\d? R\b)", "OW"),  # hoarse, horse
        (r"AO", "AA"),  # caught, cot
        (r"IH0$", "IY0"),  # happy
        (r"\bN(?= [KG]\b)", "NG"),  # bank
        (r"\b(HH W|WH)\b", "W"),  # which, witch
        (r"\b([TDN]) Y UW", r"\1 UW"),  # new
    ]
]
REDUCED_VOWELS = {"AH", "IH"}
REDUCIBLE_VOWELS = ARPABET_VOWELS - {"AW", "AY", "OY"}
# What is left of a transcription without these is the same for any two that sound alike.
_VARIABLE_LETTERS = str.maketrans("", "", "AEIOUYWRHGX012 ")
_STRESS_MARKS = str.maketrans("", "", "ˈˌ")
WORDS_SAMPLED = 200  # of a lexicon, to tell whether it is English


class EnglishWords:
    """Words with their ARPABET pronunciations. One that has none is known only by its spelling."""

    def __init__(self, entries: Sequence[Sequence[str]]) -> None:
        self.spellings = {spelling for spelling, _ in entries}
        self._by_outline: dict[str, list[Sequence[str]]] = {}
        for entry in entries:
            if entry[1]:
                self._by_outline.setdefault(entry[1].translate(_VARIABLE_LETTERS), []).append(entry)

    def homophones(self, word: Word) -> list[str]:
        said = " ".join(word)
        similar = self._by_outline.get(said.translate(_VARIABLE_LETTERS), [])
        return [spelling for spelling, listed in similar if sound_alike(said, listed)]


@cache
def english_words() -> EnglishWords:
    text = gzip.decompress((DATA / "english_words.tsv.gz").read_bytes()).decode()
    return EnglishWords([line.split("\t") for line in text.splitlines()])


class RealWords:
    """The words that count as real beside this language's lexicon."""

    def __init__(self, language: Language) -> None:
        lexicon = language.lexicon
        self._name = lexicon.name or "the lexicon"
        self._in_arpabet = all(
            segment.rstrip("012") in ARPABET_VOWELS | ARPABET_CONSONANTS
            for segment in language.segments
        )
        self._is_english = _is_english(lexicon, self._in_arpabet)
        self._word_list = language.word_list if has_extra() else ""
        self._by_spelling = {_fold(e.word): e.word for e in lexicon.entries if e.word}
        self._by_sound: dict[str, list[str]] = {}
        for entry in lexicon.entries:
            self._by_sound.setdefault(self._unstressed(entry.segments), []).append(entry.label)

    @property
    def sources(self) -> str:
        """A sentence that says what was checked."""
        own = f"{self._name} by {'spelling and sound' if self._by_spelling else 'sound'}"
        if self._word_list:
            return (
                f"Real words were looked for in {own}, and in wordfreq's full list by spelling. "
                "That has names and loans too, and lacks the rarest inflected forms."
            )
        if not self._is_english:
            return (
                f"Real words were looked for only in {own}. A word that it lacks, such as an "
                "inflected form, is not noticed."
            )
        full = f"a list of {len(english_words().spellings):,} English words"
        if self._in_arpabet and self._by_spelling:
            return f"Real words were looked for in {full} and in {own}."
        how = "spelling and sound" if self._in_arpabet else "spelling alone"
        return f"Real words were looked for in {full} by {how}, and in {own}."

    def matching(self, spelling: str, word: Word) -> list[str]:
        """The real words that sound like `word` or are spelled so."""
        in_full_list = self._word_list and is_listed(spelling.strip(), self._word_list)
        spelling = _fold(spelling)
        found = list(self._by_sound.get(self._unstressed(word), ()))
        if spelling in self._by_spelling:
            found.append(self._by_spelling[spelling])
        if self._is_english and self._in_arpabet:
            found += english_words().homophones(word)
        if self._is_english and spelling in english_words().spellings:
            found.append(spelling)
        if in_full_list and not found:
            found.append(spelling)
        return list(dict.fromkeys(found))

    def _unstressed(self, word: Word) -> str:
        """Outside ARPABET a digit may be a tone, and stays. AH0 is another vowel than AH1."""
        if self._in_arpabet:
            return " ".join("AX" if s == "AH0" else s.rstrip("012") for s in word)
        return " ".join(" ".join(word).translate(_STRESS_MARKS).split())


@lru_cache(maxsize=1)
def real_words_of(language: Language) -> RealWords:
    return RealWords(language)


def sound_alike(first: str, second: str) -> bool:
    """Whether two ARPABET transcriptions differ only in stress, reduced vowels or accent."""
    ours, theirs = _levelled(first), _levelled(second)
    if len(ours) != len(theirs):
        return False
    for place, (a, b) in enumerate(zip(ours, theirs, strict=True), 1):
        qualities = {a.rstrip("012"), b.rstrip("012")}
        if len(qualities) == 1:
            continue
        may_reduce = a[-1] not in "12" and b[-1] not in "12" and place < len(ours)
        if not (may_reduce and qualities & REDUCED_VOWELS and qualities <= REDUCIBLE_VOWELS):
            return False
    return True


@lru_cache(maxsize=20_000)
def _levelled(transcription: str) -> list[str]:
    for pattern, replacement in SAME_SOUND:
        transcription = pattern.sub(replacement, transcription)
    return transcription.split()


def _is_english(lexicon: Lexicon, in_arpabet: bool) -> bool:
    """Whether the English list has most of the lexicon's words."""
    sample = lexicon.entries[:: max(1, len(lexicon) // WORDS_SAMPLED)]
    if in_arpabet:
        known = [entry for entry in sample if english_words().homophones(entry.segments)]
    else:
        known = [entry for entry in sample if _fold(entry.word) in english_words().spellings]
    return len(known) > len(sample) / 2


def _fold(spelling: str) -> str:
    return nfc(spelling).strip().casefold().replace("’", "'")
