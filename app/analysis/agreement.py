"""How well each participant agrees with the others, which shows who answered at random."""

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import (
    ROUNDING,
    Codes,
    Floats,
    has_pairs,
    ratio,
    totals,
)

FEWEST_PEOPLE = 4
FEWEST_ANSWERS = 10


def measure_agreement(responses: pd.DataFrame) -> pd.Series:
    """By participant, lowest first: Pearson's r of their answers with everyone else's means.

    A choice goes against the difference between the two items' proportions won. Nobody is listed
    whose answers are too few or all alike.
    """
    who, people = pd.factorize(responses["participant"])
    if len(people) < FEWEST_PEOPLE:
        return pd.Series(dtype=float)
    if has_pairs(responses):
        answer = (responses["chosen"] == responses["left"]).to_numpy(dtype=float)
        item = pd.factorize(pd.concat([responses["left"], responses["right"]]))[0]
        won = _average_others(np.tile(who, 2), item, np.concatenate([answer, 1 - answer]))
        expected = won[: len(who)] - won[len(who) :]
    else:
        answer = responses["rating"].to_numpy(dtype=float)
        expected = _average_others(who, pd.factorize(responses["item"])[0], answer)
    known = np.isfinite(answer) & np.isfinite(expected)
    r = _correlate_each(who[known], len(people), answer[known], expected[known])
    return pd.Series(r, index=people).dropna().sort_values(kind="stable")


def _average_others(who: Codes, item: Codes, answer: Floats) -> Floats:
    """For each answer, the item's mean without any answer by the same person."""
    own = pd.factorize(who * (item.max() + 1) + item)[0]

    def add_others(values: Floats) -> Floats:
        return np.asarray(totals(item, 0, values)[item] - totals(own, 0, values)[own])

    return ratio(add_others(np.nan_to_num(answer)), add_others(np.isfinite(answer).astype(float)))


def _correlate_each(who: Codes, people: int, x: Floats, y: Floats) -> Floats:
    n = totals(who, people)
    x, y = (values - ratio(totals(who, people, values), n)[who] for values in (x, y))
    xx, yy, xy = (totals(who, people, product) for product in (x * x, y * y, x * y))
    is_defined = (n >= FEWEST_ANSWERS) & (xx > ROUNDING) & (yy > ROUNDING)
    return ratio(xy, np.sqrt(xx * yy) * is_defined)
