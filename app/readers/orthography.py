"""Orthographies: a table of spellings and their segments, or a CLDF orthography profile."""

import re
from dataclasses import replace

from wordlikeness.design.definition import nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.ipa import guess_affricates, split_ipa
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.orthography import Orthography
from wordlikeness.models.phonology.vowels import looks_like_vowel
from wordlikeness.readers.cells import Row, refuse
from wordlikeness.readers.header import find_named_header
from wordlikeness.readers.notation import count_letters
from wordlikeness.readers.table import (
    NO_HEADER,
    Table,
    choose_sheet,
    find_stimulus_fault,
    with_header,
)

HEADINGS = {
    "spelling": ("spelling", "grapheme", "graphemes", "letter", "letters", "orthography", "orth"),
    "segments": ("segments", "segment", "ipa", "phoneme", "phonemes", "phon", "transcription"),
}
MAX_RULES = 10_000
MAX_LETTERS = 50
LONGEST_LETTER = 3  # a longer first cell is a heading
_SILENT = ("NULL", "∅")
_BRACKETED = re.compile(r"[<⟨〈‹](.+)[>⟩〉›]")
_BETWEEN_SIDES = re.compile(r"(?<=.)(?: *(?:=>?|-+>|→) *| +> +| +)")


def read_orthography(data: bytes, name: str) -> Orthography:
    """Without the headings, it is two columns: the spelling, then its segments."""
    sheet = choose_sheet(data, name, HEADINGS, None)
    if all(len(row.cells) == 1 for row in sheet.rows):
        rows = [Row(row.number, _split_rule(row.cells[0])) for row in sheet.rows]
        if all(len(row.cells) == 2 for row in rows):
            sheet = replace(sheet, rows=rows)
    first = _unbracket(sheet.rows[0].cells[0])
    headed = find_named_header(sheet, HEADINGS) is not None or count_letters(first) > LONGEST_LETTER
    table = with_header(sheet, HEADINGS, None if headed else NO_HEADER)
    if len(table.rows) > MAX_RULES:
        raise UserError(f"{name} has more than the limit of {MAX_RULES:,} rules.")
    spelling_column, segment_column = _choose_columns(table)
    spellings, sounds = table.cells(spelling_column), table.cells(segment_column)
    rules: dict[str, Word] = {}
    faults = []
    for spelling, sound in zip(map(_unbracket, spellings), sounds, strict=True):
        segments = _parse_segments(nfc(sound))
        if not 0 < len(spelling) <= MAX_LETTERS or len(segments) > MAX_LETTERS:
            faults.append(f"a rule needs 1 to {MAX_LETTERS} letters, and no more segments")
        elif rules.setdefault(nfc(spelling), segments) != segments:
            faults.append(f"“{spelling}” is given above with other segments")
        else:
            faults.append(find_stimulus_fault(spelling))
    refuse(name, table.problems(spelling_column, faults))
    if not any(rules.values()):
        raise UserError(f"{name} gives no segments in “{segment_column}”.")
    return Orthography(rules, f"the orthography {name}")


def _split_rule(line: str) -> list[str]:
    """As in `ng = ŋ`, `ng → ŋ` or `ng ŋ`. A letter alone is left without a second cell."""
    return _BETWEEN_SIDES.split(line, maxsplit=1)


def _unbracket(spelling: str) -> str:
    """Linguists write a spelling as <ng>."""
    found = _BRACKETED.fullmatch(spelling)
    return found[1] if found else spelling


def _choose_columns(table: Table) -> tuple[str, str]:
    found = table.guess(HEADINGS)
    if len(table.columns) == 2:
        rest = (column for column in table.columns if column not in found.values())
        found |= {role: next(rest) for role in HEADINGS if role not in found}
    if len(found) < 2:
        raise UserError(
            f"{table.name} is not an orthography: it needs the columns spelling and segments, or "
            f"Grapheme and IPA. {table.describe_columns()}"
        )
    return found["spelling"], found["segments"]


def _parse_segments(cell: str) -> Word:
    """Spaces part segments. In CLDF, `a/b` is a sound that is written a and analysed as b."""
    parts = [part.strip("/[]").rpartition("/")[2] for part in cell.split() if part not in _SILENT]
    return tuple(segment for part in parts if part for segment in _split_syllable(part))


def _split_syllable(text: str) -> Word:
    """A consonant and a vowel are never one segment, with or without a space between them."""
    letters = split_ipa(text, guess_affricates([text]))
    sounds = [letter for letter in letters if letter.lstrip("ˈˌ")[:1].isalpha()]
    vowels = sum(map(looks_like_vowel, sounds))
    glides = sum(sound[0] in "jw" or "\u032f" in sound for sound in sounds)
    return letters if vowels and vowels + glides < len(sounds) and text.islower() else (text,)
