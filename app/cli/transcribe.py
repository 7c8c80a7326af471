"""`wordlikeness transcribe`."""

from pathlib import Path
from typing import Any

import click

from wordlikeness.api.languages import transcription_rows
from wordlikeness.cli.options import reading_options
from wordlikeness.cli.streams import FILE, print_csv


@click.command()
@click.argument("items", type=FILE)
@reading_options
def transcribe(items: Path, **reading: Any) -> None:
    """Print spelled items with their transcriptions, for you to check and correct."""
    rows, _ = transcription_rows(items, **reading)
    print_csv(*rows)
