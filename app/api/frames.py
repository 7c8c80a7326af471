"""Frames as notebooks have them, turned into the text that the readers take."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from wordlikeness.api.messages import say
from wordlikeness.design.definition import ITEM_COLUMNS
from wordlikeness.models.errors import UserError


def frame_from(source: object, called: str) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, pd.Series | pd.Index):
        return pd.DataFrame(source)
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise UserError(f"`{called}` must be a path, a frame or a list, not {source!r:.60}.")
    if isinstance(source, Mapping):
        try:
            return pd.DataFrame(source)
        except ValueError:
            raise UserError(f"As a dict, `{called}` must hold columns of one length.") from None
    values = list(source)
    are_records = all(isinstance(value, Mapping) for value in values)
    return pd.DataFrame(values if are_records else pd.Series(values, dtype=object))


def write_frame(frame: pd.DataFrame, called: str) -> tuple[bytes, bool]:
    """CSV, and whether it has a header: a frame whose columns are only numbered has none."""
    headings = [_write_cell(heading) for heading in frame.columns]
    columns = [_write_cells(frame.iloc[:, place]) for place in range(len(headings))]
    has_header = list(frame.columns) != list(range(len(headings)))
    for level, name in reversed(list(enumerate(frame.index.names))):
        labels = frame.index.get_level_values(level)
        only_counts_rows = name is None and pd.api.types.is_numeric_dtype(labels)
        if not (only_counts_rows or name in frame.columns):
            headings.insert(0, "" if name is None else _write_cell(name))
            columns.insert(0, _write_cells(labels.to_series()))
    rows = list(zip(*columns, strict=True))
    if empty := sum(not any(row) for row in rows):
        say(f"Empty rows of `{called}`, left out: {empty:,}.")
    text = io.StringIO()
    # With every cell in quotation marks, nothing in a cell can be taken for the separator.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows([headings, *rows] if has_header else rows)
    return text.getvalue().encode(errors="replace"), has_header


def with_whole_numbers(items: pd.DataFrame) -> pd.DataFrame:
    """The items' attributes that hold only whole numbers and blanks become numbers."""
    whole = {
        name: pd.to_numeric(cells.mask(cells == "")).astype("Int64")
        for name, cells in items.items()
        if name not in (*ITEM_COLUMNS, "onset", "tail")
        and cells.str.fullmatch(r"(0|-?[1-9][0-9]{0,14})?").all()
        and any(cells)
    }
    return items.assign(**whole)


def _write_cells(column: pd.Series) -> list[str]:
    return [
        "" if is_missing else _write_cell(value)
        for value, is_missing in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]


def _write_cell(value: Any) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")  # one NaN turns a column of whole numbers to floats
    if isinstance(value, list | tuple | np.ndarray):  # segments, or the levels of a heading
        return " ".join(map(_write_cell, value)).strip()
    return str(value)
