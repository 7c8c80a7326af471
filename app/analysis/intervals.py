"""The 95% intervals and two-sided tests that the analyses share."""

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from wordlikeness.analysis.coding import Floats, ratio

Estimate = tuple[Floats, Floats, Floats]  # the value, and its interval's two ends

CONFIDENCE, ALPHA = 0.95, 0.05
NORMAL_QUANTILE = float(ndtri(1 - ALPHA / 2))


def t_margin(error: Floats, freedom: Floats) -> Floats:
    """Half the width of the interval, from a standard error and its degrees of freedom."""
    return np.asarray(stdtrit(freedom, 1 - ALPHA / 2) * error)


def t_test(estimate: Floats, error: Floats, freedom: Floats) -> Floats:
    """The p-value against 0. NaN where there is no standard error."""
    return np.asarray(2 * stdtr(freedom, -ratio(np.abs(estimate), error)))


def wilson_interval(share: Floats, trials: Floats) -> Estimate:
    pull = ratio(np.array(NORMAL_QUANTILE**2), trials)
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return share, np.clip(centre - margin, 0, share), np.clip(centre + margin, share, 1)


def count_tosses(share: Floats, high: Floats, answers: Floats, units: Floats) -> Floats:
    """How many coin tosses would be as informative as a share whose t interval ends at `high`.

    Wilson's interval is then taken on these, since a symmetric one is too short near 0 and 1.
    Answers that show no spread count as one toss for each of the independent `units`.
    """
    error = (high - share) / NORMAL_QUANTILE
    tosses = np.minimum(ratio(share * (1 - share), error**2), answers)
    return np.where(np.isnan(tosses), units, tosses)
