"""A candidate's accuracy: an upper confidence limit U on its observed over expected violations.

It passes the threshold a if U < a.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import stdtrit

from wordlikeness.models.phonology.encoding import Floats


def accuracy_limit(observed: Floats, expected: Floats) -> Floats:
    """U = p + t(0.975, E − 1)·√(p(1 − p)/E), where p = (O + 0.5)/(E + 1)."""
    return _upper_limit(observed, expected, stdtrit(np.maximum(expected, 2) - 1, 0.975))


def may_pass(observed: Floats, expected: Floats, threshold: float) -> NDArray[np.bool_]:
    """True of all that pass, and a few more: 1.959 is below every t, and far quicker to come by."""
    return _upper_limit(observed, expected, 1.959) < threshold


@cache
def least_slack(threshold: float) -> float:
    """The least aE − O of any candidate that passes, less a little for rounding."""

    def least_expected(observed: float) -> float:
        def excess(expected: float) -> float:
            return float(accuracy_limit(np.array(observed), np.array(expected))) - threshold

        return float(brentq(excess, observed + 1, 100 * (observed + 1) / threshold))

    return 0.99 * min(threshold * least_expected(observed) - observed for observed in range(10))


def _upper_limit(observed: Floats, expected: Floats, t: Floats | float) -> Floats:
    share = np.minimum((observed + 0.5) / (expected + 1), 1)
    limit: Floats = share + t * np.sqrt(share * (1 - share) / np.maximum(expected, 2))
    return limit
