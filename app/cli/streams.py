"""What the commands share: a file argument, results on stdout and messages on stderr."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from app.csv_text import csv_text

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def print_csv(columns: Iterable[str], rows: Iterable[Sequence[object]]) -> None:
    # Bytes, so that the output is UTF-8 whatever the locale.
    click.echo(csv_text(columns, rows).encode(), nl=False)


def say(message: str) -> None:
    click.echo(message, err=True)
