"""Results as CSV, the same from a page and from a command."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class Rows(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


def csv_text(columns: Iterable[str], rows: Iterable[Sequence[object]]) -> str:
    """Text stays verbatim, numbers stay unrounded, and a missing number is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        ["" if isinstance(cell, float) and math.isnan(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def spreadsheet_safe(typed: str) -> str:
    """What a participant typed, in a form that no spreadsheet runs as a formula."""
    return f"'{typed}" if typed.lstrip().startswith(("=", "+", "-", "@")) else typed
