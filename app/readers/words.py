"""Words for the models to score: a table of items, or a bare list of transcriptions."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from wordlikeness.design.definition import MAX_ITEMS, Item
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.ipa import attach_tones, common_spelling, split_ipa
from wordlikeness.models.phonology.orthography import Orthography
from wordlikeness.readers.cells import Row
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.item_columns import (
    HEADINGS,
    describe_reading,
    guess_item_columns,
    transcription_columns,
)
from wordlikeness.readers.items import in_notation, read_items
from wordlikeness.readers.notation import SAMPLE, count_letters, is_arpabet, looks_transcribed
from wordlikeness.readers.numbers import is_number
from wordlikeness.readers.spelling import (
    SPELLING_HEADINGS,
    describe_english_guesses,
    holds_spelling,
)
from wordlikeness.readers.table import GUESSED, Layout, Table, choose_sheet, with_header
from wordlikeness.readers.unspaced import looks_spelled

MAX_WORDS = 500_000


class UnclearColumns(UserError):
    """The user has to say which column is the transcription."""


class OnlySpelling(UnclearColumns):
    """The words look spelled, and there is nothing to read them by."""


@dataclass(frozen=True)
class Choices:
    """What a user has said about a file of items. The rest is guessed."""

    layout: Layout = GUESSED
    columns: Mapping[str, str] = field(default_factory=dict)  # by role
    notation: str | None = None  # of English in IPA


@dataclass(frozen=True)
class WordList:
    items: list[Item]  # one for each row, repeated or not
    table: Table
    columns: dict[str, str]
    notes: list[str]  # on how it was read


def read_word_list(
    data: bytes,
    name: str,
    choices: Choices | None = None,
    inventory: Collection[str] = (),
    called: str = "item",
    orthography: Orthography | None = None,
) -> WordList:
    """`inventory` is that of the lexicon. `called` is a further heading for the words' names.

    If the language has an `orthography`, the words may have a spelling alone.
    """
    choices = choices or Choices()
    headings = HEADINGS | {"item": (called, *HEADINGS["item"])}
    sheet = choose_sheet(data, name, headings, choices.layout.sheet)
    table = with_header(sheet, headings, choices.layout.header, optional=True)
    notes = []
    if not any(choices.columns.values()) and (listed := _split_crowded_lines(table)):
        table = listed
        notes.append("Transcriptions on one line were taken as so many words.")
    columns = guess_item_columns(table, choices.columns, inventory, headings)
    if orthography:
        guessed = None if choices.columns.get("transcription") else columns.get("transcription")
        if guessed and holds_spelling(table, guessed, orthography):
            del columns["transcription"]
    elif "transcription" not in columns:
        columns["transcription"] = _guess_transcription_column(table, columns["item"], inventory)
    notes += describe_reading(table, columns)
    others = [c for c in transcription_columns(table, (), headings) if c not in columns.values()]
    if others:
        notes.append(f"Another column of transcriptions, not used: {', '.join(others)}.")
    items = read_items(table, columns, most=MAX_WORDS, repeats=True)
    return WordList(in_notation(items, choices.notation), table, columns, notes)


def distinct_items(words: WordList) -> list[Item]:
    """Each word once, for where items are known by their names."""
    first = {
        (item.name, item.transcription): place
        for place, item in reversed(list(enumerate(words.items)))
    }
    kept = set(first.values())
    table = words.table.only(place in kept for place in range(len(words.items)))
    read_items(table, words.columns, most=MAX_ITEMS)  # refuses one name for two words
    return [item for place, item in enumerate(words.items) if place in kept]


def _split_crowded_lines(table: Table) -> Table | None:
    """Where a list has several transcriptions on a line, as in `ˈblɪk, ˈbnɪk`."""
    if table.layout.header and table.columns[1:]:
        return None
    lines = [[word for cell in row.cells for word in _split_words(cell)] for row in table.rows]
    crowded = [line for line in lines if len(line) > 1]
    if not crowded or not all(looks_transcribed(word) for line in crowded for word in line):
        return None
    if all(len(line) == 2 and _is_name_of(*line) for line in crowded):
        return None
    rows = [Row(row.number, [w]) for row, line in zip(table.rows, lines, strict=True) for w in line]
    return replace(table, columns=table.columns[:1], rows=rows)


def _split_words(cell: str) -> list[str]:
    parts = cell.split()
    if len(parts) > 1 and all("ˈ" in part and count_letters(part) > 2 for part in parts):
        return [part.strip(",;") for part in parts]
    listed = re.split(r" *[,;] *| / ", cell)
    return listed if len(listed) > 1 else [cell] if cell else []


def _is_name_of(first: str, second: str) -> bool:
    """A name may be in IPA too: the same letters, or with neither the spaces nor the stress."""
    if "ˈ" in first or " " in first:
        return first.replace(" ", "") == second.replace(" ", "")
    return " " in second or first == re.sub("[ˈˌ.]", "", second)


def _guess_transcription_column(table: Table, names: str, inventory: Collection[str]) -> str:
    """No column is plainly transcriptions. Short ones, such as single segments, never are."""
    texts = [c for c in table.columns if not any(map(is_number, table.cells(c)[:SAMPLE]))]
    unnamed_pair = not table.layout.header and len(texts) == 2
    varied = unnamed_pair and len(set(table.cells(texts[1]))) == len(set(table.cells(texts[0])))
    column = texts[1] if varied else names
    cells = table.cells(column)[:SAMPLE]
    plain = [cell for cell in cells if len(cell) > 2 and "'" not in cell]  # ' may mark stress
    spelled = [cell for cell in plain if cell not in inventory and not is_arpabet(cell)]
    error, advice = UnclearColumns, ""
    if inventory and 2 * len(spelled) > len(cells) and not _is_plain_ipa(column, cells, inventory):
        cause = f"“{column}” looks like spelling (“{spelled[0][:40]}”)"
        error, advice = OnlySpelling, " Or name their language, to have them transcribed."
        if any(map(is_arpabet, inventory)):
            advice = f"{advice} {describe_english_guesses(spelled)}".rstrip()
    elif table.layout.header and len(texts) > 1:
        cause = "no column looks like them"
    else:
        return column
    raise error(
        f"{table.name}: the models need transcriptions, such as B L IH1 K or ˈblɪk, and {cause}. "
        f"{table.describe_columns()} "
        f"Add a column called transcription, or say which one it is.{advice}"
    )


def _is_plain_ipa(column: str, cells: Sequence[str], inventory: Collection[str]) -> bool:
    """As in a language whose words, like `pata`, need no symbol beyond the lexicon's letters."""
    known = {common_spelling(segment) for segment in inventory}
    words = (attach_tones(split_ipa(cell, known)) for cell in cells)
    return (
        fold_heading(column) not in SPELLING_HEADINGS
        and not looks_spelled(cells)
        and all(known.issuperset(map(common_spelling, word)) for word in words)
    )
