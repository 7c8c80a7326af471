"""`wordlikeness predict`."""

from pathlib import Path
from typing import Any

import click

from wordlikeness.cli.model_options import model_options, predictions_of
from wordlikeness.cli.reading import Reader, reading_options
from wordlikeness.cli.streams import FILE, print_csv


@click.command()
@click.argument("items_file", metavar="ITEMS", type=FILE)
@model_options
@reading_options
def predict(
    items_file: Path, names: tuple[str, ...], settings: tuple[str, ...], **options: Any
) -> None:
    """Print each model's prediction for each item."""
    reader = Reader(**options)
    listed, words = reader.read(items_file)
    predictions = predictions_of(reader.language, words, names, settings)
    items = [item.name for item in listed.items]
    print_csv(["item", *predictions], zip(items, *predictions.values(), strict=True))
