"""A study's judgements against the models' predictions."""

import pandas as pd

from wordlikeness.analysis.comparison import Comparison, compare_models, compare_pairs
from wordlikeness.analysis.jackknife import column_called
from wordlikeness.models.registry import family_names
from wordlikeness.results.judgements import Judgements


def compare(
    judgements: Judgements, predictions: pd.DataFrame, by: str | None, without_tails: bool = False
) -> Comparison:
    items, levels = judgements.items, judgements.definition.levels
    if judgements.shares is not None:
        return compare_pairs(judgements.shares, predictions, items, by=by, levels=levels)
    tail = column_called(items, "tail") if without_tails else None
    scores = judgements.score_table()
    return compare_models(scores, predictions, items, by=by, levels=levels, without=tail)


def best_of_each_family(judgements: Judgements, predictions: pd.DataFrame) -> list[str]:
    """The highest overall r of each family, as the paper's figures show; outside models too."""
    family = family_names(predictions)
    table = compare(judgements, predictions, None).table.dropna(subset="r")
    best = table.groupby(table["model"].map(family), sort=False)["r"]
    return list(table.loc[best.idxmax(), "model"])
