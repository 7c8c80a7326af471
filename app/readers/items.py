"""Tables of items: names, transcriptions, attributes, and numbers that go with them."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from wordlikeness.design.attributes import attestedness_class, find_attribute
from wordlikeness.design.definition import ITEM_COLUMNS, MAX_ITEMS, MAX_STIMULUS_LENGTH, Item, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.readers.capitals import match_capitals
from wordlikeness.readers.cells import refuse
from wordlikeness.readers.english_ipa import has_plain_vowel, spell_out_vowels
from wordlikeness.readers.header import find_usual_width
from wordlikeness.readers.item_columns import HEADINGS, guess_item_columns
from wordlikeness.readers.notation import is_arpabet
from wordlikeness.readers.numbers import is_missing, is_number, numbers_in
from wordlikeness.readers.table import (
    GUESSED,
    Layout,
    Table,
    choose_sheet,
    find_stimulus_fault,
    with_header,
)

if TYPE_CHECKING:
    import pandas as pd

MAX_CELL_LENGTH = 1000
MAX_ATTRIBUTES = 100


def items_table(data: bytes, name: str, layout: Layout = GUESSED) -> Table:
    """A table of several columns has a header. A list of words need not."""
    sheet = choose_sheet(data, name, HEADINGS, layout.sheet)
    return with_header(sheet, HEADINGS, layout.header, optional=find_usual_width(sheet) == 1)


def read_items(
    table: Table,
    columns: Mapping[str, str] | None = None,
    leave_out: Collection[str] = (),
    most: int = MAX_ITEMS,
    repeats: bool = False,
) -> list[Item]:
    """`columns` says where `item`, `text` and so on are. The rest become attributes."""
    columns = guess_item_columns(table) if columns is None else columns
    if len(table.rows) > most:
        raise UserError(f"{table.name} has {len(table.rows):,} items: the limit is {most:,}.")
    others = [c for c in table.columns if c not in columns.values() and c not in leave_out]
    if len(others) > MAX_ATTRIBUTES:
        raise UserError(f"{table.name} has more than the limit of {MAX_ATTRIBUTES} attributes.")
    own = {what: table.cells(column) for what, column in columns.items()}
    problems = table.problems(columns["item"], _name_faults(table, own["item"], repeats))
    for column in dict.fromkeys(columns.values()):
        problems += table.problems(column, map(find_stimulus_fault, table.cells(column)))
    for column in (*columns.values(), *others):
        fault = f"it has more than {MAX_CELL_LENGTH:,} characters"
        faults = (fault if len(cell) > MAX_CELL_LENGTH else "" for cell in table.cells(column))
        problems += table.problems(column, faults)
    refuse(table.name, problems)
    attributes = {_attribute_name(column, others): _attribute(table, column) for column in others}
    if classes := find_attribute(attributes, "attestedness"):
        spellings: dict[str, str] = {}  # Attested and attested are one class
        attributes[classes] = [
            spellings.setdefault(attestedness_class(cell) or cell, cell)
            for cell in attributes[classes]
        ]
    names = own.pop("item")
    if "transcription" in own:
        own["transcription"] = [" ".join(cell.split()) for cell in own["transcription"]]
    return [
        Item(
            name=name,
            attributes={attribute: cells[row] for attribute, cells in attributes.items()},
            **{what: cells[row] for what, cells in own.items()},
        )
        for row, name in enumerate(names)
    ]


def in_notation(items: Sequence[Item], notation: str | None) -> list[Item]:
    """With English IPA rewritten where the `notation` decides a vowel."""
    return [
        item.model_copy(update={"transcription": spell_out_vowels(item.transcription, notation)})
        if notation and has_plain_vowel(item.transcription) and not is_arpabet(item.transcription)
        else item
        for item in items
    ]


def numbers_by_item(table: Table, names: str, column: str, items: Sequence[Item]) -> list[float]:
    """A column's number for each of `items`, NaN where it has none. `names` is the item column."""
    cells = table.cells(names)
    refuse(table.name, table.problems(names, _name_faults(table, cells)))
    found = dict(zip(map(nfc, cells), table.numbers(column), strict=True))
    numbers = [found.get(nfc(item.name), math.nan) for item in items]
    if all(map(math.isnan, numbers)):
        raise UserError(
            f"{table.name}, column “{column}”: it has no number for any of the items, "
            f"such as “{items[0].name}”. Capitals matter."
        )
    return numbers


def items_frame(items: Sequence[Item]) -> pd.DataFrame:
    """Every cell is text. A column that no item fills is left out."""
    import pandas as pd  # here, because `predict` reads items and would start in twice the time

    own = [(item.name, item.text, item.transcription, item.recording) for item in items]
    columns = {n: c for n, c in zip(ITEM_COLUMNS, zip(*own, strict=True), strict=True) if any(c)}
    for name in dict.fromkeys(name for item in items for name in item.attributes):
        columns[name] = tuple(item.attributes.get(name, "") for item in items)
    return pd.DataFrame(columns, dtype=str)


def column_of(frame: pd.DataFrame, table: Table, columns: Mapping[str, str], heading: str) -> str:
    """What the frame of a table's items calls the table's column. `columns` are by role."""
    if heading in frame:
        return heading
    column = table.column(heading)
    roles = {found: what for what, found in columns.items()}
    return roles.get(column) or _attribute_name(column, table.columns)


def _name_faults(table: Table, names: list[str], repeats: bool = False) -> list[str]:
    first_row: dict[str, int] = {}
    faults = []
    for row, name in zip(table.rows, names, strict=True):
        earlier = first_row.setdefault(nfc(name), row.number)
        if not name:
            faults.append("the item has no name")
        elif len(name) > MAX_STIMULUS_LENGTH:
            faults.append(f"an item's name can have at most {MAX_STIMULUS_LENGTH} characters")
        elif earlier != row.number and not repeats:
            faults.append(f"“{name}” is already in row {earlier}")
        else:
            faults.append("")
    return faults


def _attribute_name(column: str, columns: list[str]) -> str:
    """In lower case, so that Onset is the paper's onset, unless case tells two columns apart."""
    unique = sum(other.lower() == column.lower() for other in columns) == 1
    name = "".join(filter(str.isprintable, column.lower() if unique else column))[:100] or "?"
    return f"{name}_attribute" if name in ITEM_COLUMNS else name


def _attribute(table: Table, column: str) -> list[str]:
    """Text as it is, but labels in one spelling, and numbers such as `−1,5` in the plain form."""
    cells = [nfc(cell) for cell in table.cells(column)]
    if usual := match_capitals(column, cells):
        cells = [usual.get(cell, cell) for cell in cells]
    distinct = set(cells)
    unusual = any(is_number(cell) and not set(cell) <= set("0123456789.+-eE") for cell in distinct)
    if not unusual or not all(is_number(cell) or is_missing(cell) for cell in distinct):
        return cells
    values = numbers_in(cells, table.separator, f"{table.name}, column “{column}”")
    plain = {cell: repr(x).removesuffix(".0") for cell, x in values.items() if not math.isnan(x)}
    return [plain.get(cell, cell) for cell in cells]
