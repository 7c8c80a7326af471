"""The line on which a terminal or a notebook sees how far a call is."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TextIO

QUIET_SECONDS = 1.0  # work that is done sooner shows nothing
SECONDS_BETWEEN_DRAWINGS = 0.25
UNNAMED = "Working"


def _in_notebook() -> bool:
    return type(sys.stdout).__module__.startswith("ipykernel.")


def message_stream() -> TextIO:
    """Where notes and progress go: stderr, but a notebook would show that on red, as a fault."""
    return sys.stdout if _in_notebook() else sys.stderr


class _Line:
    """A thread redraws it, so that its clock moves through a step that reports nothing."""

    def __init__(self) -> None:
        self.activity, self.shown, self.began = UNNAMED, "", time.monotonic()
        self.lock, self.ended = threading.Lock(), threading.Event()
        self.thread = threading.Thread(target=self._keep_drawing, daemon=True)
        self.thread.start()

    def _keep_drawing(self) -> None:
        while not self.ended.wait(SECONDS_BETWEEN_DRAWINGS):
            if (seconds := time.monotonic() - self.began) >= QUIET_SECONDS:
                with self.lock:
                    self.draw(f"[{seconds:.0f} s] {self.activity}")

    def draw(self, text: str) -> None:
        text = text[: shutil.get_terminal_size().columns - 1]  # a wrapped line cannot be cleared
        if text != self.shown:
            print(f"\r{text.ljust(len(self.shown))}\r", end="", file=message_stream(), flush=True)
            self.shown = text

    def end(self) -> None:
        self.ended.set()
        self.thread.join()
        self.draw("")


_line = ContextVar[_Line | None]("line", default=None)


@contextmanager
def progress_line(activity: str = UNNAMED) -> Iterator[Callable[[float, str], None]]:
    """Show `activity`, or what is reported to the function that this yields, and the time taken.

    Only a terminal or a notebook is written to. An inner use shares the line of an outer one.
    """
    outer = _line.get()
    if outer is None and not (sys.stderr.isatty() or _in_notebook()):
        yield lambda share, activity: None
        return
    line = outer or _Line()
    token, before, line.activity = _line.set(line), line.activity, activity

    def report(share: float, activity: str) -> None:
        line.activity = f"{activity}: {share:.0%}" if share else activity

    try:
        yield report
    finally:
        _line.reset(token)
        line.activity = before
        if outer is None:
            line.end()


@contextmanager
def line_cleared() -> Iterator[None]:
    """Keep the line out of the way of what is printed within this."""
    if (line := _line.get()) is None:
        yield
        return
    with line.lock:
        line.draw("")
        yield


def end_progress_line() -> None:
    """Before a command prints its result, which a pager may be showing, or begins to serve."""
    if line := _line.get():
        line.end()
