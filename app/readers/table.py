"""A table with named columns. Cells are text until a column is asked to be numbers."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from wordlikeness.design.parts import find_repeats, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import Converted, Row, Sheet, read_sheets, refuse
from wordlikeness.readers.header import (
    MAX_ROWS_ABOVE_HEADER,
    Headings,
    find_named_header,
    find_usual_width,
    fold_heading,
    guess_header,
    is_remark,
)
from wordlikeness.readers.notation import looks_transcribed
from wordlikeness.readers.numbers import is_number, numbers_in
from wordlikeness.readers.spaced_columns import split_spaced_columns

NO_HEADER = 0


@dataclass(frozen=True)
class Layout:
    """Where a table stands in its file. What is None is guessed."""

    sheet: str | None = None  # its title, or its place from 1
    header: int | None = None  # the row's number, or `NO_HEADER`


GUESSED = Layout()


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: list[Row]  # each as long as `columns`
    separator: str = ""
    layout: Layout = GUESSED  # as it was read
    sheets: tuple[str, ...] = ()  # the titles of its workbook's
    above: list[Row] = field(default_factory=list)  # titles, which are not used
    # If several files were joined: for a row's number, its file and its number there.
    origins: Mapping[int, tuple[str, int]] = field(default_factory=dict)

    @property
    def description(self) -> str:
        """A sentence on where the table was found."""
        header = self.layout.header
        parts = [f"the header is row {header}" if header else "there is no header"]
        if self.above:
            parts.append(f"the title above it (“{_abridge_row(self.above[0])}”) is left out")
        if others := [title for title in self.sheets if title != self.layout.sheet]:
            parts.append(f"its other sheets are {', '.join(others)}")
        return f"{self.name}: {'; '.join(parts)}."

    def find(self, *headings: str) -> str | None:
        """The first of these columns that the table has, in whatever letter case."""
        own = {fold_heading(column): column for column in reversed(self.columns)}
        matches = (h if h in self.columns else own.get(fold_heading(h)) for h in headings)
        return next(filter(None, matches), None)

    def column(self, *headings: str) -> str:
        """As `find`, but it must be there. A column may also be given by its number."""
        if found := self.find(*headings, f"column {headings[0]}"):
            return found
        if headings[0] in map(str, range(1, len(self.columns) + 1)):
            return self.columns[int(headings[0]) - 1]
        raise UserError(f"{self.name} has no column “{headings[0]}”. {self.describe_columns()}")

    def describe_columns(self) -> str:
        return f"Its columns are: {', '.join(column[:40] for column in self.columns[:30])}."

    def guess(self, wanted: Headings) -> dict[str, str]:
        """The column for each wanted thing that has one. No column serves twice."""
        found: dict[str, str] = {}
        for what, headings in wanted.items():
            columns = (self.find(heading) for heading in headings)
            if free := next((c for c in columns if c and c not in found.values()), None):
                found[what] = free
        return found

    def cells(self, column: str) -> list[str]:
        place = self.columns.index(self.column(column))
        return [row.cells[place] for row in self.rows]

    def only(self, keep: Iterable[bool]) -> Self:
        return replace(self, rows=[row for row, kept in zip(self.rows, keep, strict=True) if kept])

    def problems(self, column: str, faults: Iterable[str]) -> list[str]:
        """`faults` has a text for each row, empty where nothing is wrong."""
        return [
            f"{self._locate(row)}, column “{column}”: {fault}."
            for row, fault in zip(self.rows, faults, strict=True)
            if fault
        ]

    def numbers(self, column: str, missing: bool = True) -> list[float]:
        """NaN stands for an empty cell or NA, if `missing` allows those."""
        cells = self.cells(column)
        values = numbers_in(cells, self.separator, f"{self.name}, column “{column}”")
        usable = {cell for cell, value in values.items() if missing or not math.isnan(value)}
        faults = (f"“{cell[:40]}” is not a number" if cell not in usable else "" for cell in cells)
        refuse(self.name, self.problems(column, faults))
        return [values[cell] for cell in cells]

    def _locate(self, row: Row) -> str:
        file, number = self.origins.get(row.number, ("", row.number))
        return f"{file}, row {number}" if file else f"Row {number}"


def find_stimulus_fault(cell: str) -> str:
    if isinstance(cell, Converted):
        return (
            f"the spreadsheet has turned this into a date or a truth value ({cell}). "
            "Format the column as text, and type it again"
        )
    return (
        "it has a line break or another control character" if re.search("[\0-\x1f]", cell) else ""
    )


def read_table(
    data: bytes, name: str, expected: Headings | None = None, layout: Layout = GUESSED
) -> Table:
    """A table that has a header. The `expected` headings help to find its sheet and that row."""
    sheet = choose_sheet(data, name, expected or {}, layout.sheet)
    return with_header(sheet, expected or {}, layout.header)


def choose_sheet(data: bytes, name: str, expected: Headings, title: str | None = None) -> Sheet:
    """The sheet with that `title` or number. By default the first that is a table, not notes."""
    sheets = [split_spaced_columns(sheet) for sheet in read_sheets(data, name)]
    if not title:
        return (
            max(sheets, key=lambda sheet: _rate_sheet(sheet, expected)) if sheets[1:] else sheets[0]
        )
    by_title = {str(place): sheet for place, sheet in enumerate(sheets, 1)}
    by_title |= {sheet.title.casefold(): sheet for sheet in sheets}
    if found := by_title.get(title.casefold()):
        return found
    titles = ", ".join(sheets[0].titles) or "none, since it is a text file"
    raise UserError(f"{name} has no sheet “{title}”. Its sheets are: {titles}.")


def _rate_sheet(sheet: Sheet, expected: Headings) -> tuple[bool, int]:
    """Whether it is more than notes, and how many of the expected things it has."""
    top, at = sheet.rows[:MAX_ROWS_ABOVE_HEADER], find_named_header(sheet, expected)
    headings = set() if at is None else set(map(fold_heading, top[at].cells))
    found = sum(not headings.isdisjoint(map(fold_heading, names)) for names in expected.values())
    notes = len(top) == 1 or (
        find_usual_width(sheet) < 3 and 2 * sum(map(is_remark, top)) >= len(top)
    )
    transcribed = any(map(looks_transcribed, top[-1].cells))
    return found > 1 or not notes, max(found, transcribed)


def with_header(
    sheet: Sheet, expected: Headings, header_row: int | None = None, optional: bool = False
) -> Table:
    """The table below `header_row`, which is guessed if None: as no row at all, if `optional`."""
    at = guess_header(sheet, expected, optional) if header_row is None else None
    if header_row:
        at = next((at for at, row in enumerate(sheet.rows) if row.number == header_row), None)
        if at is None:
            raise UserError(f"{sheet.name} has nothing in row {header_row} to be the header.")
    if at is None:
        return _make_headless_table(sheet)
    header = sheet.rows[at].cells
    # Files that were joined end to end repeat their header.
    body = [row for row in sheet.rows[at + 1 :] if row.cells != header or len(header) == 1]
    if repeated := find_repeats(nfc(heading) for heading in header if heading):
        raise UserError(f"{sheet.name} has more than one column “{repeated[0]}”. Rename one.")
    advice = "it has more cells than the header. Is a separator or a decimal comma out of place?"
    refuse(sheet.name, [f"Row {r.number}: {advice}" for r in body if len(r.cells) > len(header)])
    table = _make_table(sheet, [" ".join(heading.split()) for heading in header], body)
    return replace(table, layout=Layout(sheet.title, sheet.rows[at].number), above=sheet.rows[:at])


def header_choices(sheet: Sheet) -> dict[int, str]:
    """For a menu: each row that could be the header, and how it begins."""
    top = sheet.rows[:MAX_ROWS_ABOVE_HEADER]
    return {NO_HEADER: "There is none"} | {
        r.number: f"Row {r.number}: {_abridge_row(r)}" for r in top
    }


def _abridge_row(row: Row) -> str:
    text = ", ".join(filter(None, row.cells))
    return text if len(text) <= 40 else f"{text[:40]}…"


def _make_headless_table(sheet: Sheet) -> Table:
    width = find_usual_width(sheet)
    start = next(at for at, r in enumerate(sheet.rows) if r.filled >= width or not is_remark(r))
    body = sheet.rows[start:]
    table = _make_table(sheet, [""] * max(len(row.cells) for row in body), body)
    return replace(table, layout=Layout(sheet.title, NO_HEADER), above=sheet.rows[:start])


def _is_total(body: list[Row]) -> bool:
    """Whether the last row is a label such as Total, and then only numbers."""
    label, *numbers = filter(None, body[-1].cells)
    if len(body) < 3 or not numbers or not all(map(is_number, numbers)):
        return False
    sparse = body[-1].filled < min(row.filled for row in body[:-1])
    return fold_heading(label) in ("total", "totals", "grandtotal", "sum", "mean", "average") and (
        sparse or (label.istitle() and not body[-2].cells[0].istitle())
    )


def _make_table(sheet: Sheet, header: list[str], body: list[Row]) -> Table:
    """A column without a heading gets a number, unless it is empty too."""
    if not body:
        raise UserError(f"{sheet.name} has a header, and no rows below it.")
    if _is_total(body):
        raise UserError(f"{sheet.name}, row {body[-1].number}: this looks like a total. Delete it.")
    width = len(header)
    body = [row if len(row.cells) == width else _pad_row(row, width) for row in body]
    kept = [i for i, name in enumerate(header) if name or any(row.cells[i] for row in body)]
    if len(kept) < len(header):
        body = [Row(row.number, [row.cells[i] for i in kept]) for row in body]
    columns = [header[i] or f"column {i + 1}" for i in kept]
    return Table(sheet.name, columns, body, sheet.separator, sheets=sheet.titles)


def _pad_row(row: Row, width: int) -> Row:
    return Row(row.number, row.cells + [""] * (width - len(row.cells)))
