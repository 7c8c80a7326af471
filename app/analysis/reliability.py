"""How well participants agree: split-half reliability, and the noise ceiling."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from wordlikeness.analysis.coding import (
    Choices,
    Codes,
    Floats,
    Levels,
    Mask,
    Ratings,
    code_responses,
    count_distinct,
    list_subsets,
    ratio,
    totals,
)
from wordlikeness.analysis.jackknife import Correlations
from wordlikeness.analysis.scores.bradley_terry import Contests, find_posterior_mode, fit_strengths
from wordlikeness.analysis.scores.leniency import has_subsets, remove_leniency

# The splits of a large study agree closely, so fewer will do. One of choices costs two fits.
MOST_RATING_SPLITS, FEWEST_RATING_SPLITS, ITEMS_IN_ALL_SPLITS = 200, 20, 400_000
MOST_CHOICE_SPLITS, FEWEST_CHOICE_SPLITS, PAIRS_IN_ALL_SPLITS = 40, 4, 400_000


def estimate_reliability(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    design: str = "unknown",
    *,
    by: str | None = None,
    levels: Levels | None = None,
) -> pd.DataFrame:
    """`subset,n,reliability,ceiling,reason`, for each level of `by` and overall.

    With r the mean correlation between the scores of random halves of the participants,
    reliability = 2r / (1 + r) (Spearman-Brown). Its square root, the noise ceiling, is the r that
    a perfect model can expect. Pairs that do not connect the items are measured by their shares.

    Only what both halves judged is in r, and that has more judges than the rest. So the noise,
    (1 - r) / 2r of the true variance, is scaled by the mean of 1 / judges in all and in that part.
    """
    answers = code_responses(responses, items)
    groups = list_subsets(items, by, levels)
    centred = True
    if isinstance(answers, Ratings):
        if has_subsets(answers, design):
            answers = remove_leniency(answers)[0]
        judges = count_distinct(answers.item, len(items), answers.participant)
        affordable = ITEMS_IN_ALL_SPLITS // (len(items) + 1)
        count = min(max(affordable, FEWEST_RATING_SPLITS), MOST_RATING_SPLITS)
        halves = _score_rating_halves(answers, len(items), _draw_splits(answers.people, count))
    else:
        contests = Contests.tally(answers.left, answers.right, answers.left_won, len(items))
        pair = contests.locate(answers.left, answers.right)
        sides = np.concatenate([answers.left, answers.right])
        judges = count_distinct(sides, len(items), np.tile(answers.participant, 2))
        if design != "every_pair" and contests.count_linked_sets() > 1:
            groups = [(name, rows[contests.first] & rows[contests.second]) for name, rows in groups]
            judges = count_distinct(pair, len(contests.trials), answers.participant)
            centred = False
        affordable = PAIRS_IN_ALL_SPLITS // (len(contests.trials) + 1)
        count = min(max(affordable, FEWEST_CHOICE_SPLITS), MOST_CHOICE_SPLITS)
        splits = _draw_splits(answers.people, count)
        halves = _score_choice_halves(answers, contests, pair, splits, centred)

    rows = []
    for name, members in groups:
        fit = Correlations(halves[0][members], halves[1][members], centred)
        usable = fit.r[np.isfinite(fit.r) & (fit.n >= 3)]
        value, reason, noise = np.nan, "", ratio(np.ones(members.sum()), judges[members])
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
            in_both = np.nan_to_num(noise) @ fit.known.sum(axis=1) / fit.known.sum()
            value = 2 * r / (2 * r + (1 - r) * np.nanmean(noise) / in_both)
        rows.append((name, int(np.isfinite(noise).sum()), value, np.sqrt(value), reason))
    return pd.DataFrame(rows, columns=["subset", "n", "reliability", "ceiling", "reason"])


def _draw_splits(people: int, count: int) -> Mask:
    """A row for each participant and a column for each split: who is in the first half."""
    in_order = np.tile(np.arange(people)[:, None] < people // 2, count)
    return np.random.default_rng(1).permuted(in_order, axis=0)


def _score_rating_halves(ratings: Ratings, items: int, splits: Mask) -> list[Floats]:
    cells, shape = (ratings.item, ratings.participant), (items, ratings.people)
    sums = sparse.csr_array((ratings.rating, cells), shape)
    counts = sparse.csr_array((np.ones(len(ratings.rating)), cells), shape)
    return [ratio(sums @ half, counts @ half) for half in (splits * 1.0, ~splits * 1.0)]


def _score_choice_halves(
    choices: Choices, whole: Contests, pair: Codes, splits: Mask, of_items: bool
) -> list[Floats]:
    """Each half's strengths or, if not `of_items`, each pair's share of choices less one half."""
    pairs = len(whole.trials)
    first_won = np.where(choices.left < choices.right, choices.left_won, 1 - choices.left_won)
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
                strength = find_posterior_mode(part, fit.prior_sd, fit.strength)
                # Rounded, so that what is left of the solver's error is not taken for agreement.
                yield np.where(part.opponents > 0, strength.round(5), np.nan)

    return [np.column_stack(list(scores(halves))) for halves in (splits, ~splits)]
