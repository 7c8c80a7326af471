"""Acceptability scores with 95% intervals, for items and for the levels of any attribute."""

import pandas as pd

from wordlikeness.analysis.coding import Levels, Ratings, coded
from wordlikeness.analysis.scores.choices import compute_pair_shares, score_choices
from wordlikeness.analysis.scores.ratings import score_ratings
from wordlikeness.analysis.scores.table import MEASURE_LABELS, Groups, Scores

__all__ = ["MEASURE_LABELS", "Scores", "compute_pair_shares", "compute_scores"]


def compute_scores(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    design: str = "unknown",
    *,
    by: str | None = None,
    levels: Levels | None = None,
    scale: tuple[float, float] | None = None,
) -> Scores:
    """Score each item, in the order of `items`, or each level of the attribute `by`.

    `responses` is `participant,item,rating` or `participant,left,right,chosen`.
    `design` is a study's `design.kind`, or "unknown".
    `scale` is the lowest and highest possible rating, at which intervals are cut off.
    """
    answers, groups = coded(responses, items), Groups.of(items, by, levels)
    if isinstance(answers, Ratings):
        return score_ratings(answers, groups, design, scale)
    return score_choices(answers, groups, design)
