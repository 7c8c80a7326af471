"""What a call says beside its result: on stderr, or under a notebook's cell."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from wordlikeness.api.progress import line_cleared, message_stream, progress_line

if TYPE_CHECKING:
    import pandas as pd

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

MOST_LINES_IN_A_NOTEBOOK = 10  # of those that come one for each item

_in_command = ContextVar("in_command", default=False)
_notes = ContextVar[list[str] | None]("notes", default=None)


@contextmanager
def _holding(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def in_command() -> Iterator[None]:
    """Within this, messages name options and not keywords, and none is shortened."""
    with _holding(_in_command, True), progress_line():
        yield


def choose_wording(*, call: str, command: str) -> str:
    """The wording that suits whoever is asking."""
    return command if _in_command.get() else call


def say(*lines: str) -> None:
    _add_to_notes(lines)
    _print_lines(lines)


def say_of_each_item(lines: Sequence[str]) -> None:
    """A notebook is shown only the first few."""
    _add_to_notes(lines)
    more = len(lines) - MOST_LINES_IN_A_NOTEBOOK
    if more > 1 and not _in_command.get():
        where = "" if _notes.get() is None else ', in the result\'s .attrs["notes"]'
        lines = [*lines[:-more], f"and {more:,} more{where}."]
    _print_lines(lines)


def with_notes(function: Callable[Arguments, pd.DataFrame]) -> Callable[Arguments, pd.DataFrame]:
    """All that the function says is also kept in its frame's `attrs["notes"]`."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> pd.DataFrame:
        notes: list[str] = []
        with _holding(_notes, notes), progress_line():
            frame = function(*arguments, **keywords)
        frame.attrs["notes"] = "\n".join(notes)  # a list would be copied at each step of pandas
        return frame

    return call


def _add_to_notes(lines: Sequence[str]) -> None:
    if (notes := _notes.get()) is not None:
        notes += lines


def _print_lines(lines: Sequence[str]) -> None:
    if lines:
        with line_cleared():
            print(*lines, sep="\n", file=message_stream(), flush=True)
