"""Cutting IPA into segments. Nothing is lost: joined, a word's segments give the word back."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.vowels import STRESS_MARKS, looks_like_vowel

TIES = "\u0361\u035c"
TONE_MARKS = "˥˦˧˨˩⁰¹²³⁴⁵⁶⁷⁸⁹0123456789"
PRENASALS = "ᵐᶬⁿᶯᶮᵑᶰ"
_SAME_SOUND = str.maketrans(
    {"g": "ɡ", ":": "ː", "'": "ʼ", "’": "ʼ", "ε": "ɛ", "ǝ": "ə", "\u0361": "", "\u035c": ""}
    | {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ"}
)
_AFFRICATES = frozenset({"tʃ", "dʒ", "tɕ", "dʑ", "tʂ", "dʐ", "ʈʂ", "ɖʐ"})
# These are as often two segments, as in English "cats".
_AFFRICATES_IF_INITIAL = frozenset({"ts", "dz", "pf", "tɬ", "kp", "ɡb"})
_LEAST_SHARE_OF_WORDS = 0.002


def common_spelling(segment: str) -> str:
    """The same for all spellings of one segment, such as t͡ʃ, tʃ and ʧ."""
    return unicodedata.normalize("NFD", segment).translate(_SAME_SOUND)


def is_diacritic(mark: str) -> bool:
    """Whether it belongs to the letter before it."""
    if mark in STRESS_MARKS or mark in TONE_MARKS:
        return False
    return mark in ":'’" or unicodedata.category(mark) in ("Mn", "Lm", "Sk")


def split_ipa(text: str, units: Collection[str] = ()) -> Word:
    """Letters with their diacritics. Stress marks, tones and boundaries stand alone.

    Letters that no tie bar joins are one segment only if `units` has them in common spelling.
    """
    return tuple(segment for part in text.split() for segment in _join(_letters(part), units))


def guess_affricates(texts: Sequence[str]) -> frozenset[str]:
    """The pairs of letters that are single segments in a lexicon that has no tie bars."""
    if any(tie in text for text in texts for tie in TIES):
        return frozenset()
    starts = Counter(common_spelling(text.lstrip("ˈˌ")[:2]) for text in texts)
    least = _LEAST_SHARE_OF_WORDS * len(texts)
    return _AFFRICATES | {pair for pair in _AFFRICATES_IF_INITIAL if starts[pair] > least}


def attach_tones(segments: Iterable[str], known: Collection[str] = ()) -> Word:
    """Move a tone that follows its syllable to the vowel, unless it is a `known` segment."""
    word: list[str] = []
    for segment in segments:
        if not segment.strip(TONE_MARKS) and segment not in known:
            vowels = [place for place, earlier in enumerate(word) if looks_like_vowel(earlier)]
            if vowels:
                word[vowels[-1]] += segment
                continue
        word.append(segment)
    return tuple(word)


def _letters(text: str) -> list[str]:
    letters: list[str] = []
    for place, mark in enumerate(text):
        last = letters[-1] if letters else "."
        if mark in TONE_MARKS:
            continues = last[-1] in TONE_MARKS
        elif mark in PRENASALS:  # after a stop, it is a nasal release
            continues = last[0] in "ptdbkɡg" and text[place + 1 : place + 2] not in tuple("bdɡg")
        else:
            awaited = last[-1] in TIES or (all(map(is_diacritic, last)) and last not in "'’")
            continues = awaited or (is_diacritic(mark) and last[0].isalpha() and last not in "ˈˌ")
        if continues:
            letters[-1] += mark
        else:
            letters.append(mark)
    return letters


def _join(letters: list[str], units: Collection[str]) -> list[str]:
    """The longest unit wins. Its last letter may have further diacritics, as in tʃʰ."""
    segments, start = [], 0
    while start < len(letters):
        end = start + 1
        for stop in range(min(start + 3, len(letters)), end, -1):
            head, last = "".join(letters[start : stop - 1]), letters[stop - 1]
            if common_spelling(head + last) in units or common_spelling(head + last[0]) in units:
                end = stop
                break
        segments.append("".join(letters[start:end]))
        start = end
    return segments
