"""Acceptability scores with 95% intervals, for items and for the levels of any attribute."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, ndtri, stdtrit

from wordlikeness.analysis.bradley_terry import LARGEST_SD, Contests, Strengths, fit_strengths
from wordlikeness.analysis.coding import (
    ROUNDING,
    UPPER_QUANTILE,
    Choices,
    Codes,
    Floats,
    Levels,
    Ratings,
    attribute_codes,
    coded,
    counted,
    ratio,
    totals,
)
from wordlikeness.analysis.item_sampling import (
    ItemSample,
    Pull,
    Variance,
    pull_on_difference,
    pull_on_proportion_won,
    pull_on_z_score,
)
from wordlikeness.analysis.leniency import has_subsets, remove_leniency

Measure = Literal["mean", "adjusted_mean", "z", "proportion_won", "strength"]
Estimate = tuple[Floats, Floats, Floats]  # the value, and its interval's two ends

MEASURE_LABELS: dict[Measure, str] = {
    "mean": "Mean rating",
    "adjusted_mean": "Mean rating less rater leniency",
    "z": "Mean z-scored rating",
    "proportion_won": "Proportion won",
    "strength": "Bradley-Terry strength",
}
NORMAL_QUANTILE = float(ndtri(UPPER_QUANTILE))
STRONGEST_SHRINKAGE = 0.2


@dataclass(frozen=True)
class Scores:
    """`table` is `item,n,score,low,high`, then `C,C_low,C_high`, where C is `companion`.

    An adjusted mean has the plain `mean` last. For an attribute the first column is `level`.
    `notes` explain every missing number.
    """

    table: pd.DataFrame
    measure: Measure  # what `score` is
    companion: Measure
    participants: int
    notes: list[str]
    connected: bool = True  # if not, nothing has a score: use `pair_shares`
    prior_sd: float | None = None


def compute_scores(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    design: str = "unknown",
    *,
    by: str | None = None,
    levels: Levels | None = None,
    scale: tuple[float, float] | None = None,
) -> Scores:
    """A row for each item, in the order of `items`, or for each level of the attribute `by`.

    `design` is a study's `design.kind`, or "unknown".
    `scale` is the lowest and highest possible rating, at which intervals are cut off.
    """
    answers = coded(responses, items)
    sample = None
    if by is None:
        labels, group = pd.DataFrame({"item": items["item"].array}), np.arange(len(items))
    else:
        names, group = attribute_codes(items, by, levels)
        labels = pd.DataFrame({"level": pd.Series(names, dtype=str)})
        # Items with a blank cell form one more group, which is computed and left out.
        group = np.where(group < 0, len(names), group)
        sample = ItemSample.of(items, group, len(names) + 1)
    if isinstance(answers, Ratings):
        return _rating_scores(answers, labels, group, sample, design, scale)
    return _choice_scores(answers, labels, group, sample, design)


def pair_shares(responses: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """`first,second,n,share,low,high`: how often each judged pair's first item was chosen."""
    choices = coded(responses, items)
    assert isinstance(choices, Choices), "only head-to-head responses have pairs"
    contests = Contests.tally(choices.left, choices.right, choices.left_won, len(items))
    share, low, high = _wilson(contests.first_wins / contests.trials, contests.trials)
    names = items["item"].array
    pairs = {"first": names[contests.first], "second": names[contests.second]}
    return pd.DataFrame(pairs).assign(
        n=contests.trials.astype(int), share=share, low=low, high=high
    )


def _table(
    labels: pd.DataFrame, n: Floats, score: Estimate, companion: Measure, beside: Estimate
) -> pd.DataFrame:
    names = ("score", "low", "high", companion, f"{companion}_low", f"{companion}_high")
    rows = len(labels)
    columns = {
        name: np.where(n > 0, values, np.nan)[:rows]
        for name, values in zip(names, (*score, *beside), strict=True)
    }
    return labels.assign(n=n[:rows].astype(int), **columns)


def _unanswered(table: pd.DataFrame) -> list[str]:
    missing = int((table["n"] == 0).sum())
    if missing and missing == len(table):
        return ["There are no answers yet, so there are no scores."]
    return [f"No score for {counted(missing, table.columns[0])} without answers."] * bool(missing)


def _clustered_variance(
    group: Codes, size: int, participant: Codes, residual: Floats
) -> tuple[Floats, Floats]:
    """The variance of each group's sum, with participants as the units; and their number."""
    sums = sparse.csr_array(
        (residual, (group, participant)), (size, participant.max(initial=0) + 1)
    )
    people = np.diff(sums.indptr).astype(float)
    return ratio(sums.power(2).sum(axis=1) * people, people - 1), people


# Ratings


def z_scored(ratings: Ratings) -> Floats:
    """(rating - the participant's mean) / their SD; NaN for someone whose ratings never vary."""
    who, people = ratings.participant, ratings.people
    n = totals(who, people)
    mean = totals(who, people, ratings.rating) / n
    deviation = ratings.rating - mean[who]
    sd = np.sqrt(ratio(totals(who, people, deviation**2), n - 1))
    return ratio(deviation, np.where(sd > ROUNDING * np.abs(mean), sd, 0)[who])


def _mean_rating(
    ratings: Ratings,
    group_of: Codes,
    size: int,
    sample: ItemSample | None,
    *,
    pull: Pull | None = None,
    common_variance: float = 0.0,
) -> Estimate:
    """Each group's mean, with a t interval over participants and, given their `sample`, items.

    `common_variance` is that of an error which all the ratings share.
    """
    group, who, values = group_of[ratings.item], ratings.participant, ratings.rating
    n = totals(group, size)
    mean = ratio(totals(group, size, values), n)
    summed, people = _clustered_variance(group, size, who, values - mean[group])
    variance = Variance(ratio(summed, n**2), people - 1)
    if sample:
        counts = totals(ratings.item, len(group_of))
        item_means = ratio(totals(ratings.item, len(group_of), values), counts)
        noise = _noise_variance(ratings, group_of, size, item_means)
        variance = variance.widened(sample.variance(item_means, counts, pull), noise)
    # People who all agree give no estimate of how much people differ, not an estimate of zero.
    varies = np.sqrt(variance.value) > ROUNDING * np.abs(values).max(initial=0)
    error = np.sqrt(np.where(varies, variance.value + common_variance, np.nan))
    margin = stdtrit(np.maximum(variance.freedom, 1), UPPER_QUANTILE) * error
    return mean, mean - margin, mean + margin


def _noise_variance(ratings: Ratings, group_of: Codes, size: int, item_means: Floats) -> Floats:
    """The part of a group mean's variance that is due neither to participants nor to items."""
    group = group_of[ratings.item]
    rest = ratings.rating - item_means[ratings.item]
    cells, cell = np.unique(ratings.participant * size + group, return_inverse=True)
    rest -= (totals(cell, len(cells), rest) / totals(cell, len(cells)))[cell]
    n, rated = totals(group, size), totals(group_of[np.isfinite(item_means)], size)
    freedom = n - rated - totals(cells % size, size) + 1
    return np.nan_to_num(ratio(totals(group, size, rest**2), freedom * n))


def _rating_scores(
    ratings: Ratings,
    labels: pd.DataFrame,
    group_of: Codes,
    sample: ItemSample | None,
    design: str,
    scale: tuple[float, float] | None,
) -> Scores:
    size, group, who = len(labels) + 1, group_of[ratings.item], ratings.participant
    n, adjust = totals(group, size), has_subsets(ratings, design)
    fair, leniency_variance = remove_leniency(ratings) if adjust else (ratings, 0.0)
    # What the raters' leniency has in common cannot be taken out.
    common = leniency_variance / max(ratings.people, 1)
    mean, low, high = _mean_rating(fair, group_of, size, sample, common_variance=common)
    if scale:
        mean, low, high = mean.clip(*scale), low.clip(*scale), high.clip(*scale)
    z = z_scored(ratings)
    varied = np.isfinite(z)
    z_scores = Ratings(ratings.people, who[varied], ratings.item[varied], z[varied])
    mean_z = _mean_rating(z_scores, group_of, size, sample, pull=pull_on_z_score)
    table = _table(labels, n, (mean, low, high), "z", mean_z)
    notes = _unanswered(table)
    unsure = (table["score"].notna() & table["low"].isna()) | (
        table["z"].notna() & table["z_low"].isna()
    )
    if unsure.any():
        notes.append(
            f"An interval is missing for {counted(int(unsure.sum()), table.columns[0])}: "
            "it takes at least two participants whose ratings differ."
        )
    if unvaried := len(np.unique(who[~varied])):
        notes.append(
            f"The z-scores leave out {counted(unvaried, 'participant')} whose ratings never vary."
        )
    if adjust:
        table["mean"] = ratio(totals(group, size, ratings.rating), n)[: len(table)]
        notes.append(
            "Participants rated different subsets of the items, so each one's leniency is taken "
            "out of the score. The CSV also has the plain mean."
        )
    return Scores(table, "adjusted_mean" if adjust else "mean", "z", ratings.people, notes)


# Choices


def _wilson(share: Floats, trials: Floats) -> Estimate:
    pull = ratio(np.array(NORMAL_QUANTILE**2), trials)
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return share, np.clip(centre - margin, 0, share), np.clip(centre + margin, share, 1)


def _choice_scores(
    choices: Choices, labels: pd.DataFrame, group_of: Codes, sample: ItemSample | None, design: str
) -> Scores:
    contests = Contests.tally(choices.left, choices.right, choices.left_won, len(group_of))
    size = len(labels) + 1
    n = totals(group_of, size, contests.by_item(contests.trials, contests.trials))
    fair = design == "every_pair" or (design != "sampled_pairs" and contests.is_round_robin())
    measure: Measure = "proportion_won" if fair else "strength"
    companion: Measure = "strength" if fair else "proportion_won"

    # The first lists of a round robin may leave islands too, but its opponents are still fair.
    islands = contests.islands() if n.any() and design != "every_pair" else 1
    if islands > 1 or not n.any():
        nothing = np.full(size, np.nan)
        table = _table(labels, n, (nothing,) * 3, companion, (nothing,) * 3)
        apart = (
            f"The pairs judged so far split the items into {islands:,} groups that never meet, "
            "so the items have no common scale and no scores. Each pair's share of choices "
            "stands in their place."
        )
        notes = [apart] if islands > 1 else _unanswered(table)
        return Scores(table, measure, companion, choices.people, notes, connected=islands == 1)

    fit = fit_strengths(contests)
    disagreement = _disagreement(choices, fit, group_of, size, pooled=sample is None)
    estimates = {
        "proportion_won": _proportion_won(contests, fit, group_of, n, disagreement, sample),
        "strength": _mean_strength(contests, fit, group_of, disagreement, sample),
    }
    table = _table(labels, n, estimates[measure], companion, estimates[companion])
    notes = _unanswered(table)
    if not fair:
        notes.append(
            "Items met different opponents, so the score is the Bradley-Terry strength, "
            "which allows for that."
        )
    elif not contests.is_round_robin():
        notes.append(
            "Not every pair has been judged equally often, so proportion won partly reflects whom "
            "an item has met. The Bradley-Terry strength allows for that."
        )
    if fit.prior_sd == LARGEST_SD:
        notes.append(
            "The choices hardly ever contradict one ranking, so they fix the order of the "
            "strengths but not the distances between them."
        )
    if choices.people == 1:
        notes.append("With one participant, the intervals describe that person alone.")
    return Scores(table, measure, companion, choices.people, notes, prior_sd=fit.prior_sd)


def _disagreement(
    choices: Choices, fit: Strengths, group_of: Codes, size: int, pooled: bool
) -> Floats:
    """How many times more a group's wins vary between people than independent trials would.

    At least 1. Single items have too few trials for a figure each, so theirs is `pooled`.
    """
    left, right = group_of[choices.left], group_of[choices.right]
    chance = expit(fit.strength[choices.left] - fit.strength[choices.right])
    # A trial within a group is one win and one loss for it, whatever is chosen.
    surprise = (choices.left_won - chance) * (left != right)
    noise = chance * (1 - chance) * (left != right)
    observed, _ = _clustered_variance(
        np.concatenate([left, right], dtype=np.int32),
        size,
        np.tile(choices.participant.astype(np.int32), 2),
        np.concatenate([surprise, -surprise]),
    )
    expected = totals(left, size, noise) + totals(right, size, noise)
    if pooled:
        observed, expected = np.full(size, np.nansum(observed)), np.full(size, expected.sum())
    return np.fmax(ratio(observed, expected), 1)


def _proportion_won(
    contests: Contests,
    fit: Strengths,
    group_of: Codes,
    n: Floats,
    disagreement: Floats,
    sample: ItemSample | None,
) -> Estimate:
    """Wilson's interval, on the number of coin tosses that would be as informative.

    Wins vary by chance, Σ p(1 - p) with p from Bradley-Terry, and by the luck of the draw, which
    vanishes as an item comes to have met every other.
    """
    size, trials = len(n), contests.trials
    chance = expit(fit.strength[contests.first] - fit.strength[contests.second])

    def summed(for_first: Floats, for_second: Floats) -> Floats:
        return totals(group_of, size, contests.by_item(for_first, for_second))

    won = ratio(summed(contests.first_wins, trials - contests.first_wins), n)
    expected = ratio(summed(trials * chance, trials * (1 - chance)), n)
    coin_tosses = n * expected * (1 - expected)
    noise = trials * chance * (1 - chance)
    between = noise * (group_of[contests.first] != group_of[contests.second])
    judged = contests.opponents > 0
    possible = totals(group_of[judged], size) * (judged.sum() - 1)
    unmet = 1 - ratio(totals(group_of, size, contests.opponents), possible)
    draw = unmet * (coin_tosses - summed(noise, noise))
    variance = summed(between, between) * disagreement + draw
    if sample:
        played = contests.by_item(trials, trials)
        wins = contests.by_item(contests.first_wins, trials - contests.first_wins)
        of_items = sample.variance(ratio(wins, played), played, pull_on_proportion_won)
        variance = n**2 * _widen(ratio(variance, n**2), disagreement, of_items)
        coin_tosses = np.where(won * (1 - won) > 0, n * won * (1 - won), coin_tosses)
    # A level that holds every item wins exactly half of its trials.
    return _wilson(won, n * ratio(coin_tosses, np.maximum(variance, 1e-12)))


def _mean_strength(
    contests: Contests,
    fit: Strengths,
    group_of: Codes,
    disagreement: Floats,
    sample: ItemSample | None,
) -> Estimate:
    """Wald's interval."""
    strength, variance = fit.level_means(group_of, len(disagreement), contests.opponents > 0)
    variance = np.maximum(variance, 0) * disagreement
    if sample:
        # The prior has drawn the items together, and by this factor hides how much they differ.
        shrinkage = np.maximum(1 - fit.variance / fit.prior_sd**2, STRONGEST_SHRINKAGE)
        judged = (contests.opponents > 0).astype(float)
        of_items = sample.variance(fit.strength / shrinkage, judged, pull_on_difference)
        variance = _widen(variance, disagreement, of_items)
    margin = NORMAL_QUANTILE * np.sqrt(variance)
    return strength, strength - margin, strength + margin


def _widen(of_trials: Floats, disagreement: Floats, of_items: Variance) -> Floats:
    """Add the items' variance, and scale so that a normal interval is as wide as the t interval."""
    known = Variance(of_trials, np.full(len(of_trials), np.inf))
    both = known.widened(of_items, of_trials / disagreement)
    widened: Floats = both.value * (stdtrit(both.freedom, UPPER_QUANTILE) / NORMAL_QUANTILE) ** 2
    return widened
