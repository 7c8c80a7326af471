"""`wordlikeness compare`."""

from typing import Any

import click

from wordlikeness.api import comparison
from wordlikeness.cli.options import model_options, reading_options
from wordlikeness.cli.streams import FILE, print_frame


@click.command()
@click.argument("items", type=FILE)
@click.option("--human", required=True, metavar="COLUMN", help="The items' human scores.")
@click.option("--by", metavar="COLUMN", help="Also correlate within each of its levels.")
@click.option(
    "--cluster",
    multiple=True,
    metavar="COLUMN",
    help="Items that share it are not independent. Default: onset and tail.",
)
@click.option("--without", metavar="COLUMN", help="Take its contribution out of the predictions.")
@click.option(
    "--missing", metavar="CODES", help="For no score, as 999,-99; or none. Default: guess."
)
@model_options
@reading_options
def compare(**options: Any) -> None:
    """Correlate human scores with each model's predictions."""
    print_frame(comparison.compare(**options))
