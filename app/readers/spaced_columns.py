"""Lists with only a space between a transcription and its name, label or number: `blik ˈblɪk`."""

import re
from collections import Counter
from dataclasses import replace

from wordlikeness.models.phonology.vowels import looks_like_vowel
from wordlikeness.readers.cells import Row, Sheet
from wordlikeness.readers.notation import SAMPLE, count_letters, is_arpabet, looks_transcribed
from wordlikeness.readers.numbers import is_number

_DIVIDER = re.compile(r"^\d+[.)] +|:? +(?:[-–—=] +)?")  # with a list's numbering
_TONE = re.compile(r"\d|[0-5]{2,3}")


def split_spaced_columns(sheet: Sheet) -> Sheet:
    """A sheet of one column as two or three, if most of its lines plainly have them."""
    if any(len(row.cells) > 1 for row in sheet.rows):
        return sheet
    sample = [_split_line(row) for row in sheet.rows[:: len(sheet.rows) // SAMPLE + 1]]
    shapes = Counter(filter(None, map(_count_extras, sample)))
    if not shapes:
        return sheet
    (before, after), lines = shapes.most_common(1)[0]
    if after and all(_TONE.fullmatch(parts[-1]) for parts in sample if is_number(parts[-1])):
        after = int(sum(is_number(parts[-1]) for parts in sample) < lines)
    # Names differ from line to line, as first segments do not.
    if before and 5 * len({parts[0] for parts in sample}) < 4 * len(sample):
        return sheet
    if 2 * lines <= len(sample) or not (before or after):
        return sheet
    return replace(sheet, rows=[_split_row(row, before, after) for row in sheet.rows])


def _split_line(row: Row) -> list[str]:
    return [part for part in _DIVIDER.split(row.cells[0]) if part] or row.cells


def _split_row(row: Row, before: int, after: int) -> Row:
    parts = _split_line(row)
    middle = parts[before : len(parts) - after]
    # Neither a title nor a line that lacks its name or label may lose a part.
    may_be_title = len(middle) > 1 or parts[0].istitle()
    if not middle or (may_be_title and not looks_transcribed(" ".join(middle))):
        return row
    if after and middle[1:] and not _is_extra(parts[-1]):
        return Row(row.number, [*parts[:before], " ".join(parts[before:])])
    return Row(row.number, [*parts[:before], " ".join(middle), *parts[len(parts) - after :]])


def _count_extras(parts: list[str]) -> tuple[int, int] | None:
    """How many parts, 0 or 1, stand before the transcription and after it. None if unclear."""
    before = int(_is_extra(parts[0]))
    after = int(len(parts) > before + 1 and _is_extra(parts[-1]))
    middle = " ".join(parts[before : len(parts) - after])
    if not looks_transcribed(middle):
        return None
    if " " not in middle:
        return (before, after) if count_letters(middle) > 2 else None
    if any(count_letters(part) > 3 for part in middle.split()):
        return None  # a phrase
    # After spaced segments, `ang` may be one more.
    return before, int(after and (is_number(parts[-1]) or is_arpabet(middle)))


def _is_extra(part: str) -> bool:
    """A number, or a word in spelling: too long and too mixed for a segment."""
    if is_number(part):
        return True
    if count_letters(part) < 3 or looks_transcribed(part) or is_arpabet(part):
        return False
    vowels = [looks_like_vowel(letter) for letter in part.lower() if letter.isalpha()]
    return any(vowels) and not all(vowels)
