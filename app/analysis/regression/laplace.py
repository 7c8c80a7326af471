"""The Laplace approximation to the likelihood of a cumulative logit, with its gradient."""

import numpy as np

from wordlikeness.analysis.coding import Codes, Floats, totals
from wordlikeness.analysis.regression.random_effects import Factor, Structure

MAX_STEPS = 300
SETTLED = 1e-10


class Laplace:
    """−log p(y | û) + û'û/2 + log|H|/2 at the conditional modes û.

    The parameters are θ, β and the logs of the gaps between thresholds, which keeps them in order.
    With a and b the thresholds above and below an answer, less its linear predictor, and F the
    logistic function: p = F(a) − F(b) = F(a) F(−b) (1 − exp(b − a)).
    """

    def __init__(self, x: Floats, category: Codes, structure: Structure) -> None:
        self.x, self.category, self.structure = x, category, structure
        self.counts = np.bincount(category)
        self.modes = np.zeros(structure.size)
        self.weights = np.zeros(len(x))  # of the rows, at the last parameters tried
        self._factor: Factor | None = None

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        s, points = self.structure, len(self.counts)
        theta, beta, gaps = np.split(parameters, [s.theta_count, s.theta_count + self.x.shape[1]])
        widths = np.exp(gaps)
        edges = np.concatenate([[-np.inf, 0], np.cumsum(widths), [np.inf]])
        fixed = self.x @ beta
        value, above, below = self._find_modes(
            theta, edges[self.category + 1] - fixed, edges[self.category] - fixed
        )
        factor = self._factorise(theta, above, below)
        value += factor.log_det / 2 - float(self.counts[1:-1] @ np.log(-np.expm1(-widths)))

        inverse = factor.invert()
        leverage = factor.leverage(inverse)
        density_a, density_b = above * (1 - above), below * (1 - below)
        bend_a = leverage * density_a * (0.5 - above)
        bend_b = leverage * density_b * (0.5 - below)
        # The modes move with the parameters, and H with the modes.
        pull = factor.solve(-s.load(theta, s.zt @ (bend_a + bend_b), transposed=True))
        moved = s.z @ s.load(theta, pull)
        by_a = above - 1 + bend_a + moved * density_a
        by_b = below + bend_b + moved * density_b
        by_predictor = -(by_a + by_b)
        by_theta = (
            factor.log_det_gradient(inverse) / 2
            + s.differentiate(s.zt @ by_predictor, self.modes)
            + s.differentiate(s.zt @ (above + below - 1), pull)
        )
        by_threshold = (
            totals(self.category, points, by_a)[1:-1] + totals(self.category, points, by_b)[2:]
        )
        by_width = np.cumsum(by_threshold[::-1])[::-1] - self.counts[1:-1] / np.expm1(widths)
        return float(value), np.concatenate([by_theta, self.x.T @ by_predictor, widths * by_width])

    def weigh(self, theta: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """For the linear model with these weights: Λ'Z'V⁻¹X, Z'V⁻¹X and X'V⁻¹X."""
        s, weighted = self.structure, weights[:, None] * self.x
        self._factor = None
        self._factor = Factor(s, theta, s.add_up(weights))
        modes = self._factor.solve(s.load(theta, s.zt @ weighted, transposed=True))
        rest = weighted - weights[:, None] * (s.z @ s.load(theta, modes))
        return modes, s.zt @ rest, self.x.T @ rest

    def _factorise(self, theta: Floats, above: Floats, below: Floats) -> Factor:
        self.weights = above * (1 - above) + below * (1 - below)
        self._factor = None  # or two large matrices would be held at once
        self._factor = Factor(self.structure, theta, self.structure.add_up(self.weights))
        return self._factor

    def _find_modes(
        self, theta: Floats, upper: Floats, lower: Floats
    ) -> tuple[float, Floats, Floats]:
        """Penalised Newton with step halving, from the last modes found.

        Factorising H is the main cost, so the last factor serves as long as the steps shrink fast.
        """
        s = self.structure

        def at(modes: Floats) -> tuple[float, Floats, Floats]:
            random = s.z @ s.load(theta, modes)
            above = 1 / (1 + np.exp(random - upper))
            not_below = 1 / (1 + np.exp(lower - random))
            value = modes @ modes / 2 - np.log(np.maximum(above * not_below, 1e-300)).sum()
            return float(value), above, 1 - not_below

        value, above, below = at(self.modes)
        last = np.inf
        for _ in range(MAX_STEPS):
            downhill = s.load(theta, s.zt @ (above + below - 1), transposed=True) - self.modes
            step = self._factor.solve(downhill) if self._factor else None
            if step is None or np.abs(step).max() > last / 4:
                step = self._factorise(theta, above, below).solve(downhill)
            if not (last := np.abs(step).max()) > SETTLED:
                break
            while (trial := at(self.modes + step))[0] > value + 1e-11 * abs(value):
                step /= 2
            self.modes = self.modes + step
            value, above, below = trial
        return value, above, below
