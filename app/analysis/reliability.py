"""How far the judgements can be trusted: reliability, noise ceiling, side bias, floor effects."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtr, stdtrit

from wordlikeness.analysis.bradley_terry import Contests, fit_strengths, most_probable
from wordlikeness.analysis.coding import (
    CONFIDENCE,
    OVERALL,
    UPPER_QUANTILE,
    Choices,
    Floats,
    Levels,
    Mask,
    Ratings,
    coded,
    ratio,
    subsets,
    totals,
)
from wordlikeness.analysis.jackknife import Correlations
from wordlikeness.analysis.leniency import has_subsets, remove_leniency

# The splits of a large study agree closely, so fewer will do. One of choices costs two fits.
MOST_RATING_SPLITS, FEWEST_RATING_SPLITS, ITEMS_IN_ALL_SPLITS = 200, 20, 400_000
MOST_CHOICE_SPLITS, FEWEST_CHOICE_SPLITS, PAIRS_IN_ALL_SPLITS = 40, 4, 400_000
MIN_RATINGS_FOR_WARNING = 20


@dataclass(frozen=True)
class SideBias:
    trials: int
    left_share: float
    low: float
    high: float
    p: float
    sentence: str


def reliability(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    design: str = "unknown",
    *,
    by: str | None = None,
    levels: Levels | None = None,
    seed: int = 1,
) -> pd.DataFrame:
    """`subset,n,reliability,ceiling,reason`, for each level of `by` and overall.

    With r the mean correlation between the scores of random halves of the participants,
    reliability = 2r / (1 + r) (Spearman-Brown). Its square root, the noise ceiling, is the r that
    a perfect model can expect. Pairs that do not connect the items are measured by their shares.
    """
    answers = coded(responses, items)
    groups = subsets(items, by, levels)
    rng, centred = np.random.default_rng(seed), True
    if isinstance(answers, Ratings):
        if has_subsets(answers, design):
            answers = remove_leniency(answers)[0]
        judged = totals(answers.item, len(items)) > 0
        affordable = ITEMS_IN_ALL_SPLITS // (len(items) + 1)
        count = min(max(affordable, FEWEST_RATING_SPLITS), MOST_RATING_SPLITS)
        halves = _mean_ratings(answers, len(items), _splits(answers.people, count, rng))
    else:
        contests = Contests.tally(answers.left, answers.right, answers.left_won, len(items))
        judged = contests.opponents > 0
        if design != "every_pair" and contests.islands() > 1:
            groups = [(name, rows[contests.first] & rows[contests.second]) for name, rows in groups]
            judged, centred = contests.trials > 0, False
        affordable = PAIRS_IN_ALL_SPLITS // (len(contests.trials) + 1)
        count = min(max(affordable, FEWEST_CHOICE_SPLITS), MOST_CHOICE_SPLITS)
        halves = _choice_scores(answers, contests, _splits(answers.people, count, rng), centred)

    rows = []
    for name, members in groups:
        fit = Correlations(halves[0][members], halves[1][members], centred)
        usable = fit.r[np.isfinite(fit.r) & (fit.n >= 3)]
        value, reason = np.nan, ""
        if answers.people < 2:
            reason = "Reliability needs at least two participants."
        elif (fit.n < 3).all():
            unit = "items" if centred else "pairs"
            reason = f"Fewer than three {unit} here were judged by both halves of the participants."
        elif not usable.size:
            reason = "The scores here do not vary, so there is nothing to agree on."
        elif (r := usable.mean()) <= 0:
            reason = "The halves of the participants do not agree: these scores may be all noise."
        else:
            value = 2 * r / (1 + r)
        rows.append((name, int((members & judged).sum()), value, np.sqrt(value), reason))
    return pd.DataFrame(rows, columns=["subset", "n", "reliability", "ceiling", "reason"])


def _splits(people: int, count: int, rng: np.random.Generator) -> Mask:
    """A row for each participant and a column for each split: who is in the first half."""
    return rng.permuted(np.tile(np.arange(people)[:, None] < people // 2, count), axis=0)


def _mean_ratings(ratings: Ratings, items: int, splits: Mask) -> list[Floats]:
    cells, shape = (ratings.item, ratings.participant), (items, ratings.people)
    sums = sparse.csr_array((ratings.rating, cells), shape)
    counts = sparse.csr_array((np.ones(len(ratings.rating)), cells), shape)
    return [ratio(sums @ half, counts @ half) for half in (splits * 1.0, ~splits * 1.0)]


def _choice_scores(choices: Choices, whole: Contests, splits: Mask, of_items: bool) -> list[Floats]:
    """Each half's strengths or, if not `of_items`, each pair's share of choices less one half."""
    left, right = choices.left, choices.right
    key = np.minimum(left, right) * whole.items + np.maximum(left, right)
    pair, pairs = np.searchsorted(whole.first * whole.items + whole.second, key), len(whole.trials)
    first_won = np.where(left < right, choices.left_won, 1 - choices.left_won)
    fit = fit_strengths(whole) if of_items and pairs else None

    def scores(halves: Mask) -> Iterator[Floats]:
        for half in halves.T:
            taken = half[choices.participant] * 1.0
            trials, wins = totals(pair, pairs, taken), totals(pair, pairs, taken * first_won)
            if not of_items:
                yield ratio(wins, trials) - 0.5
            elif fit is None:
                yield np.full(whole.items, np.nan)
            else:
                met = trials > 0
                part = replace(whole, first=whole.first[met], second=whole.second[met])
                part = replace(part, trials=trials[met], first_wins=wins[met])
                strength = most_probable(part, fit.prior_sd, fit.strength)
                # Rounded, so that what is left of the solver's error is not taken for agreement.
                yield np.where(part.opponents > 0, strength.round(5), np.nan)

    return [np.column_stack(list(scores(halves))) for halves in (splits, ~splits)]


def side_bias(responses: pd.DataFrame) -> SideBias:
    """The share of trials in which the left item was chosen, with a t interval over people."""
    chose_left = (responses["chosen"] == responses["left"]).to_numpy(dtype=float)
    who, people = pd.factorize(responses["participant"])
    trials, nan = len(chose_left), float("nan")
    if not trials:
        return SideBias(0, nan, nan, nan, nan, "There are no answers yet.")
    share = float(chose_left.mean())
    sentence = f"The left item was chosen in {share:.1%} of trials"
    surplus = totals(who, len(people), chose_left - share)
    if np.abs(surplus).max() < 1e-6:
        sentence += ". An interval takes at least two participants whose shares differ."
        return SideBias(trials, share, nan, nan, nan, sentence)
    freedom = len(people) - 1
    error = np.sqrt(surplus @ surplus * len(people) / freedom) / trials
    margin = float(stdtrit(freedom, UPPER_QUANTILE) * error)
    low, high = max(share - margin, 0.0), min(share + margin, 1.0)
    p = float(2 * stdtr(freedom, -abs(share - 0.5) / error))
    verdict = "no clear preference for a side"
    if p < 1 - CONFIDENCE:
        verdict = f"people leaned to the {'left' if share > 0.5 else 'right'}"
    sentence += f" (95% interval {low:.1%} to {high:.1%}): {verdict}."
    return SideBias(trials, share, low, high, p, sentence)


def pile_up_warnings(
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
    ratings = coded(responses, items)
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
            for name, rows in subsets(items, by, levels)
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
