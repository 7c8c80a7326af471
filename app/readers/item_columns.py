"""Guessing what the columns of a table of items are, for every page and command."""

import re
from collections.abc import Collection, Mapping

from wordlikeness.design.definition import nfc
from wordlikeness.readers.header import Headings, fold_heading
from wordlikeness.readers.notation import SAMPLE, is_arpabet, looks_transcribed
from wordlikeness.readers.numbers import is_number
from wordlikeness.readers.table import Table

HEADINGS = {
    "item": (
        *("item", "items", "nonword", "nonwords", "word", "words", "stimulus", "stimuli"),
        *("ortho", "orthography", "spelling", "name", "item name", "pseudoword", "pseudowords"),
        *("słowo", "pseudosłowo", "wyraz", "bodziec", "pseudowort", "kunstwort", "palabra"),
        *("pseudopalabra", "palavra", "pseudomot", "kelime", "sözcük", "слово"),
    ),
    "transcription": (
        *("transcription", "transcriptions", "ipa", "arpabet", "phono", "phono_cmu"),
        *("pronunciation", "segments", "phonemes", "phones", "transkrypcja", "wymowa"),
        *("transkription", "aussprache", "transcripción", "transcrição", "транскрипция"),
    ),
    "text": ("text", "display"),
    "recording": ("recording", "audio", "sound", "file", "file name", "audio file"),
}
# Columns that may hold segments or look as if they did, and are not the whole word.
_PARTS = ("onset", "tail", "coda", "rhyme", "rime", "cluster", "condition", "shape", "template")


def guess_item_columns(
    table: Table,
    chosen: Mapping[str, str] | None = None,
    inventory: Collection[str] = (),
    headings: Headings = HEADINGS,
) -> dict[str, str]:
    """The column for each role: as `chosen`, else by its heading, else by its cells.

    There is always an `item`. The `inventory` of a lexicon decides between two transcriptions.
    """
    given = {role: table.column(column) for role, column in (chosen or {}).items() if column}
    found = {r: c for r, c in table.guess(headings).items() if c not in given.values()} | given
    if "transcription" not in given:
        found.pop("transcription", None)
        options = transcription_columns(table, inventory, headings)
        if free := [c for c in options if c not in (found.get("text"), given.get("item"))]:
            found["transcription"] = free[0]
    if "item" in found and "item" not in given:
        names = table.cells(found["item"])
        if len(set(names)) < len(names) and all(map(is_number, names)):
            del found["item"]  # the number of a set in a Latin square
    if "item" not in found:
        found["item"] = _column_of_names(table, found, headings)
    return found


def transcription_columns(
    table: Table, inventory: Collection[str] = (), headings: Headings = HEADINGS
) -> list[str]:
    """The columns that could be the transcription, the likeliest first."""
    known = frozenset(inventory)

    def merit(column: str) -> tuple[bool, float, float]:
        cells = table.cells(column)[:SAMPLE]
        fitting = sum(bool(cell) and known.issuperset(nfc(cell).split()) for cell in cells)
        stressed = sum(bool(re.search("ˈ|[A-Z]1", cell)) for cell in cells)
        return fold_heading(column) == "transcription", fitting, stressed

    if named := [column for h in headings["transcription"] if (column := table.find(h))]:
        return sorted(named, key=merit, reverse=True)
    parts = [table.find(part) for part in _PARTS if part not in headings.get("item", ())]
    likely = [c for c in table.columns if c not in parts and _holds_segments(table, c, known)]
    return sorted(
        likely,
        key=lambda c: (merit(c), sum(map(len, set(table.cells(c)[:SAMPLE])))),
        reverse=True,
    )


def describe_reading(table: Table, columns: Mapping[str, str]) -> list[str]:
    """A note on where the table and its columns were found. A bare list needs none."""
    first, *rest = (row.cells[0] for row in table.rows)
    is_bare = not (table.columns[1:] or table.layout.header or table.above or table.sheets[1:])
    if is_bare and first.istitle() and rest and all(map(str.islower, rest)):
        return [f"“{first}” is taken as an item. If it is a heading, make its row the header."]
    if is_bare:
        return []
    roles = ", ".join(f"{role} “{column}”" for role, column in sorted(columns.items()))
    return [f"{table.description} Columns taken: {roles}."]


def _holds_segments(table: Table, column: str, known: frozenset[str]) -> bool:
    cells = [cell for cell in table.cells(column)[:SAMPLE] if cell]
    plainly = sum(map(looks_transcribed, cells))
    single = sum(cell in known or (" " not in cell and is_arpabet(cell)) for cell in cells)
    # A label, such as "a b" for a condition, is shared by many rows.
    varied = 2 * len(set(cells)) > len(cells) or len(table.columns) == 1 or not table.layout.header
    return varied and plainly > 0 and 2 * (plainly + single) >= len(cells)


def _column_of_names(table: Table, taken: Mapping[str, str], headings: Headings) -> str:
    """One whose cells all differ: words if there are any, else the transcriptions, else numbers."""
    columns = table.columns
    if not table.layout.header and "transcription" in taken:  # what follows it is a label
        columns = columns[: columns.index(taken["transcription"])]
        words = table.cells(taken["transcription"])
        for column in sorted(columns, key=lambda column: is_number(table.cells(column)[0])):
            if len(set(table.cells(column))) >= len(set(words)):
                return column
    free = [column for column in columns if column not in taken.values()]
    named = [
        c
        for heading in headings.get("item", ())
        for c in free
        if fold_heading(c) == fold_heading(heading)
    ]
    distinct = [c for c in (*named, *free) if len(set(table.cells(c))) == len(table.rows)]
    words = [c for c in distinct if not any(map(is_number, table.cells(c)[:SAMPLE]))]
    words.sort(key=lambda c: (c not in named, not all(map(str.isalpha, table.cells(c)[:SAMPLE]))))
    fallback = [taken[role] for role in ("transcription", "text", "recording") if role in taken]
    most_varied = max(table.columns, key=lambda column: len(set(table.cells(column))))
    return next(iter([*words, *fallback, *distinct]), most_varied)
