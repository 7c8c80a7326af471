"""Two criteria with analytic gradients: REML or ML for `linear`, and Laplace for the rest.

A choice is a scale with two points, so every logit here is a cumulative one.
θ is left unbounded, since a column of Λ and its opposite give the same model.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, special

from wordlikeness.analysis.coding import Codes, Floats
from wordlikeness.analysis.regression.laplace import Laplace
from wordlikeness.analysis.regression.optimiser import minimise
from wordlikeness.analysis.regression.random_effects import Factor, Structure
from wordlikeness.analysis.regression.specification import CannotFit
from wordlikeness.models.base import Progress

START_FIRST, START_SLOPE = 0.6, 0.25  # θ of a group's first effect, and of its others
MAX_LOGIT_SD = 10.0
NO_RESIDUAL = (
    "The predictors and grouping factors account for every response exactly, which leaves no "
    "variation against which to test an effect."
)


@dataclass(frozen=True)
class Fit:
    """A scale's first threshold is 0, so that its place is minus the intercept."""

    estimates: Floats  # of the columns of X, and then any further thresholds
    covariance: Floats
    theta: Floats
    effects: Floats  # of the columns of Z
    log_likelihood: float
    find_df: Callable[[Floats], Floats]  # for each row of a matrix of contrasts of the estimates
    residual_sd: float | None = None


def fit_linear(
    x: Floats, response: Floats, structure: Structure, progress: Progress, reml: bool = True
) -> Fit:
    """Minimise ½[log|H| + log|X'V⁻¹X| + (n − p) log(r'V⁻¹r)], where V = I + ZΛΛ'Z'.

    ML leaves out the second term and p. Degrees of freedom are Satterthwaite's, 2v² / Var(v) for
    a contrast's variance v.
    """
    s, (n, p) = structure, x.shape
    free = n - p if reml else n
    basis, back = _standardise(x)
    ordinary = basis.T @ response / n
    rest = response - basis @ ordinary
    unit = float(np.sqrt(np.mean(rest**2)))
    if unit < 1e-7 * response.std():
        raise CannotFit("constant", NO_RESIDUAL)
    data = np.column_stack([basis, rest / unit])
    cells, z_z, z_data, squares = s.add_up(np.ones(n)), s.zt @ s.z, s.zt @ data, data.T @ data

    def solve(theta: Floats) -> tuple[Factor, Floats, Floats, Floats, Floats, float]:
        factor, loaded = Factor(s, theta, cells), s.load(theta, z_data, transposed=True)
        modes = factor.solve(loaded)
        reduced = squares - loaded.T @ modes  # [X y]' V⁻¹ [X y]
        unscaled = np.linalg.inv(reduced[:p, :p])
        residual = np.append(-unscaled @ reduced[:p, p], 1)  # r = [X y] @ residual
        rss = float(residual @ reduced @ residual)
        if rss < 1e-7 * n:
            raise CannotFit("constant", NO_RESIDUAL)
        return factor, modes, z_data - z_z @ s.load(theta, modes), unscaled, residual, rss

    def criterion(theta: Floats) -> tuple[float, Floats]:
        factor, modes, left, unscaled, residual, rss = solve(theta)
        value = factor.log_det + free * np.log(rss / n)
        gradient = factor.log_det_gradient(factor.invert()) / 2
        gradient -= free / rss * s.differentiate(left @ residual, modes @ residual)
        if reml:
            value -= np.linalg.slogdet(unscaled)[1]
            gradient -= s.differentiate(left[:, :p], modes[:, :p] @ unscaled)
        return value / 2, gradient

    start, units = _start_theta(s, n)
    theta, theta_covariance = minimise(criterion, start, np.diag(units), progress)
    factor, modes, left, unscaled, residual, rss = solve(theta)
    sigma = float(np.sqrt(rss / free) * unit)
    covariance = back @ unscaled @ back.T
    deviance = factor.log_det + free * (1 + np.log(2 * np.pi * sigma**2))
    if reml:
        deviance -= np.linalg.slogdet(covariance)[1]

    def find_df(contrasts: Floats) -> Floats:
        # σ² follows its own estimate as θ moves; given θ, Var(log σ²) = 2 / (n − p).
        slopes = _log_variance_slopes(s, modes[:, :p], left[:, :p], unscaled, contrasts @ back)
        slopes -= 2 * s.differentiate(left @ residual, modes @ residual) / rss
        return np.asarray(2 / (((slopes @ theta_covariance) * slopes).sum(axis=1) + 2 / free))

    estimates = back @ (ordinary - residual[:p] * unit)
    effects = s.load(theta, modes @ residual) * unit
    return Fit(estimates, covariance * sigma**2, theta, effects, -deviance / 2, find_df, sigma)


def fit_cumulative(x: Floats, category: Codes, structure: Structure, progress: Progress) -> Fit:
    """P(y ≤ k) = logistic(threshold k − Xβ − Zb). The covariance is from the whole Hessian.

    Degrees of freedom are half of Satterthwaite's, from the weighted linear model at the optimum.
    Half, because maximum likelihood underrates a variance among k groups by about 2/k. That widens
    the critical value by 1/k, about as much as t on k degrees of freedom does (1.2/k).
    """
    s, (n, p), (basis, back) = structure, x.shape, _standardise(x)
    laplace = Laplace(basis, category, s)
    start, units = _start_logit(laplace)
    best, covariance = minimise(laplace, start, units, progress)
    value = laplace(best)[0]
    theta, beta, gaps = np.split(best, [s.theta_count, s.theta_count + p])
    if np.abs(theta).max() > MAX_LOGIT_SD:
        raise CannotFit(
            "separation",
            "The grouping factors predict the answers almost perfectly (separation): nearly "
            "every participant or item always has the same outcome. The estimates have no bound.",
        )
    modes, left, information = laplace.weigh(theta, laplace.weights)
    unscaled, terms = np.asarray(np.linalg.inv(information), float), s.theta_count

    def find_df(contrasts: Floats) -> Floats:
        slopes = _log_variance_slopes(s, modes, left, unscaled, contrasts[:, :p] @ back)
        spread = ((slopes @ covariance[:terms, :terms]) * slopes).sum(axis=1)
        return np.asarray(np.maximum(1 / (spread + 1 / n), 1))

    jacobian = linalg.block_diag(back, np.tri(len(gaps)) * np.exp(gaps))
    return Fit(
        np.append(back @ beta, np.cumsum(np.exp(gaps))),
        jacobian @ covariance[terms:, terms:] @ jacobian.T,
        theta,
        s.load(theta, laplace.modes),
        -value,
        find_df,
    )


def _log_variance_slopes(
    structure: Structure, modes: Floats, left: Floats, unscaled: Floats, contrasts: Floats
) -> Floats:
    """∂ log c'(X'V⁻¹X)⁻¹c / ∂θ for each contrast c."""
    return np.array(
        [
            2 * structure.differentiate(left @ towards, modes @ towards) / (contrast @ towards)
            for contrast, towards in zip(contrasts, contrasts @ unscaled, strict=True)
        ]
    )


def _start_theta(structure: Structure, weight: float) -> tuple[Floats, Floats]:
    """Where θ starts, and its rough standard errors there, given the rows' total weight."""
    start, units = [], []
    for group in structure.groups:
        row, column = group.free
        size = np.where(row == 0, START_FIRST, START_SLOPE)
        noise = group.count / (weight * len(group.entries))
        start.append(size * (row == column))
        units.append((size + noise / size) / np.sqrt(2 * group.count))
    return np.concatenate(start), np.concatenate(units)


def _start_logit(laplace: Laplace) -> tuple[Floats, Floats]:
    """The same for all the parameters of a logit: θ, β and the logs of the thresholds' gaps."""
    counts, x = laplace.counts, laplace.x
    shares = np.cumsum(counts) / len(x)
    weight = float(
        counts / len(x) @ (shares * (1 - shares) + _below(shares) * (1 - _below(shares)))
    )
    theta, theta_units = _start_theta(laplace.structure, weight * len(x))
    thresholds = special.logit(shares[:-1])
    start = [theta, -thresholds[0] * x.mean(axis=0), np.log(np.diff(thresholds))]
    information = laplace.weigh(theta, np.full(len(x), weight))[2]
    units = linalg.block_diag(
        np.diag(theta_units),
        np.linalg.inv(np.linalg.cholesky(information)).T,
        np.diag(counts[1:-1] ** -0.5),
    )
    return np.concatenate(start), units


def _below(shares: Floats) -> Floats:
    return np.append(0, shares[:-1])


def _standardise(x: Floats) -> tuple[Floats, Floats]:
    """Orthogonal columns of unit size, x @ back, so that units do not matter."""
    basis, triangle = np.linalg.qr(x)
    return basis * np.sqrt(len(x)), np.linalg.inv(triangle) * np.sqrt(len(x))
