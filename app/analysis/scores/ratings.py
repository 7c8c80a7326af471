"""Scores from ratings: the mean, and the mean z-score."""

import numpy as np

from wordlikeness.analysis.coding import ROUNDING, Floats, Ratings, ratio, totals
from wordlikeness.analysis.intervals import Estimate, t_margin
from wordlikeness.analysis.phrases import counted
from wordlikeness.analysis.scores.item_sampling import Pull, Variance, pull_on_z_score
from wordlikeness.analysis.scores.leniency import has_subsets, remove_leniency
from wordlikeness.analysis.scores.table import (
    Groups,
    Scores,
    describe_unanswered,
    variance_over_participants,
)


def score_ratings(
    ratings: Ratings, groups: Groups, design: str, scale: tuple[float, float] | None
) -> Scores:
    size, group, who = groups.count, groups.of_item[ratings.item], ratings.participant
    n, adjust = totals(group, size), has_subsets(ratings, design)
    fair, leniency_variance = remove_leniency(ratings) if adjust else (ratings, 0.0)
    # What the raters' leniency has in common cannot be taken out.
    common = leniency_variance / max(ratings.people, 1)
    mean, low, high = estimate_mean(fair, groups, common_variance=common)
    if scale:
        mean, low, high = mean.clip(*scale), low.clip(*scale), high.clip(*scale)
    z = _z_score(ratings)
    varied = np.isfinite(z)
    z_scores = Ratings(ratings.people, who[varied], ratings.item[varied], z[varied])
    mean_z = estimate_mean(z_scores, groups, pull=pull_on_z_score)
    table = groups.tabulate(n, (mean, low, high), "z", mean_z)
    notes = describe_unanswered(table)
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
        table["mean"] = ratio(totals(group, size, ratings.rating), n)[:-1]
        notes.append(
            "Participants rated different subsets of the items, so each one's leniency is taken "
            "out of the score. The CSV also has the plain mean."
        )
    return Scores(table, "adjusted_mean" if adjust else "mean", "z", ratings.people, notes)


def _z_score(ratings: Ratings) -> Floats:
    """(rating - the participant's mean) / their SD; NaN for someone whose ratings never vary."""
    who, people = ratings.participant, ratings.people
    n = totals(who, people)
    mean = totals(who, people, ratings.rating) / n
    deviation = ratings.rating - mean[who]
    sd = np.sqrt(ratio(totals(who, people, deviation**2), n - 1))
    return ratio(deviation, np.where(sd > ROUNDING * np.abs(mean), sd, 0)[who])


def estimate_mean(
    ratings: Ratings,
    groups: Groups,
    *,
    pull: Pull | None = None,
    common_variance: float = 0.0,
) -> Estimate:
    """Each group's mean, with a t interval over participants and, for a level, over items.

    `common_variance` is that of an error which all the ratings share.
    """
    size, group_of = groups.count, groups.of_item
    group, who, values = group_of[ratings.item], ratings.participant, ratings.rating
    n = totals(group, size)
    mean = ratio(totals(group, size, values), n)
    summed, people = variance_over_participants(group, size, who, values - mean[group])
    variance = Variance(ratio(summed, n**2), people - 1)
    if groups.sample:
        counts = totals(ratings.item, len(group_of))
        item_means = ratio(totals(ratings.item, len(group_of), values), counts)
        noise = _noise_variance(ratings, groups, item_means)
        variance = variance.widened(groups.sample.variance(item_means, counts, pull), noise)
    # People who all agree give no estimate of how much people differ, not an estimate of zero.
    varies = np.sqrt(variance.value) > ROUNDING * np.abs(values).max(initial=0)
    error = np.sqrt(np.where(varies, variance.value + common_variance, np.nan))
    margin = t_margin(error, np.maximum(variance.freedom, 1))
    return mean, mean - margin, mean + margin


def _noise_variance(ratings: Ratings, groups: Groups, item_means: Floats) -> Floats:
    """The part of a group mean's variance that is due neither to participants nor to items."""
    size, group = groups.count, groups.of_item[ratings.item]
    rest = ratings.rating - item_means[ratings.item]
    cells, cell = np.unique(ratings.participant * size + group, return_inverse=True)
    rest -= (totals(cell, len(cells), rest) / totals(cell, len(cells)))[cell]
    n, rated = totals(group, size), groups.sum_items(np.isfinite(item_means).astype(float))
    freedom = n - rated - totals(cells % size, size) + 1
    return np.nan_to_num(ratio(totals(group, size, rest**2), freedom * n))
