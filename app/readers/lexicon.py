"""Lexicons: a table with a header, the UCLA learner's, the UCI calculator's, or CMUdict."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from wordlikeness.design.definition import nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.lexicon import MAX_WORD_LENGTH, Entry, Word
from wordlikeness.models.phonology.orthography import Orthography
from wordlikeness.models.phonology.vowels import looks_like_vowel
from wordlikeness.readers import item_columns
from wordlikeness.readers.cells import Row, Sheet, decode_text, is_workbook, refuse
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.headwords import Headwords, transcribe_headwords
from wordlikeness.readers.lexicon_segments import clean_words
from wordlikeness.readers.marks import split_segments
from wordlikeness.readers.notation import ARPABET_SYMBOLS, SAMPLE, count_letters
from wordlikeness.readers.numbers import is_missing, is_number
from wordlikeness.readers.segments import SegmentMap, map_segments
from wordlikeness.readers.spelling import SPELLING_HEADINGS, holds_spelling
from wordlikeness.readers.table import (
    GUESSED,
    Layout,
    Table,
    choose_sheet,
    find_stimulus_fault,
    with_header,
)
from wordlikeness.readers.unspaced import is_unspaced, looks_spelled, split_unspaced

Number = Literal["frequency", "count"]
NUMBERS = {"frequency": "token frequencies", "count": "counts of words"}
HEADINGS = {
    "transcription": item_columns.HEADINGS["transcription"],
    "word": (
        *("word", "words", "spelling", "orthography", "ortho", "lemma", "item", "onset", "form"),
        *("headword", "citation form", "lexeme form", "lexeme", "lx"),
    ),
    "frequency": (
        *("frequency", "freq", "token frequency", "token freq", "tokens", "token count"),
        *("häufigkeit", "frequenz", "frekwencja", "częstość", "frecuencia", "fréquence"),
        *("frequência", "sıklık", "частота"),
    ),
    "count": ("count", "type count", "type frequency", "types"),
}
MAX_ENTRIES = 500_000
MAX_COUNT = 10_000_000

_READ_AS_CMUDICT = "It was read as CMUdict, with the first pronunciation of each word."
_CMUDICT_LINE = re.compile(r"(\S+?)(\(\d+\))? +([A-Z]{1,2}[012]?(?: [A-Z]{1,2}[012]?)*)(?: +#.*)?")


class Entries(NamedTuple):
    entries: list[Entry]
    notes: list[str]  # on how they were read
    source: str = ""  # a sentence for the methods, if they were transcribed automatically


def lexicon_sheet(data: bytes, name: str, title: str | None = None) -> Sheet:
    sheet = _read_cmudict(data, name) or choose_sheet(data, name, HEADINGS, title)
    if len(sheet.rows) > MAX_ENTRIES:
        raise UserError(f"{name} has more than the limit of {MAX_ENTRIES:,} entries.")
    return sheet


def read_entries(
    data: bytes,
    name: str,
    chart: FeatureChart | None = None,
    number: Number | None = None,
    layout: Layout = GUESSED,
    chosen: Mapping[str, str] | None = None,
    mapping: SegmentMap | None = None,
    orthography: Orthography | None = None,
    skip_uncovered: bool = False,
) -> Entries:
    """`chosen` gives columns for the roles in `HEADINGS`, and `number` what a lone column of
    numbers means. What they leave open is guessed. An `orthography` reads a list of spellings,
    and refuses one that has other letters unless it is to `skip_uncovered` words.
    """
    sheet = lexicon_sheet(data, name, layout.sheet)
    is_cmudict = sheet.rows[0].number == 0  # its header is ours
    table = with_header(sheet, HEADINGS, None if is_cmudict else layout.header, optional=True)
    columns = _guess_columns(table, chosen or {})
    known = {*(chart.segments if chart else ()), *(mapping or ())}
    _refuse_several_languages(table)
    source, how_split = "", list[str]()
    column = columns["transcription"]
    if (
        orthography
        and not (chosen or {}).get("transcription")
        and holds_spelling(table, column, orthography)
    ):
        columns["word"] = columns.pop("transcription")
        found, remarks = _transcribe(table, column, orthography, skip_uncovered)
        table = replace(table, rows=[table.rows[place] for place in found])
        words = list(found.values())
        source = f"The lexicon's words were transcribed automatically by {orthography.source}."
        step = len(words) // 3 + 1
        examples = zip(table.cells(column)[::step], words[::step], strict=True)
        how_split = [f"In the lexicon, {cell} is read as {' '.join(w)}." for cell, w in examples]
        how_split += remarks
    else:
        words = _read_words(table, column, known)
        if is_unspaced(words) and not known.issuperset(word[0] for word in words):
            _refuse_spelling(table, column, bool((chosen or {}).get("transcription") or chart))
            words, note = split_unspaced(words, chart.segments if chart else ())
            how_split = [note]
    if mapping:  # first, since the user's word on a segment overrules ours
        words = [map_segments(word, mapping) for word in words]
    words, remarks = clean_words(words, chart)
    numeric = [role for role in ("number", *NUMBERS) if role in columns]
    if len(numeric) == 1 and (number or not (chosen or {}).get(numeric[0])):
        column = columns.pop(numeric[0])
        columns[number or _guess_meaning(table, column, numeric[0], words, chart)] = column
    notes = [_READ_AS_CMUDICT] if is_cmudict else item_columns.describe_reading(table, columns)
    if unused := [column for column in table.columns if column not in columns.values()]:
        notes.append(f"Columns that are not used: {', '.join(unused)}.")
    for role in filter(columns.__contains__, NUMBERS):
        notes.append(f"The numbers in “{columns[role]}” were taken as {NUMBERS[role]}.")
    size = len(words)
    entries = zip(
        table.cells(columns["word"]) if "word" in columns else [""] * size,
        words,
        _read_counts(table, columns["count"]) if "count" in columns else [1] * size,
        _read_frequencies(table, columns["frequency"], notes)
        if "frequency" in columns
        else [None] * size,
        strict=True,
    )
    return Entries([Entry(*entry) for entry in entries], notes + how_split + remarks, source)


def _read_cmudict(data: bytes, name: str) -> Sheet | None:
    """A word, spaces and its ARPABET. In a list of transcriptions the first symbol is no word."""
    if is_workbook(data):
        return None
    numbered = enumerate(decode_text(data, name).split("\n", MAX_ENTRIES + 1), 1)
    lines = [(n, line.strip()) for n, line in numbered if line.strip() and line[:3] != ";;;"]
    sample = [_CMUDICT_LINE.fullmatch(line) for _, line in lines[:: len(lines) // 200 + 1]]
    spelled = [
        match
        for match in sample
        if match
        and match[1].rstrip("012") not in ARPABET_SYMBOLS
        and not re.search("[,;|]", match[1][1:])
        and {symbol.rstrip("012") for symbol in match[3].split()} <= ARPABET_SYMBOLS
    ]
    if 4 * len(spelled) <= len(sample):
        return None
    matches = [(n, _CMUDICT_LINE.fullmatch(line)) for n, line in lines]
    refuse(name, [f"Row {n}: it is not a word and its ARPABET." for n, m in matches if not m])
    rows = [Row(n, [match[1], match[3]]) for n, match in matches if match and not match[2]]
    return Sheet(name, [Row(0, ["word", "transcription"]), *rows])


def _guess_columns(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """By headings. Else a transcription, perhaps with a word before it and a number after it."""
    given = {role: table.column(column) for role, column in chosen.items() if column}
    named = table.guess(HEADINGS)
    found = {role: c for role, c in named.items() if c not in given.values()} | given
    numeric = [c for c in table.columns if _holds_numbers(table.cells(c))]
    texts = [c for c in table.columns if c not in numeric]
    if "transcription" not in given:
        likely = item_columns.transcription_columns(table, (), HEADINGS | {"item": ("onset",)})
        likely = [column for column in likely if any(table.cells(column))]
        last = texts[-1:] if len(texts) == 1 or not table.layout.header else []
        found["transcription"] = (
            next(iter(likely), None)
            or found.get("word")
            or table.column(*last or HEADINGS["transcription"])
        )
    place = table.columns.index(found["transcription"])
    if "word" not in found and place and table.columns[place - 1] in texts:
        found["word"] = table.columns[place - 1]
    after = [column for column in numeric if table.columns.index(column) > place]
    if len(after) == 1 and not named and found.keys().isdisjoint(NUMBERS):
        found["number"] = after[0]
    return found


def _holds_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in cells[:SAMPLE] if not is_missing(cell)]
    return bool(filled) and 2 * sum(map(is_number, filled)) >= len(filled)


def _guess_meaning(
    table: Table, column: str, role: str, words: list[Word], chart: FeatureChart | None
) -> str:
    """Beside bare onsets, a number is how many words have each, even if it is called frequency."""
    vowels = chart.marked("syllabic", "syll", "syl") if chart else None
    if vowels is None:
        vowels = frozenset(filter(looks_like_vowel, {s for word in words for s in word}))
    onsets = 2 * sum(map(vowels.isdisjoint, words)) > len(words)
    if role == "number":
        return "count" if onsets else "frequency"
    if onsets and fold_heading(column) in ("frequency", "freq") and min(map(len, words)) == 1:
        whole = all(count % 1 == 0 and count <= MAX_COUNT for count in table.numbers(column))
        return "count" if whole else role
    return role


def _read_words(table: Table, column: str, known: Collection[str]) -> list[Word]:
    cells = table.cells(column)
    if table.find("Parameter_ID"):  # CLDF: _ parts words, and a/b is written a and analysed as b
        cells = [re.sub(r"\S+/(?=\S)", "", cell).replace(" _ ", " # ") for cell in cells]
    with_dots = [cell for cell in cells if "." in cell]
    # Phonological CorpusTools writes p.a.l.i.k. Dots between syllables are another matter.
    parts = [part for cell in with_dots[:SAMPLE] for part in cell.split(".")]
    are_short = sum(map(count_letters, parts)) < 1.6 * len(parts)
    dotted = are_short and not any(" " in cell for cell in cells)
    shared: dict[str, str] = {}
    texts = (nfc(cell).replace(".", " ") if dotted else nfc(cell) for cell in cells)
    words = [tuple(shared.setdefault(s, s) for s in split_segments(t, known)) for t in texts]
    length = f"a transcription needs 1 to {MAX_WORD_LENGTH} segments"
    faults = (
        find_stimulus_fault(cell) or ("" if 0 < len(word) <= MAX_WORD_LENGTH else length)
        for cell, word in zip(cells, words, strict=True)
    )
    refuse(table.name, table.problems(column, faults))
    return words


def _transcribe(table: Table, column: str, orthography: Orthography, skip: bool) -> Headwords:
    cells = table.cells(column)
    length = f"a word needs 1 to {MAX_WORD_LENGTH} letters"
    faults = (
        find_stimulus_fault(c) or ("" if 0 < len(c) <= MAX_WORD_LENGTH else length) for c in cells
    )
    refuse(table.name, table.problems(column, faults))
    return transcribe_headwords(cells, orthography, skip)


def _refuse_spelling(table: Table, column: str, vouched_for: bool) -> None:
    """Read as IPA, a spelling would give wrong segments without a sign."""
    cells = table.cells(column)
    named = fold_heading(column) in map(fold_heading, HEADINGS["transcription"])
    if not (vouched_for or named) and (
        fold_heading(column) in SPELLING_HEADINGS or looks_spelled(cells)
    ):
        example = max(cells[:SAMPLE], key=len)[:40]
        raise UserError(
            f"{table.name}, column “{column}” looks like spelling (“{example}”). "
            "Give an orthography or a language. If it is IPA, head the column transcription; in "
            "another notation, put spaces between the segments."
        )


def _refuse_several_languages(table: Table) -> None:
    """A CLDF word list often has many."""
    column = table.find("Language_ID")
    if column and (found := sorted(set(table.cells(column))))[1:]:
        raise UserError(
            f"{table.name} has words of {len(found):,} languages, such as {found[0][:40]} and "
            f"{found[1][:40]}. Keep the rows of one."
        )


def _read_counts(table: Table, column: str) -> list[int]:
    counts = table.numbers(column, False)
    fault = f"a count of words must be a whole number from 0 to {MAX_COUNT:,}"
    faults = (fault if count % 1 or not 0 <= count <= MAX_COUNT else "" for count in counts)
    refuse(table.name, table.problems(column, faults))
    return [int(count) for count in counts]


def _read_frequencies(table: Table, column: str, notes: list[str]) -> list[float | None]:
    """A word that a corpus lacks is a rare one."""
    numbers = table.numbers(column)
    lowest = min((number for number in numbers if number > 0), default=None)
    if lacking := sum(map(math.isnan, numbers)):
        if lowest is None:
            notes.append(f"“{column}” has no frequencies.")
            return [None] * len(numbers)
        notes.append(
            f"{lacking:,} {'entry lacks' if lacking == 1 else 'entries lack'} a frequency. "
            f"The models that use frequencies take the lexicon's lowest, {lowest:g}."
        )
    return [lowest if math.isnan(number) else number for number in numbers]
