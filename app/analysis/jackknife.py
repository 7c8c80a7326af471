"""Correlations of many models at once, and their uncertainty when items come in clusters.

Items that share an onset, or a tail, are not independent. So each statistic is computed again
without each onset and without each tail, and the spread of those values gives its variance.

The sets of a Latin square stand in for a missing column, and one with fewer than three values in a
subset is held fixed. The t distribution has Satterthwaite's degrees of freedom.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from wordlikeness.analysis.coding import ROUNDING, Codes, Floats, Mask, attribute_codes, ratio
from wordlikeness.design.attributes import find_attribute
from wordlikeness.models.errors import UserError

# With fewer levels than this, a column is held fixed instead of generalised over.
MIN_CLUSTERS = 3
LARGEST_R = 1 - 1e-12  # keeps Fisher's z finite


@dataclass(frozen=True)
class Clusters:
    """Up to two crossed groupings of the rows, each numbered from 0."""

    groupings: list[Codes]
    sentence: str  # what an interval generalises over

    @classmethod
    def of(cls, columns: dict[str, Codes], rows: int, unit: str = "item") -> "Clusters":
        dense = {name: np.unique(codes, return_inverse=True)[1] for name, codes in columns.items()}
        sizes = {name: codes.max(initial=-1) + 1 for name, codes in dense.items()}
        used = [name for name in dense if sizes[name] >= MIN_CLUSTERS and name != unit]
        over = " and ".join(f"other values of “{name}” ({sizes[name]:,} here)" for name in used)
        sentence = f"Intervals and tests generalise to {over}."
        if not used:
            sentence = f"Intervals and tests generalise to other {unit}s, taken as independent."
        if fixed := [f"“{name}”" for name in dense if name not in (*used, unit)]:
            sentence += f" There are too few values of {' and '.join(fixed)} to go beyond these."
        return cls([dense[name] for name in used] or [np.arange(rows)], sentence)

    def error(self, without_each: Callable[[Codes], Floats]) -> tuple[Floats, Floats]:
        """Standard errors and degrees of freedom, from the estimates without each cluster.

        One grouping of G clusters gives V = (G - 1) / G · Σ (estimate - mean estimate)², on G - 1
        degrees of freedom. Two give V(onset) + V(tail) - V(onset × tail), since both count the
        noise of single items, but never less than the smaller of the two.
        """

        def variance(codes: Codes) -> Floats:
            estimates = without_each(codes)
            spread: Floats = (len(estimates) - 1) * estimates.var(axis=0)
            return spread

        parts = np.array([variance(codes) for codes in self.groupings])
        freedom = np.array([[float(codes.max())] for codes in self.groupings])
        if len(parts) == 1:
            return np.sqrt(parts[0]), np.full(parts.shape[1], freedom[0, 0])
        first, second = self.groupings
        cells = np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]
        total = np.maximum(parts.sum(axis=0) - variance(cells), parts.min(axis=0))
        # Satterthwaite's rule: the fewer clusters the variance rests on, the wider the interval.
        pooled = ratio(total**2, (parts**2 / freedom).sum(axis=0))
        return np.sqrt(total), np.fmin(np.fmax(pooled, freedom.min()), freedom.max())


def cluster_columns(items: pd.DataFrame, names: Sequence[str] | None) -> dict[str, Codes]:
    """By default "onset" and "tail", where the items have them. A blank is a cluster of its own."""
    if names is None:
        names = [name for role in ("onset", "tail") if (name := find_attribute(items, role))]
    if len(names) > 2:
        raise UserError("Items can be clustered by one column or by two, not by more.")
    columns = {}
    for name in names:
        levels, codes = attribute_codes(items, name)
        columns[name] = np.where(codes < 0, len(levels) + np.arange(len(items)), codes)
    return columns


class Correlations:
    """Pearson's r of each column of `x` with that column of `y`, on the rows where both are known.

    If not `centred`, r is taken about zero: Σxy / √(Σx² Σy²).
    """

    def __init__(self, x: Floats, y: Floats, centred: bool = True) -> None:
        self.known = np.isfinite(x) & np.isfinite(y)
        self.centred = centred
        self.n = self.known.sum(axis=0)
        self.x, self.x_varies = self._unit_length(x)
        self.y, self.y_varies = self._unit_length(y)
        r = (self.x * self.y).sum(axis=0).clip(-1, 1)
        self.r: Floats = np.where(self.x_varies & self.y_varies, r, np.nan)

    def _unit_length(self, values: Floats) -> tuple[Floats, Mask]:
        values = np.where(self.known, values, 0)
        # Scaled first, because the square of a tiny probability underflows.
        values = np.nan_to_num(ratio(values, np.abs(values).max(axis=0, initial=0)))
        if self.centred:
            values = (values - values.sum(axis=0) / np.maximum(self.n, 1)) * self.known
        varies = np.abs(values).max(axis=0, initial=0) > ROUNDING
        return values * varies / np.where(varies, np.linalg.norm(values, axis=0), 1), varies

    def z_without_each(self, cluster: Codes) -> Floats:
        """Fisher's z without each cluster in turn; NaN where what is left is constant."""
        rows = np.arange(len(cluster))
        members = sparse.csr_array((np.ones(len(cluster)), (cluster, rows)))

        def rest(values: Floats) -> Floats:
            remaining: Floats = values.sum(axis=0) - members @ values
            return remaining

        xx, yy, xy = rest(self.x**2), rest(self.y**2), rest(self.x * self.y)
        if self.centred:
            n, x, y = np.maximum(rest(self.known.astype(float)), 1), rest(self.x), rest(self.y)
            xx, yy, xy = xx - x * x / n, yy - y * y / n, xy - x * y / n
        return fisher_z(ratio(xy, np.sqrt(np.where(np.minimum(xx, yy) > 1e-12, xx * yy, 0))))


def fisher_z(r: Floats) -> Floats:
    z: Floats = np.arctanh(np.clip(r, -LARGEST_R, LARGEST_R))
    return z
