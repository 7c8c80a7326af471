"""Fitting the weights: minimise Σ wₖOₖ + Σ_L N_L ln Z_L + Σ wₖ²/2σ², with every w ≥ 0."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import Bounds, minimize

from wordlikeness.models.phonology.encoding import Floats

# No optimum is near this. It keeps a wild trial step from underflowing.
MAX_WEIGHT = 50.0

# From the weights, Σ_L N_L ln Z_L and each constraint's expected violations.
Expect = Callable[[Floats], tuple[float, Floats]]


def fit_weights(
    expect: Expect, observed: Floats, start: Floats, variance: float, tolerance: float
) -> Floats:
    """The gradient is O − E + w/σ². `tolerance` bounds it, in standard errors of the weights."""
    # At the optimum E = O + w/σ², and E + 1/σ² is about the curvature.
    scale = np.sqrt(observed + (start + 1) / variance)

    def objective(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled / scale
        log_partition, expected = expect(weights)
        loss = weights @ (observed + weights / (2 * variance)) + log_partition
        return float(loss), (observed - expected + weights / variance) / scale

    result = minimize(
        objective,
        start * scale,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(0, MAX_WEIGHT * scale),
        options={"gtol": tolerance, "ftol": 0, "maxcor": 30},
    )
    weights: Floats = result.x / scale
    return weights


def guess_weight(observed: float, expected: float, variance: float) -> float:
    """A new constraint's weight if the others stood still: E·e^(−w) = O + w/σ²."""
    weight = 1.0
    for _ in range(5):
        weight = max(0.1, float(np.log(expected / (observed + weight / variance))))
    return weight
