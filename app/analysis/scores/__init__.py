"""Acceptability scores with 95% intervals, for items and for the levels of any attribute."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from wordlikeness.analysis.coding import Levels, Ratings, code_responses
from wordlikeness.analysis.scores.choices import compute_pair_shares, score_choices
from wordlikeness.analysis.scores.ratings import score_ratings
from wordlikeness.analysis.scores.shares import Tally, score_shares
from wordlikeness.analysis.scores.table import MEASURE_LABELS, Groups, Scores, describe_unanswered

__all__ = ["MEASURE_LABELS", "Scores", "compute_pair_shares", "compute_scores", "score_groups"]


def compute_scores(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    design: str = "unknown",
    *,
    by: str | None = None,
    levels: Levels | None = None,
    scale: tuple[float, float] | None = None,
    tally: Tally | None = None,
) -> Scores:
    """Score each item, in the order of `items`, or each level of the attribute `by`.

    `responses` is `participant,item,rating` or `participant,left,right,chosen`.
    `design` is a study's `design.kind`, or "unknown".
    `scale` is the lowest and highest possible rating, at which intervals are cut off.
    With a `tally` the answers are options, and the score is a share.
    """
    groups = Groups.of(items, by, levels)
    if tally:
        return score_shares(responses, items, groups, tally)
    answers = code_responses(responses, items)
    if isinstance(answers, Ratings):
        return score_ratings(answers, groups, design, scale)
    return score_choices(answers, groups, design)


def score_groups(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    names: Sequence[str],
    *,
    scale: tuple[float, float] | None = None,
    tally: Tally | None = None,
) -> Scores:
    """The plain mean or share of each `group` of participants, over all its items.

    There is no z-score, since everyone's averages zero.
    """
    each = [
        compute_scores(
            responses[responses["group"] == name],
            items.assign(group=name),
            "every_item",
            by="group",
            scale=scale,
            tally=tally,
        )
        for name in names
    ]
    table = pd.concat([scores.table for scores in each], ignore_index=True)
    return replace(
        each[0],
        table=table.drop(columns=["z", "z_low", "z_high"], errors="ignore"),
        companion=None,
        participants=sum(scores.participants for scores in each),
        notes=describe_unanswered(table),
    )
