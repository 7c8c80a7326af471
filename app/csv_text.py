"""Results as CSV, the same from a page and from a command."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TextIO


class Rows(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


class RowStream(NamedTuple):
    """Rows that are read from the database as they are written out, and so only once."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]

    def collect(self) -> Rows:
        return Rows(self.columns, list(self.rows))


def csv_text(columns: Iterable[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    write_csv(text, columns, rows)
    return text.getvalue()


def write_csv(file: TextIO, columns: Iterable[str], rows: Iterable[Sequence[object]]) -> None:
    """Text stays verbatim, numbers stay unrounded, and a missing number is an empty cell."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        ["" if isinstance(cell, float) and math.isnan(cell) else cell for cell in row]
        for row in rows
    )


def spreadsheet_safe(typed: str) -> str:
    """What a participant typed, in a form that no spreadsheet runs as a formula."""
    return f"'{typed}" if typed.lstrip().startswith(("=", "+", "-", "@")) else typed
