"""The points of a fit's residual plots."""

import numpy as np
from scipy import special

from wordlikeness.analysis.coding import totals
from wordlikeness.analysis.intervals import NORMAL_QUANTILE
from wordlikeness.analysis.regression.fitter import Fitted
from wordlikeness.analysis.regression.specification import Residuals

MOST_POINTS, MOST_BINS, QUANTILES = 1000, 40, 200


def find_residuals(fitted: Fitted) -> Residuals:
    """Given the fitted random effects, as R's `fitted` and `residuals` are."""
    fit, x, values = fitted.fit, fitted.model.fixed.x, fitted.model.outcome.values
    predicted = x @ fit.estimates[: x.shape[1]] + fitted.fitter.structure.z @ fit.effects
    if fit.residual_sd:
        residuals = values - predicted
        shown = np.sort(np.random.default_rng(0).permutation(len(x))[:MOST_POINTS])
        # Evenly spaced on the normal scale, so that the tails are seen to their ends.
        expected = special.ndtri((np.arange(len(x)) + 0.5) / len(x))
        ranks = np.unique(
            np.searchsorted(expected, np.linspace(expected[0], expected[-1], QUANTILES))
        )
        found = np.sort(residuals)[ranks] / residuals.std()
        return Residuals(
            fitted=predicted[shown].tolist(),
            residuals=residuals[shown].tolist(),
            quantiles=np.column_stack([expected[ranks], found]).tolist(),
        )
    # A single logit's residual says nothing, so they are averaged in bins (Gelman & Hill 2007).
    above = special.expit(predicted[:, None] - np.append(0, fit.estimates[x.shape[1] :]))
    mean = above.sum(axis=1)
    variance = above @ (2 * np.arange(above.shape[1]) + 1) - mean**2
    count = min(MOST_BINS, int(np.sqrt(len(x))))
    bins = np.argsort(np.argsort(mean)) * count // len(x)
    sizes, first = totals(bins, count), float(fitted.model.spec.method == "ordinal")
    limits = NORMAL_QUANTILE * np.sqrt(totals(bins, count, variance)) / sizes
    return Residuals(
        fitted=(totals(bins, count, mean) / sizes + first).tolist(),
        residuals=(totals(bins, count, values - mean) / sizes).tolist(),
        limits=limits.tolist(),
    )
