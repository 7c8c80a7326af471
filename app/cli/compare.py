"""`wordlikeness compare`: correlate human scores with the models' predictions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from app.cli.streams import print_csv, say

if TYPE_CHECKING:
    import pandas as pd


def print_comparison(
    items: "pd.DataFrame",
    human: Sequence[float],
    predictions: "pd.DataFrame",
    by: str | None = None,
    clusters: Sequence[str] = (),
    without: str | None = None,
) -> None:
    """`human` is each item's score, in the order of `items`, and NaN where it has none."""
    from app.analysis.comparison import compare_models

    scores = items[["item"]].assign(score=list(human))
    comparison = compare_models(
        scores, predictions, items, by=by, clusters=clusters or None, without=without
    )
    print_csv(comparison.table.columns, comparison.table.itertuples(index=False, name=None))
    for note in comparison.notes:
        say(note)
    for subset, sentence in comparison.generalises.items():
        say(f"{subset}: {sentence}")
