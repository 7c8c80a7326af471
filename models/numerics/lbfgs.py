"""L-BFGS for smooth, strictly convex objectives without bounds (Nocedal & Wright, ch. 7).

With tens of thousands of weights and a cheap objective, scipy's bounded version spends several
times longer on its own bookkeeping than on the objective.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from wordlikeness.models.phonology.encoding import Floats

MEMORY = 5
MAX_STEPS = 50_000


def minimise(
    objective: Callable[[Floats], tuple[float, Floats]], start: Floats, tolerance: float
) -> Floats:
    """Descend until no element of the gradient exceeds `tolerance`, or rounding allows no step.

    `objective` gives its value and gradient, and should be scaled to a curvature near 1.
    """
    point = start
    value, gradient = objective(point)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
    for _ in range(MAX_STEPS):
        if np.abs(gradient).max() <= tolerance:
            return point
        step = -_times_inverse_hessian(gradient, history)
        if not history:
            step /= max(1.0, np.abs(step).max())
        for _ in range(40):
            new_value, new_gradient = objective(point + step)
            if new_value < value + 1e-4 * (gradient @ step):
                break
            step /= 2
        else:
            return point
        change = new_gradient - gradient
        if (curvature := float(step @ change)) > 0:
            history.append((step, change, curvature))
        point, value, gradient = point + step, new_value, new_gradient
    raise ArithmeticError(f"The weights did not converge in {MAX_STEPS:,} steps.")


def _times_inverse_hessian(vector: Floats, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    result = vector.copy()
    shares = []
    for step, change, curvature in reversed(history):
        shares.append(step @ result / curvature)
        result -= shares[-1] * change
    if history:
        _, change, curvature = history[-1]
        result *= curvature / (change @ change)
    for (step, change, curvature), share in zip(history, reversed(shares), strict=True):
        result += (share - change @ result / curvature) * step
    return result
