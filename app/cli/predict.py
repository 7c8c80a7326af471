"""`wordlikeness predict`."""

from typing import Any

import click

from wordlikeness.api.prediction import predict_rows
from wordlikeness.cli.options import model_options, reading_options
from wordlikeness.cli.streams import FILE, print_csv


@click.command()
@click.argument("items", type=FILE)
@model_options
@click.option(
    "--readings", is_flag=True, help="Add each transcription, and whether it is automatic."
)
@reading_options
def predict(**options: Any) -> None:
    """Print each model's prediction for each item."""
    rows, _ = predict_rows(**options)
    print_csv(*rows)
