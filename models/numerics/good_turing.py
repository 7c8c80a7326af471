"""Simple Good-Turing smoothing (Gale & Sampson 1995).

With one distinct count, or a slope of −1 or above, seen events keep their relative frequencies.
"""

import numpy as np

from wordlikeness.models.phonology.encoding import Floats


def good_turing(counts: Floats) -> tuple[Floats, float]:
    """The probability of each seen event, given its count, and the mass left for unseen ones.

    The unseen mass is N₁/N. With no singletons that would be 0 and with only singletons 1, so it
    is then 1/(N + 1). The seen events share the rest in proportion to their adjusted counts.
    """
    total = float(counts.sum())
    singletons = int((counts == 1).sum())
    unseen = singletons / total if 0 < singletons < total else 1 / (total + 1)
    distinct, which, how_many = np.unique(counts, return_inverse=True, return_counts=True)
    adjusted = _adjusted_counts(distinct, how_many.astype(np.float64))[which]
    return (1 - unseen) * adjusted / adjusted.sum(), unseen


def _adjusted_counts(r: Floats, n: Floats) -> Floats:
    """r* for each count r that n events have; r itself where the method does not hold."""
    if len(r) < 2:
        return r
    below = np.concatenate([[0], r[:-1]])
    above = np.concatenate([r[1:], [2 * r[-1] - r[-2]]])
    log_z = np.log(2 * n / (above - below))
    log_r = np.log(r) - np.log(r).mean()
    slope = log_r @ log_z / (log_r @ log_r)
    if slope > -1 - 1e-9:  # An exact -1 must not fall on either side by rounding.
        return r
    adjusted: Floats = r * (1 + 1 / r) ** (slope + 1)
    # Turing's own estimate serves for as long as it differs significantly from the line's.
    for i in range(len(r) - 1):
        if r[i + 1] != r[i] + 1:
            break
        ratio = n[i + 1] / n[i]
        turing = (r[i] + 1) * ratio
        if abs(turing - adjusted[i]) <= 1.96 * (r[i] + 1) * np.sqrt(ratio / n[i] * (1 + ratio)):
            break
        adjusted[i] = turing
    return adjusted
