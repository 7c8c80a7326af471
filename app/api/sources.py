"""What a caller gives as a table. A frame becomes CSV, so that it is read just as a file is."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlikeness.models.errors import UserError
from wordlikeness.readers.table import Layout, Table

if TYPE_CHECKING:
    import pandas as pd

Source = str | os.PathLike[str] | Iterable[Any]
"""A file's path, a frame, or what pandas makes one of: a list, a series, a dict of columns."""


@dataclass(frozen=True)
class Given:
    data: bytes
    name: str
    header: int | None = None  # a frame's is known, and a file's is guessed
    index: pd.Index | None = None  # a frame's

    @property
    def file(self) -> tuple[bytes, str]:
        return self.data, self.name

    def layout(self, sheet: object = None, header_row: int | None = None) -> Layout:
        """With what the caller has said of it."""
        return Layout(as_text(sheet), self.header if header_row is None else header_row)

    def index_of(self, table: Table) -> pd.Index | None:
        """The frame's own labels for the rows of the table that was read from it."""
        if self.index is None:
            return None
        return self.index[[row.number - 1 - (self.header or 0) for row in table.rows]]


def load(source: Source, called: str) -> Given:
    """`called` names it in messages, if it is no file."""
    if not isinstance(source, str | os.PathLike):
        # Imported here because a command gives only paths, and some start without pandas.
        from wordlikeness.api.frames import frame_from, write_frame

        frame = frame_from(source, called)
        data, has_header = write_frame(frame, called)
        return Given(data, f"`{called}`", int(has_header), frame.index)
    try:
        path = Path(source).expanduser()
        return Given(path.read_bytes(), path.name)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UserError(
            f"`{called}` is taken as a file's path, and “{str(source)[:200]}” cannot be read: "
            f"{cause}. Give a path, a frame or a list."
        ) from None


def as_text(value: object) -> str | None:
    """A cell, a column or a sheet as a file spells it: 2 for 2.0."""
    if value is None:
        return None
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def as_texts(values: object) -> list[str]:
    """What a repeatable option holds, given as one value or as several."""
    if values is None:
        return []
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return [as_text(value) or "" for value in several]


def as_dict(keyword: str, value: object) -> dict[str, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise UserError(f"`{keyword}` must be a dict, not {value!r}.")
    return {as_text(name) or "": each for name, each in (value or {}).items()}


def as_plain(value: Any) -> Any:
    """numpy's numbers and arrays as Python's own."""
    if isinstance(value, list | tuple):
        return [as_plain(part) for part in value]
    return value.tolist() if hasattr(value, "tolist") else value


def check_choice(keyword: str, value: object, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise UserError(f"`{keyword}` must be one of {', '.join(choices)}, not {value!r}.")


def check_keywords(given: Iterable[str], known: Iterable[str]) -> None:
    """A misspelt keyword must not pass as a wish for the default."""
    if unknown := sorted(set(given) - set(known)):
        raise UserError(
            f"There is no keyword `{unknown[0]}`. Besides those in the function's signature "
            f"there are: {', '.join(known)}."
        )
