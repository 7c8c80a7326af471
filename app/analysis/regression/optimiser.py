"""Minimising a negative log likelihood, and checking that the minimum is one."""

from collections.abc import Callable

import numpy as np
from scipy import optimize

from wordlikeness.analysis.coding import Floats
from wordlikeness.analysis.regression.specification import CannotFit
from wordlikeness.models.base import Progress

Criterion = Callable[[Floats], tuple[float, Floats]]

MAX_ITERATIONS = 400
STEP = 1e-4  # this and the next two are in rough standard errors
CLOSE = 1e-4
FLAT = 1e-4
NOT_CONVERGED = (
    "The fit did not converge, so there are no estimates. Try fewer random slopes, || in place "
    "of | to drop their correlations, or fewer predictors."
)


def minimise(
    criterion: Criterion, start: Floats, units: Floats, progress: Progress
) -> tuple[Floats, Floats]:
    """The minimum, and the inverse of the Hessian there.

    Each column of `units` is a move of roughly one standard error, which saves most of the steps.
    The optimiser's word is not taken: the Hessian must show a minimum within 0.001 standard errors.
    """
    calls = 0

    def scaled(moves: Floats) -> tuple[float, Floats]:
        nonlocal calls
        calls += 1
        progress(calls / (calls + 30), "Fitting the regression")
        value, gradient = criterion(start + units @ moves)
        return value, gradient @ units

    options = {"maxiter": MAX_ITERATIONS, "ftol": 1e-15, "gtol": CLOSE, "maxcor": 40}
    moves = np.zeros(len(start))
    for _ in range(4):
        found = optimize.minimize(scaled, moves, jac=True, method="L-BFGS-B", options=options)
        moves, gradient = found.x, found.jac
        hessian = np.array([scaled(moves + d)[1] - gradient for d in STEP * np.eye(len(moves))])
        if not np.isfinite(hessian).all():
            break
        curvatures, directions = np.linalg.eigh((hessian + hessian.T) / (2 * STEP))
        if curvatures[0] < -1e-2:  # a saddle, as at θ = 0: leave it downhill
            moves = moves + directions[:, 0]
            continue
        slopes = gradient @ directions
        newton = slopes / np.maximum(curvatures, 100 * FLAT)
        if slopes @ newton < 1e-6:
            curved = units @ directions[:, curvatures > FLAT]
            return start + units @ moves, curved / curvatures[curvatures > FLAT] @ curved.T
        moves = moves - directions @ np.clip(newton, -1, 1)
    raise CannotFit("not_converged", NOT_CONVERGED)
