"""What the commands share: a file argument, results on stdout and messages on stderr."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from wordlikeness.csv_text import csv_text
from wordlikeness.models.errors import UserError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def print_csv(columns: Iterable[str], rows: Iterable[Sequence[object]]) -> None:
    # Bytes, so that the output is UTF-8 whatever the locale.
    click.echo(csv_text(columns, rows).encode(), nl=False)


def assignments(option: str, texts: Iterable[str]) -> list[tuple[str, str]]:
    """Each NAME=VALUE that an option was given."""
    parts = [text.partition("=") for text in texts]
    for name, sign, value in parts:
        if not (name.strip() and value.strip()):
            raise UserError(f"{option} needs the form NAME=VALUE, not “{name}{sign}{value}”.")
    return [(name.strip().strip("`"), value.strip()) for name, _, value in parts]


def say(message: str) -> None:
    click.echo(message, err=True)
