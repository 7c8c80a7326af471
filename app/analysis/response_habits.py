"""Habits that blur the scores: a preference for one side, and ratings piled at one end."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import (
    OVERALL,
    Levels,
    Ratings,
    code_responses,
    list_subsets,
    totals,
)
from wordlikeness.analysis.intervals import ALPHA, t_margin, t_test

MIN_RATINGS_FOR_WARNING = 20


@dataclass(frozen=True)
class SideBias:
    left_share: float
    low: float
    high: float
    p: float
    sentence: str


def measure_side_bias(responses: pd.DataFrame) -> SideBias:
    """The share of trials in which the left item was chosen, with a t interval over people."""
    chose_left = (responses["chosen"] == responses["left"]).to_numpy(dtype=float)
    who, people = pd.factorize(responses["participant"])
    if not len(chose_left):
        return SideBias(np.nan, np.nan, np.nan, np.nan, "There are no answers yet.")
    share = float(chose_left.mean())
    sentence = f"The left item was chosen in {share:.1%} of trials"
    surplus, freedom = totals(who, len(people), chose_left - share), np.array(len(people) - 1)
    if np.abs(surplus).max() < 1e-6:
        sentence += ". An interval takes at least two participants whose shares differ."
        return SideBias(share, np.nan, np.nan, np.nan, sentence)
    error = np.sqrt(surplus @ surplus * len(people) / freedom) / len(chose_left)
    margin, p = (
        float(t_margin(error, freedom)),
        float(t_test(np.array(share - 0.5), error, freedom)),
    )
    low, high = max(share - margin, 0.0), min(share + margin, 1.0)
    verdict = "no clear preference for a side"
    if p < ALPHA:
        verdict = f"people leaned to the {'left' if share > 0.5 else 'right'}"
    sentence += f" (95% interval {low:.1%} to {high:.1%}): {verdict}."
    return SideBias(share, low, high, p, sentence)


def warn_of_pile_ups(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    *,
    by: str | None = None,
    levels: Levels | None = None,
    scale: tuple[float, float] | None = None,
) -> list[str]:
    """A warning for each end of the scale at which the ratings of some subset pile up.

    An end is the outer sixth of the scale, and a pile is half of the ratings (more on a scale of
    under five points). Without `scale`, the lowest and highest ratings given stand for it.
    """
    ratings = code_responses(responses, items)
    if not isinstance(ratings, Ratings) or len(ratings.rating) < MIN_RATINGS_FOR_WARNING:
        return []
    lowest, highest = scale or (ratings.rating.min(), ratings.rating.max())
    if lowest == highest:
        return [f"Every rating is {lowest:g}, so the ratings cannot tell the items apart."]
    points = highest - lowest + 1 if (ratings.rating % 1 == 0).all() else np.inf
    pile = max(0.5, 1 / points + 0.3)
    given, warnings = totals(ratings.item, len(items)), []
    for end, point in (("bottom", lowest), ("top", highest)):
        at_end = np.abs(ratings.rating - point) < (highest - lowest) / 6
        there = totals(ratings.item, len(items), at_end.astype(float))
        piles = [
            f"{share:.0%} " + ("of all ratings" if name == OVERALL else f"for “{name}”")
            for name, rows in list_subsets(items, by, levels)
            if (n := given[rows].sum()) >= MIN_RATINGS_FOR_WARNING
            and (share := there[rows].sum() / n) >= pile
        ]
        if piles:
            listed = ", ".join(piles[:5]) + (", and more" if piles[5:] else "")
            warnings.append(
                f"Ratings pile up at the {end} of the scale ({listed}), which hides differences "
                "among those items. A head-to-head study would tell them apart better."
            )
    return warnings
