"""`wordlikeness predict`."""

from pathlib import Path
from typing import Any

import click

from wordlikeness.cli.model_options import language_options, model_options, predictions_of
from wordlikeness.cli.streams import FILE, print_csv


@click.command()
@click.argument("items_file", metavar="ITEMS", type=FILE)
@model_options
@language_options
def predict(items_file: Path, **options: Any) -> None:
    """Print each model's prediction for each item."""
    from wordlikeness.readers.items import read_words

    items = read_words(items_file.read_bytes(), items_file.name)
    predictions = predictions_of(items, **options)
    names = [item.name for item in items]
    print_csv(["item", *predictions], zip(names, *predictions.values(), strict=True))
