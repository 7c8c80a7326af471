"""A table with named columns. Cells are text until a column is asked to be numbers."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median_low

from wordlikeness.design.definition import nfc
from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import Converted, Row, Sheet, read_sheet, refuse
from wordlikeness.readers.numbers import is_number, numbers_in

# For each thing that a reader wants, the headings that it commonly has, the likeliest first.
Headings = Mapping[str, Sequence[str]]
MAX_ROWS_ABOVE_HEADER = 30


def folded(heading: str) -> str:
    """The form in which headings are compared."""
    return re.sub(r"[\s_.-]+", "", nfc(heading)).casefold()


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: list[Row]  # each as long as `columns`
    separator: str = ""

    def find(self, *headings: str) -> str | None:
        """The first of these columns that the table has, in whatever letter case."""
        own = {folded(column): column for column in reversed(self.columns)}
        matches = (h if h in self.columns else own.get(folded(h)) for h in headings)
        return next(filter(None, matches), None)

    def column(self, *headings: str) -> str:
        if found := self.find(*headings):
            return found
        raise UserError(
            f"{self.name} has no column “{headings[0]}”. "
            f"Its columns are: {', '.join(column[:40] for column in self.columns[:30])}."
        )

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

    def only(self, keep: Iterable[bool]) -> "Table":
        return replace(self, rows=[row for row, kept in zip(self.rows, keep, strict=True) if kept])

    def problems(self, column: str, faults: Iterable[str]) -> list[str]:
        """`faults` has a text for each row, empty where nothing is wrong."""
        return [
            f"Row {row.number}, column “{column}”: {fault}."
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


def stimulus_fault(cell: str) -> str:
    if isinstance(cell, Converted):
        return (
            f"the spreadsheet has turned this into a date or a truth value ({cell}). "
            "Format the column as text, and type it again"
        )
    return "it has a line break or another control character" * bool(re.search("[\0-\x1f]", cell))


def read_table(data: bytes, name: str, expected: Headings | None = None) -> Table:
    return with_header(read_sheet(data, name), expected or {})


def with_header(sheet: Sheet, expected: Headings) -> Table:
    at = named_header(sheet, expected)
    at = first_full_row(sheet) if at is None else at
    header = sheet.rows[at].cells
    # Files that were joined end to end repeat their header.
    body = [row for row in sheet.rows[at + 1 :] if row.cells != header or len(header) == 1]
    if repeated := [h for h, count in Counter(map(nfc, header)).items() if h and count > 1]:
        raise UserError(f"{sheet.name} has more than one column “{repeated[0]}”. Rename one.")
    advice = "it has more cells than the header. Is a separator or a decimal comma out of place?"
    refuse(sheet.name, [f"Row {r.number}: {advice}" for r in body if len(r.cells) > len(header)])
    return _table(sheet, [" ".join(heading.split()) for heading in header], body)


def without_header(sheet: Sheet) -> Table:
    return _table(sheet, [""] * max(len(row.cells) for row in sheet.rows), sheet.rows)


def named_header(sheet: Sheet, expected: Headings) -> int | None:
    """The place of the row with the most expected headings, if only titles stand above it."""
    known = {folded(heading) for headings in expected.values() for heading in headings}
    top = sheet.rows[:MAX_ROWS_ABOVE_HEADER]
    matches = [
        sum(folded(cell) in known for cell in row.cells)
        if all(_could_be_title(above, row, known) for above in top[:at])
        else 0
        for at, row in enumerate(top)
    ]
    best = max(range(len(top)), key=lambda at: (matches[at], top[at].filled))
    return best if matches[best] else None


def _could_be_title(row: Row, header: Row, known: Collection[str]) -> bool:
    plainly_header = sum(folded(cell) in known for cell in header.cells) > 1
    prose = bool(re.search(r"\w{3} |^#|:$", row.cells[0]))
    return plainly_header or row.filled < header.filled or prose


def first_full_row(sheet: Sheet) -> int:
    """A title has fewer cells than the rows below it. A header may lack only its first."""
    usual = median_low(len(row.cells) for row in sheet.rows[:200][-100:])
    return next(
        at
        for at, row in enumerate(sheet.rows)
        if len(row.cells) >= usual or (usual > 3 and row.filled == usual - 1)
    )


def _is_total(body: list[Row]) -> bool:
    """Whether the last row is a label such as Total, and then only numbers."""
    label, *numbers = filter(None, body[-1].cells)
    if len(body) < 3 or not numbers or not all(map(is_number, numbers)):
        return False
    sparse = body[-1].filled < min(row.filled for row in body[:-1])
    return folded(label) in ("total", "totals", "grandtotal", "sum", "mean", "average") and (
        sparse or (label.istitle() and not body[-2].cells[0].istitle())
    )


def _table(sheet: Sheet, header: list[str], body: list[Row]) -> Table:
    """A column without a heading gets a number, unless it is empty too."""
    if not body:
        raise UserError(f"{sheet.name} has a header, and no rows below it.")
    if _is_total(body):
        raise UserError(f"{sheet.name}, row {body[-1].number}: this looks like a total. Delete it.")
    for row in body:
        row.cells.extend([""] * (len(header) - len(row.cells)))
    kept = [i for i, name in enumerate(header) if name or any(row.cells[i] for row in body)]
    if len(kept) < len(header):
        body = [Row(row.number, [row.cells[i] for i in kept]) for row in body]
    columns = [header[i] or f"column {i + 1}" for i in kept]
    return Table(sheet.name, columns, body, sheet.separator)
