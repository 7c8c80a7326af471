"""How much a level's score would differ had other items, onsets and tails been chosen for it.

It is the variance between the level's items, less the noise already counted, plus what onsets and
tails add as clusters; or the variance between another sampled column's values, if that is larger.
It joins the variance over participants with Satterthwaite's degrees of freedom.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from wordlikeness.analysis.coding import Codes, Floats, attribute_codes, ratio, totals
from wordlikeness.analysis.jackknife import cluster_columns

# A level with fewer clusters than this borrows their variance from all the levels.
FEWEST_FOR_OWN_VARIANCE = 4
# A column with fewer values than this names conditions, not a sample of stems, sets or rhymes.
FEWEST_SAMPLED_VALUES = 8
# Among more levels than this, no one of them moves the others noticeably.
MOST_RELATED_LEVELS = 100

# From the levels' means and their shares of the weight: how far the score of each level (a row)
# falls as the items of each level (a column) rise, for each unit of their share.
Pull = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Variance:
    """For each level, the variance of its score and that variance's degrees of freedom."""

    value: Floats
    freedom: Floats

    def widened(self, other: "Variance", shared: Floats) -> "Variance":
        """Add what `other` holds beyond the `shared` part, which both count (Satterthwaite)."""
        excess = np.nan_to_num(other.value - shared).clip(0)
        total = self.value + excess
        own, added = np.maximum(self.freedom, 1), np.maximum(other.freedom, 1)
        freedom = ratio(total**2, self.value**2 / own + other.value**2 / added)
        freedom = np.fmax(freedom, np.minimum(own, added))
        return Variance(total, np.where(excess > 0, freedom, own))


@dataclass(frozen=True)
class ItemSample:
    """The items as a sample: each one's level, and the clusters in which they were drawn."""

    level: Codes
    levels: int
    crossed: list[Codes]  # onsets and tails, whose variances add up
    others: list[Codes]  # any other clusters, which may only repeat those

    @classmethod
    def of(cls, items: pd.DataFrame, level: Codes, levels: int) -> "ItemSample":
        crossed = cluster_columns(items, None)
        names = [name for name in items if name not in crossed and _is_sampled(items, name)]
        others = [cluster_columns(items, [name])[name] for name in names]
        return cls(level, levels, list(crossed.values()), others)

    def variance(self, scores: Floats, weights: Floats, pull: Pull | None = None) -> Variance:
        """The variance of each level's weighted mean of its items' `scores`.

        A relative score falls as other items rise. `pull` says by how much, so that the other
        levels' items count too, and what all levels share, such as a tail, cancels.
        """
        weights = np.where(np.isfinite(scores), weights, 0)
        contrast = sparse.eye_array(self.levels, format="csr")
        if pull and self.levels <= MOST_RELATED_LEVELS:
            sizes = totals(self.level, self.levels, weights)
            sums = totals(self.level, self.levels, weights * np.nan_to_num(scores))
            shares = sizes / max(sizes.sum(), 1)
            contrast -= sparse.csr_array(pull(np.nan_to_num(ratio(sums, sizes)), shares) * shares)

        def between(clusters: Codes) -> Variance:
            return self._variance_between(clusters, scores, weights, contrast)

        single = largest = between(np.arange(len(scores)))
        for clusters in self.crossed:
            largest = largest.widened(between(clusters), single.value)
        for other in map(between, self.others):
            larger = other.value > largest.value
            largest = Variance(
                np.where(larger, other.value, largest.value),
                np.where(larger, other.freedom, largest.freedom),
            )
        return largest

    def _variance_between(
        self, clusters: Codes, scores: Floats, weights: Floats, contrast: sparse.csr_array
    ) -> Variance:
        """With clusters of one size and no contrast: their means' variance over their number."""
        scored = weights > 0
        span = clusters.max(initial=0) + 1
        cells, cell = np.unique((self.level * span + clusters)[scored], return_inverse=True)
        level, cluster = cells // span, cells % span
        weight = totals(cell, len(cells), weights[scored])
        means = totals(cell, len(cells), weights[scored] * scores[scored]) / weight
        share = weight / totals(level, self.levels, weight)[level]
        deviation = means - totals(level, self.levels, share * means)[level]

        count = totals(level, self.levels)
        few = count < FEWEST_FOR_OWN_VARIANCE
        pooled_freedom = (count - 1).clip(0).sum()
        pooled = deviation @ deviation / max(pooled_freedom, 1)
        borrowed = few * pooled * totals(level, self.levels, share**2)
        influence = ~few[level] * share * deviation / np.sqrt(np.maximum(1 - share, 1e-9))
        by_cluster = sparse.csr_array((influence, (level, cluster)), (self.levels, span))
        squared = contrast.power(2)
        variance = (contrast @ by_cluster).power(2).sum(axis=1) + squared @ borrowed

        own = totals(level, self.levels, influence**2) + borrowed
        freedom = np.maximum(np.where(few, pooled_freedom, count - 1), 1)
        freedom = ratio((squared @ own) ** 2, squared.power(2) @ (own**2 / freedom))
        # Levels that share their clusters, or a borrowed variance, add no degrees of freedom.
        return Variance(variance, np.fmin(freedom, max(len(np.unique(cluster)) - 1, 1)))


def pull_on_difference(means: Floats, shares: Floats) -> Floats:
    """A distance from the mean of all items, as a strength is, falls by what that mean rises."""
    return np.ones((len(means), len(means)))


def pull_on_z_score(means: Floats, shares: Floats) -> Floats:
    """A level that moves outwards also raises the SD by which every z-score is divided."""
    return 1 + np.outer(means, means)


def pull_on_proportion_won(means: Floats, shares: Floats) -> Floats:
    """Opponents matter most where the contest is close. Taken on the probit scale."""
    place = ndtri(means.clip(0.01, 0.99))
    closeness = np.exp(-((place[:, None] - place) ** 2) / 2)
    return ratio(closeness, shares @ closeness)


def _is_sampled(items: pd.DataFrame, column: str) -> bool:
    """Whether a column names many groups of items. Signed or fractional numbers are measures."""
    if not FEWEST_SAMPLED_VALUES <= items[column].nunique() <= len(items) / 2:
        return False
    values = pd.Series(attribute_codes(items, column)[0])
    numbers = pd.to_numeric(values, errors="coerce")
    return bool(numbers.isna().any() or ((numbers >= 0) & (numbers % 1 == 0)).all())
