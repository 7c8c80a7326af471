"""How much a level's score would differ had other items, onsets and tails been chosen for it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import Codes, Floats, attribute_codes, ratio, totals
from wordlikeness.analysis.jackknife import cluster_columns

# A level with fewer clusters than this borrows their variance from all the levels.
FEWEST_FOR_OWN_VARIANCE = 4
# A column with fewer values than this names conditions, not a sample of stems, sets or rhymes.
FEWEST_SAMPLED_VALUES = 8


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

    def variance(self, scores: Floats, weights: Floats, relative: bool = False) -> Variance:
        """The variance of each level's weighted mean of its items' `scores`.

        A `relative` score is a distance from the mean of all the items, so it also moves with the
        other levels' items.
        """
        weights = np.where(np.isfinite(scores), weights, 0)
        single = largest = self._between(np.arange(len(scores)), scores, weights)
        for clusters in self.crossed:
            largest = largest.widened(self._between(clusters, scores, weights), single.value)
        for clusters in self.others:
            other = self._between(clusters, scores, weights)
            larger = other.value > largest.value
            largest = Variance(
                np.where(larger, other.value, largest.value),
                np.where(larger, other.freedom, largest.freedom),
            )
        if not relative:
            return largest
        share = totals(self.level, self.levels, weights) / max(weights.sum(), 1)
        own, through_mean = (1 - share) ** 2 * largest.value, share**2 * largest.value
        total = own + through_mean.sum() - through_mean
        freedom = np.maximum(largest.freedom, 1)
        unsure = through_mean**2 / freedom
        pooled = ratio(total**2, own**2 / freedom + unsure.sum() - unsure)
        return Variance(total, np.fmax(pooled, 1))

    def _between(self, clusters: Codes, scores: Floats, weights: Floats) -> Variance:
        """With clusters of one size, this is the variance of their means over their number."""
        scored = weights > 0
        span = clusters.max(initial=0) + 1
        cells, cell = np.unique((self.level * span + clusters)[scored], return_inverse=True)
        level = cells // span
        weight = totals(cell, len(cells), weights[scored])
        means = totals(cell, len(cells), weights[scored] * scores[scored]) / weight
        share = weight / totals(level, self.levels, weight)[level]
        deviation = means - totals(level, self.levels, share * means)[level]
        count = totals(level, self.levels)
        own = totals(level, self.levels, (share * deviation) ** 2 / np.maximum(1 - share, 1e-9))
        pooled_freedom = (count - 1).clip(0).sum()
        pooled = deviation @ deviation / max(pooled_freedom, 1)
        few = count < FEWEST_FOR_OWN_VARIANCE
        return Variance(
            np.where(few, pooled * totals(level, self.levels, share**2), own),
            np.where(few, pooled_freedom, count - 1),
        )


def _is_sampled(items: pd.DataFrame, column: str) -> bool:
    """Whether a column names many groups of items. Signed or fractional numbers are measures."""
    if not FEWEST_SAMPLED_VALUES <= items[column].nunique() <= len(items) / 2:
        return False
    values = pd.Series(attribute_codes(items, column)[0])
    numbers = pd.to_numeric(values, errors="coerce")
    return bool(numbers.isna().any() or ((numbers >= 0) & (numbers % 1 == 0)).all())
