"""Two criteria with analytic gradients: REML for `linear`, and Laplace for the rest.

A choice is a scale with two points, so `paired` and `split` are cumulative logits too.
θ is left unbounded, since both criteria are even in it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from wordlikeness.analysis.coding import Codes, Floats, totals
from wordlikeness.analysis.regression.random_effects import Factor, Structure
from wordlikeness.analysis.regression.specification import CannotFit

Criterion = Callable[[Floats], tuple[float, Floats]]
Progress = Callable[[float, str], None]

START = 0.6  # not 1: a first step of length 1 would land on θ = 0, which is always stationary
STEP = 1e-4
MAX_ITERATIONS = 300
MAX_LOGIT_SD = 10.0
FLAT = 1e-6
NOT_CONVERGED = (
    "The fit did not converge, so there are no estimates. Try fewer random slopes or predictors."
)
NO_RESIDUAL = (
    "The predictors and grouping factors account for every rating exactly, which leaves no "
    "variation against which to test an effect."
)


@dataclass(frozen=True)
class Fit:
    estimates: Floats  # the intercept or the thresholds, then the predictors
    covariance: Floats
    sd: Floats
    theta: Floats
    effects: list[Floats]
    log_likelihood: float
    df: Floats
    residual_sd: float | None = None


def fit_linear(x: Floats, ratings: Floats, structure: Structure, progress: Progress) -> Fit:
    """Minimise ½[log|H| + log|X'V⁻¹X| + (n − p) log(r'V⁻¹r)], where V = I + ZΛ²Z'.

    Degrees of freedom are Satterthwaite's, 2v² / Var(v) for a coefficient's variance v.
    """
    s, (n, p) = structure, (len(x), x.shape[1] + 1)
    basis, centre, back = _standardised(x)
    back = _with_intercept(centre, back)
    unit = float(ratings.std())
    data = np.column_stack([np.ones(n), basis, (ratings - ratings.mean()) / unit])
    cells, z_z, z_data, squares = s.products.T @ np.ones(n), s.zt @ s.z, s.zt @ data, data.T @ data

    def solved(theta: Floats) -> tuple[Factor, Floats, Floats, Floats, Floats, float]:
        factor = Factor(s, theta, cells)
        sd = factor.sd[:, None]
        modes = factor.solve(sd * z_data)
        reduced = squares - (sd * z_data).T @ modes  # [X y]' V⁻¹ [X y]
        unscaled = np.linalg.inv(reduced[:p, :p])
        residual = np.append(-unscaled @ reduced[:p, p], 1)  # r = [X y] @ residual
        rss = float(residual @ reduced @ residual)
        if rss < 1e-7 * n:
            raise CannotFit("constant", NO_RESIDUAL)
        return factor, modes, z_data - z_z @ (sd * modes), unscaled, residual, rss

    def criterion(theta: Floats) -> tuple[float, Floats]:
        factor, modes, left, unscaled, residual, rss = solved(theta)
        value = factor.log_det - np.linalg.slogdet(unscaled)[1] + (n - p) * np.log(rss)
        shares = ((modes[:, :p] @ unscaled) * left[:, :p]).sum(axis=1)
        shares += (n - p) / rss * (modes @ residual) * (left @ residual)
        return value / 2, factor.log_det_gradient(factor.inverse_cells()) / 2 - s.by_term(shares)

    theta, theta_covariance = _minimise(criterion, np.full(len(s.columns), START), progress)
    factor, modes, left, unscaled, residual, rss = solved(theta)
    variance = rss / (n - p)
    covariance = back @ unscaled @ back.T
    # ∂ log v / ∂θ, with σ² following its own estimate; given θ, Var(log σ²) = 2 / (n − p).
    towards = unscaled @ back.T
    shares = (modes[:, :p] @ towards) * (left[:, :p] @ towards) / covariance.diagonal()
    shares -= ((modes @ residual) * (left @ residual) / rss)[:, None]
    slopes = 2 * np.array([s.by_term(column) for column in shares.T])
    df = 2 / (((slopes @ theta_covariance) * slopes).sum(axis=1) + 2 / (n - p))
    estimates = -back @ residual[:p] * unit
    estimates[0] += ratings.mean()
    sigma = float(np.sqrt(variance) * unit)
    deviance = factor.log_det - np.linalg.slogdet(covariance)[1]
    deviance += (n - p) * (1 + np.log(2 * np.pi * sigma**2))
    return Fit(
        estimates,
        covariance * sigma**2,
        np.abs(theta) * sigma / s.scale,
        theta,
        _effects(s, factor.sd * (modes @ residual) * unit),
        float(-deviance / 2),
        df,
        sigma,
    )


def fit_cumulative(x: Floats, category: Codes, structure: Structure, progress: Progress) -> Fit:
    """P(y ≤ k) = logistic(threshold k − Xβ − Zb). The covariance is from the whole Hessian."""
    basis, centre, back = _standardised(x)
    laplace = _Laplace(basis, category, structure)
    terms, cuts = len(structure.columns), laplace.cuts
    thresholds = special.logit(np.cumsum(np.bincount(category))[:-1] / len(category))
    start = [[START] * terms, thresholds[:1], np.log(np.diff(thresholds)), np.zeros(x.shape[1])]
    best, covariance = _minimise(laplace, np.concatenate(start), progress)
    value = laplace(best)[0]
    theta, gaps, beta = np.split(best, [terms, terms + cuts])
    if np.abs(theta).max() > MAX_LOGIT_SD:
        raise CannotFit(
            "separation",
            "The grouping factors predict the answers almost perfectly (separation): nearly "
            "every participant or item always has the same outcome. The estimates have no bound.",
        )
    jacobian = np.zeros((len(best) - terms,) * 2)
    jacobian[:cuts, :cuts] = np.tri(cuts) * np.append(1, np.exp(gaps[1:]))
    jacobian[:cuts, cuts:] = centre @ back
    jacobian[cuts:, cuts:] = back
    return Fit(
        np.append(_thresholds(gaps) + centre @ back @ beta, back @ beta),
        jacobian @ covariance[terms:, terms:] @ jacobian.T,
        np.abs(theta) / structure.scale,
        theta,
        _effects(structure, theta[structure.term] * laplace.modes),
        -value,
        _logit_df(laplace, theta, covariance[:terms, :terms], centre, back),
    )


def _logit_df(
    laplace: "_Laplace", theta: Floats, theta_covariance: Floats, centre: Floats, back: Floats
) -> Floats:
    """Half of Satterthwaite's degrees of freedom, from the weighted linear model at the optimum.

    Half, because maximum likelihood underrates a variance among k groups by about 2/k. That widens
    the critical value by 1/k, about as much as t on k degrees of freedom does (1.2/k).
    """
    s, weights = laplace.structure, laplace.weights
    x = np.column_stack([np.ones(len(weights)), laplace.x])
    factor = Factor(s, theta, s.products.T @ weights)
    sd, z_x = factor.sd[:, None], s.zt @ (weights[:, None] * x)
    modes = factor.solve(sd * z_x)
    left = z_x - s.zt @ (weights[:, None] * (s.z @ (sd * modes)))
    contrasts = _with_intercept(centre, back).T
    towards = np.linalg.solve(x.T @ (weights[:, None] * x) - (sd * z_x).T @ modes, contrasts)
    shares = (modes @ towards) * (left @ towards) / (contrasts * towards).sum(axis=0)
    slopes = 2 * np.array([s.by_term(column) for column in shares.T])  # ∂ log v / ∂θ
    df = 1 / (((slopes @ theta_covariance) * slopes).sum(axis=1) + 1 / len(x))
    return np.asarray(np.maximum(np.append([df[0]] * laplace.cuts, df[1:]), 1))


class _Laplace:
    """−log p(y | û) + û'û/2 + log|H|/2 at the conditional modes û.

    With a and b the thresholds above and below an answer, less its linear predictor, and F the
    logistic function: p = F(a) − F(b) = F(a) F(−b) (1 − exp(b − a)).
    """

    def __init__(self, x: Floats, category: Codes, structure: Structure) -> None:
        self.x, self.category, self.structure = x, category, structure
        self.cuts = int(category.max())
        self.counts = np.bincount(category)
        self.modes = np.zeros(structure.size)
        self.weights = np.zeros(len(x))  # of the rows, at the last parameters tried

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        s = self.structure
        theta, gaps, beta = np.split(parameters, [len(s.columns), len(s.columns) + self.cuts])
        edges = np.concatenate([[-np.inf], _thresholds(gaps), [np.inf]])
        fixed = self.x @ beta
        value, above, below, factor = self._find_modes(
            theta, edges[self.category + 1] - fixed, edges[self.category] - fixed
        )
        widths = np.exp(gaps[1:])
        value += factor.log_det / 2 - float(self.counts[1:-1] @ np.log(-np.expm1(-widths)))

        inverse = factor.inverse_cells()
        leverage = factor.leverage(inverse)
        density_a, density_b = above * (1 - above), below * (1 - below)
        self.weights = density_a + density_b
        bend_a = leverage * density_a * (0.5 - above)
        bend_b = leverage * density_b * (0.5 - below)
        # The modes move with the parameters, and H with the modes.
        pull = factor.solve(-factor.sd * (s.zt @ (bend_a + bend_b)))
        moved = s.z @ (factor.sd * pull)
        by_a = above - 1 + bend_a + moved * density_a
        by_b = below + bend_b + moved * density_b
        by_predictor = -(by_a + by_b)
        by_theta = factor.log_det_gradient(inverse) / 2 + s.by_term(
            self.modes * (s.zt @ by_predictor) + pull * (s.zt @ (above + below - 1))
        )
        by_threshold = (
            totals(self.category, self.cuts + 1, by_a)[:-1]
            + totals(self.category, self.cuts + 1, by_b)[1:]
        )
        by_gap = np.cumsum(by_threshold[::-1])[::-1]
        by_gap[1:] = widths * (by_gap[1:] - self.counts[1:-1] / np.expm1(widths))
        return float(value), np.concatenate([by_theta, by_gap, self.x.T @ by_predictor])

    def _find_modes(
        self, theta: Floats, upper: Floats, lower: Floats
    ) -> tuple[float, Floats, Floats, Factor]:
        """Penalised Newton with step halving, from the last modes found."""
        s = self.structure
        sd = theta[s.term]

        def at(modes: Floats) -> tuple[float, Floats, Floats]:
            random = s.z @ (sd * modes)
            above, not_below = special.expit(upper - random), special.expit(random - lower)
            value = modes @ modes / 2 - np.log(np.maximum(above * not_below, 1e-300)).sum()
            return float(value), above, 1 - not_below

        value, above, below = at(self.modes)
        for _ in range(MAX_ITERATIONS):
            factor = Factor(s, theta, s.products.T @ (above * (1 - above) + below * (1 - below)))
            step = factor.solve(sd * (s.zt @ (above + below - 1)) - self.modes)
            if np.abs(step).max() < 1e-9:
                break
            while (trial := at(self.modes + step))[0] > value + 1e-11 * abs(value):
                step /= 2
            self.modes = self.modes + step
            value, above, below = trial
        return value, above, below, factor


def _thresholds(gaps: Floats) -> Floats:
    """From the first threshold and the logs of the gaps, which keeps them in order."""
    return np.cumsum(np.append(gaps[0], np.exp(gaps[1:])))


def _standardised(x: Floats) -> tuple[Floats, Floats, Floats]:
    """Uncorrelated columns of unit variance, (x − centre) @ back, so that units do not matter."""
    centre = x.mean(axis=0)
    basis, triangle = np.linalg.qr(x - centre)
    return basis * np.sqrt(len(x)), centre, np.linalg.inv(triangle) * np.sqrt(len(x))


def _with_intercept(centre: Floats, back: Floats) -> Floats:
    """`back` for coefficients that begin with the intercept."""
    return np.block([[np.ones((1, 1)), -(centre @ back)[None]], [np.zeros((len(back), 1)), back]])


def _effects(structure: Structure, effects: Floats) -> list[Floats]:
    return [effects[c] / scale for c, scale in zip(structure.columns, structure.scale, strict=True)]


def _minimise(criterion: Criterion, start: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """The minimum of a negative log likelihood, and the inverse of its Hessian there.

    The optimiser's word is not taken: the Hessian must show a minimum within 0.001 standard errors.
    """
    calls = 0

    def reported(parameters: Floats) -> tuple[float, Floats]:
        nonlocal calls
        calls += 1
        progress(calls / (calls + 40), "Fitting the regression")
        return criterion(parameters)

    options = {"maxiter": MAX_ITERATIONS, "ftol": 1e-14, "gtol": 1e-4, "maxcor": 30}
    for _ in range(4):
        best = optimize.minimize(reported, start, jac=True, method="L-BFGS-B", options=options).x
        gradient = reported(best)[1]
        steps = np.diag(STEP * np.maximum(np.abs(best), 0.1))
        hessian = np.array(
            [(reported(best + d)[1] - reported(best - d)[1]) / (2 * d.sum()) for d in steps]
        )
        if not np.isfinite(hessian).all():
            break
        curvatures, directions = np.linalg.eigh((hessian + hessian.T) / 2)
        if curvatures[0] < -1e-2:  # a saddle, as at θ = 0: leave it downhill
            start = best + 0.1 * directions[:, 0]
            continue
        curved = curvatures > FLAT
        covariance = directions[:, curved] / curvatures[curved] @ directions[:, curved].T
        if gradient @ covariance @ gradient < 1e-6:
            return best, covariance
        start = best - np.clip(covariance @ gradient, -1, 1)
    raise CannotFit("not_converged", NOT_CONVERGED)
