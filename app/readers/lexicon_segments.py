"""Ridding a lexicon's words of marks that are no segments, and of second spellings."""

from collections import Counter

from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.ipa import TONE_MARKS, attach_tones, common_spelling
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.vowels import (
    ARPABET_VOWELS,
    STRESS_MARKS,
    looks_like_vowel,
    recognise_vowels,
)
from wordlikeness.readers.marks import BOUNDARIES, without_stress_marks
from wordlikeness.readers.notation import ARPABET_SYMBOLS

_BETWEEN_PRONUNCIATIONS = frozenset("~,;/")


def clean_words(words: list[Word], chart: FeatureChart | None) -> tuple[list[Word], list[str]]:
    """The words, and sentences on what was changed. What the chart has is always a segment."""
    uses = Counter(segment for word in words for segment in word)
    foreign = set(uses) - set(chart.segments if chart else ())
    marks = foreign & (BOUNDARIES | _BETWEEN_PRONUNCIATIONS | STRESS_MARKS | {"'"})
    tones = {segment for segment in foreign if not segment.strip(TONE_MARKS)}
    is_readable = chart or recognise_vowels(foreign - marks - tones) is not None
    if not is_readable:
        marks &= STRESS_MARKS | {"."}  # in an unknown alphabet, the others may be letters
    notes = []
    if dividers := marks & _BETWEEN_PRONUNCIATIONS:
        example = next(word for word in words if dividers.intersection(word))
        notes.append(
            f"Of pronunciations with {' '.join(sorted(dividers))} between them, as in "
            f"“{' '.join(example)}”, the first was taken."
        )
        words = [_first_pronunciation(word, dividers) for word in words]
    changes = {s: "" if s in marks else _without_attached_marks(s, chart) for s in foreign}
    changes = {old: new for old, new in changes.items() if old != new and old not in dividers}
    if changes:
        example = next((word for word in words if changes.keys() & word), words[0])
        left_out = sorted({mark for old, new in changes.items() for mark in set(old) - set(new)})
        notes.append(
            f"The marks {' '.join(left_out)}, as in “{' '.join(example)}”, are no segments and "
            "were left out. For stress to count, put it on the vowel: ˈa or a1."
        )
        words = _replace_segments(words, changes)
    if tones and is_readable:
        notes.append(f"The tones {' '.join(sorted(tones))} were put on the vowel before them.")
        words = [attach_tones(word, chart.rows if chart else ()) for word in words]
    if spellings := _find_second_spellings(words, chart):
        pairs = ", ".join(f"{old} as {new}" for old, new in sorted(spellings.items()))
        notes.append(f"Other spellings of one segment were read alike: {pairs}.")
        words = _replace_segments(words, spellings)
    return words, notes


def _first_pronunciation(word: Word, dividers: set[str]) -> Word:
    end = next((place for place, s in enumerate(word) if place and s in dividers), len(word))
    return tuple(segment for segment in word[:end] if segment not in dividers)


def _without_attached_marks(segment: str, chart: FeatureChart | None) -> str:
    """A vowel keeps its stress mark, unless the chart has it only without."""
    segment = segment.strip(".") or segment
    bare = without_stress_marks(segment)
    if chart:
        return bare if segment not in chart.rows and bare in chart.rows else segment
    return segment if looks_like_vowel(bare) else bare


def _find_second_spellings(words: list[Word], chart: FeatureChart | None) -> dict[str, str]:
    """Each spelling's in the chart, or else its commonest, unless the chart tells them apart."""
    uses = Counter(segment for word in words for segment in word)
    symbols = {segment.upper().rstrip("012") for segment in uses}
    if not chart and symbols <= ARPABET_SYMBOLS and symbols & ARPABET_VOWELS:
        spellings = {s: s.upper() for s in uses if s != s.upper()}
        return {} if set(spellings.values()) & set(uses) else spellings
    rows = chart.rows if chart else {}
    # Without a row, a segment is the chart's of the same sound, if there is just one.
    sounds = Counter(map(common_spelling, rows))
    commonest: dict[object, str] = {
        (common_spelling(segment), None): segment
        for segment in rows
        if sounds[common_spelling(segment)] == 1
    }
    spellings = {
        segment: commonest.setdefault((common_spelling(segment), rows.get(segment)), segment)
        for segment in sorted(uses, key=lambda segment: (-uses[segment], segment))
    }
    return {old: new for old, new in spellings.items() if old != new}


def _replace_segments(words: list[Word], changes: dict[str, str]) -> list[Word]:
    """An entry that is nothing but a mark stays, since a word needs a segment."""
    return [tuple(filter(None, (changes.get(s, s) for s in word))) or word for word in words]
