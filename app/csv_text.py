"""Results as rows, which become the same CSV or frame for a page, a command and a call."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

if TYPE_CHECKING:
    import pandas as pd


class Rows(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


class RowStream(NamedTuple):
    """Rows that are read from the database as they are written out, and so only once."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]

    def collect(self) -> Rows:
        return Rows(self.columns, list(self.rows))


def frame_of(rows: Rows | RowStream, index: pd.Index | None = None) -> pd.DataFrame:
    """With the `index` of the caller's frame, a column can be assigned back to that frame."""
    import pandas as pd  # here, since participants' pages and some commands do without it

    frame = pd.DataFrame(list(map(tuple, rows.rows)), columns=list(rows.columns), index=index)
    # pandas refuses to merge or group by a name that is both the index's and a column's.
    names = [None if name in frame.columns else name for name in frame.index.names]
    return frame.rename_axis(index=names)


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
