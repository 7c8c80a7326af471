"""What the commands share: their arguments' forms, results on stdout, messages on stderr."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordlikeness.api.messages import say as say
from wordlikeness.api.progress import end_progress_line
from wordlikeness.csv_text import csv_text
from wordlikeness.models.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def print_result(text: str) -> None:
    end_progress_line()
    click.echo(text.encode(), nl=False)  # bytes, so that it is UTF-8 whatever the locale


def print_csv(columns: Iterable[str], rows: Iterable[Sequence[object]]) -> None:
    print_result(csv_text(columns, rows))


def print_frame(frame: pd.DataFrame) -> None:
    cells = frame.astype(object).where(frame.notna(), "")
    print_csv(frame.columns, cells.itertuples(index=False, name=None))


def assignments(option: str, texts: Iterable[str]) -> list[tuple[str, str]]:
    """Each NAME=VALUE that an option was given."""
    parts = [text.partition("=") for text in texts]
    for name, sign, value in parts:
        if not (name.strip() and value.strip()):
            raise UserError(f"{option} needs the form NAME=VALUE, not “{name}{sign}{value}”.")
    return [(name.strip().strip("`"), value.strip()) for name, _, value in parts]


def as_dict(_: click.Context, option: click.Parameter, texts: Iterable[str]) -> dict[str, str]:
    """The callback of a repeatable NAME=VALUE."""
    return dict(assignments(option.opts[0], texts))


def as_lists(
    _: click.Context, option: click.Parameter, texts: Iterable[str]
) -> dict[str, list[str]]:
    """As `as_dict`, where a name may come with several values."""
    values: dict[str, list[str]] = {}
    for name, value in assignments(option.opts[0], texts):
        values.setdefault(name, []).append(value)
    return values
