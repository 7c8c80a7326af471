"""`wordlikeness compare`."""

from pathlib import Path
from typing import Any

import click

from wordlikeness.analysis.comparison import compare_models
from wordlikeness.cli.model_options import model_options, predictions_of
from wordlikeness.cli.reading import Reader, reading_options
from wordlikeness.cli.streams import FILE, print_csv, say
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import column_of, items_frame, read_items
from wordlikeness.readers.missing_codes import numbers_without_codes, parse_missing_codes


@click.command()
@click.argument("items_file", metavar="ITEMS", type=FILE)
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
def compare(
    items_file: Path,
    human: str,
    by: str | None,
    cluster: tuple[str, ...],
    without: str | None,
    missing: str | None,
    names: tuple[str, ...],
    settings: tuple[str, ...],
    **options: Any,
) -> None:
    """Correlate human scores with each model's predictions."""
    reader = Reader(**options)
    listed, words = reader.read(items_file)
    table = listed.table
    frame = items_frame(read_items(table, listed.columns))  # refuses a repeated name
    numbers, notes = numbers_without_codes(table, table.column(human), parse_missing_codes(missing))
    scores = frame[["item"]].assign(score=numbers)
    if scores["score"].isna().all():
        raise UserError(f"{table.name}, column “{human}”: it has no numbers.")
    by, without = (name and column_of(frame, table, listed.columns, name) for name in (by, without))
    clusters = [column_of(frame, table, listed.columns, name) for name in cluster]
    predictions = frame[["item"]].assign(**predictions_of(reader.language, words, names, settings))
    found = compare_models(
        scores, predictions, frame, by=by, clusters=clusters or None, without=without
    )
    print_csv(found.table.columns, found.table.itertuples(index=False, name=None))
    for note in (*notes, *found.notes):
        say(note)
    for subset, sentence in found.generalises.items():
        say(f"{subset}: {sentence}")
