"""`wordlikeness compare`."""

from pathlib import Path
from typing import Any

import click

from wordlikeness.cli.model_options import language_options, model_options, predictions_of
from wordlikeness.cli.streams import FILE, print_csv, say
from wordlikeness.models.errors import UserError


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
@model_options
@language_options
def compare(
    items_file: Path,
    human: str,
    by: str | None,
    cluster: tuple[str, ...],
    without: str | None,
    **options: Any,
) -> None:
    """Correlate human scores with each model's predictions."""
    from wordlikeness.analysis.comparison import compare_models
    from wordlikeness.readers.items import column_of, items_frame, items_table, read_items

    table = items_table(items_file.read_bytes(), items_file.name, [human])
    items = read_items(table)
    frame = items_frame(items)
    scores = frame[["item"]].assign(score=table.numbers(table.column(human)))
    if scores["score"].isna().all():
        raise UserError(f"{table.name}, column “{human}”: it has no numbers.")
    by, without = (name and column_of(frame, table, name) for name in (by, without))
    clusters = [column_of(frame, table, name) for name in cluster]
    predictions = frame[["item"]].assign(**predictions_of(items, **options))
    found = compare_models(
        scores, predictions, frame, by=by, clusters=clusters or None, without=without
    )
    print_csv(found.table.columns, found.table.itertuples(index=False, name=None))
    for note in found.notes:
        say(note)
    for subset, sentence in found.generalises.items():
        say(f"{subset}: {sentence}")
