"""A study's judgements against the models' predictions."""

import pandas as pd

from wordlikeness.analysis.comparison import Comparison, compare_models, compare_pairs
from wordlikeness.design.attributes import find_attribute
from wordlikeness.models.registry import family_names
from wordlikeness.results.judgements import Judgements


def compare(
    judgements: Judgements, predictions: pd.DataFrame, by: str | None, without_tails: bool = False
) -> Comparison:
    items, levels = judgements.items, judgements.definition.levels
    if judgements.shares is not None:
        return compare_pairs(judgements.shares, predictions, items, by=by, levels=levels)
    tail = find_attribute(items, "tail") if without_tails else None
    scores = judgements.score_table()
    return compare_models(
        scores, predictions, items, by=by, levels=levels, clusters=judgements.clusters, without=tail
    )


def best_of_each_family(judgements: Judgements, predictions: pd.DataFrame) -> list[str]:
    """The highest overall r of each family, as the paper's figures show; outside models too.

    A model that lacks some of the items cannot be ranked, so it is never chosen.
    """
    family = family_names(predictions)
    comparison = compare(judgements, predictions, None)
    table = comparison.table[~comparison.partial].dropna(subset="r")
    best = table.groupby(table["model"].map(family), sort=False)["r"]
    return list(table.loc[best.idxmax(), "model"])
