"""Fitting a model to its response, or to many simulated ones, and testing contrasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordlikeness.analysis.coding import Floats
from wordlikeness.analysis.intervals import t_margin, t_test
from wordlikeness.analysis.regression import checks, engine, offer
from wordlikeness.analysis.regression.formula import Bar
from wordlikeness.analysis.regression.matrices import check_group_size
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.optimiser import NOT_CONVERGED
from wordlikeness.analysis.regression.r_formula import write_formula
from wordlikeness.analysis.regression.random_effects import RandomTerm, Structure
from wordlikeness.analysis.regression.specification import CannotFit, Estimate
from wordlikeness.models.base import Progress, no_progress
from wordlikeness.models.errors import UserError

MAX_VARIANCES = 150


class Fitter:
    """All of a fit that does not depend on the response. Make one, and `fit` it many times."""

    def __init__(self, model: Model, random_of: "Fitter | None" = None) -> None:
        """With `random_of`, the random terms are those of another model of the same rows."""
        self.model, fixed = model, model.fixed
        self.bars: list[Bar] = random_of.bars if random_of else list(_find_bars(model))
        self.terms: list[RandomTerm] = (
            random_of.terms if random_of else [model.make_random_term(bar) for bar in self.bars]
        )
        widths = [len(term.names) for term in self.terms]
        if sum(widths) > offer.MAX_RANDOM_EFFECTS:
            raise UserError(offer.TOO_MANY)
        if (count := sum(width * (width + 1) // 2 for width in widths)) > MAX_VARIANCES:
            raise UserError(
                f"The random terms have {count:,} variances and correlations, and at most "
                f"{MAX_VARIANCES} can be fitted. Use fewer slopes, or || in place of |."
            )
        for term in self.terms:
            check_group_size(term, model.spec.method, model.notes)
        if model.counts.responses <= len(fixed.columns) + count:
            raise CannotFit("too_little_data", "There are too few responses for so many terms.")
        checks.check_groups(fixed.basis, self.terms, model.notes)
        self.structure = Structure(self.terms)

    @property
    def formula(self) -> str:
        """The whole model, before any term without variance is dropped."""
        return write_formula(self.model, self.bars)

    def fit(
        self, values: Floats | None = None, progress: Progress = no_progress, reml: bool = True
    ) -> "Fitted":
        """Fit the model's response, or other `values` for its rows. Raises CannotFit.

        For `paired` a value is 1 where left is chosen; for `split`, those and then their opposites.
        """
        values = self.model.outcome.values if values is None else values
        if not np.ptp(values):
            raise CannotFit("constant", "Every answer is the same, so there is nothing to explain.")
        try:
            if self.model.spec.method == "linear":
                fit = engine.fit_linear(self.model.fixed.x, values, self.structure, progress, reml)
            else:
                fit = self._fit_logit(values, progress)
        except np.linalg.LinAlgError:
            raise CannotFit("not_converged", NOT_CONVERGED) from None
        if not (np.isfinite(fit.estimates).all() and (fit.covariance.diagonal() > 0).all()):
            raise CannotFit("not_converged", NOT_CONVERGED)
        return Fitted(self, fit)

    def _fit_logit(self, values: Floats, progress: Progress) -> engine.Fit:
        fixed, category = self.model.fixed, np.unique(values, return_inverse=True)[1]
        names = [column.name for column in fixed.columns]
        checks.check_separation(fixed.x, category, names)
        if self.model.spec.method == "split":
            # Trials between like items would hide that one kind always wins.
            left, right = np.split(fixed.x, 2)
            checks.check_separation(left - right, category[: len(left)], names)
        with np.errstate(over="ignore"):  # the optimiser may try thresholds very far apart
            return engine.fit_cumulative(fixed.x, category, self.structure, progress)


@dataclass(frozen=True)
class Fitted:
    fitter: Fitter
    fit: engine.Fit

    @property
    def model(self) -> Model:
        return self.fitter.model

    @property
    def is_by_t(self) -> bool:
        return self.model.spec.method == "linear" or self.model.spec.is_safeguarded

    def test(self, contrasts: Floats) -> list[Estimate]:
        """Each row's weighted sum of the estimates, tested against 0."""
        if not len(contrasts):
            return []
        estimates = contrasts @ self.fit.estimates
        errors = np.sqrt(((contrasts @ self.fit.covariance) * contrasts).sum(axis=1))
        dfs = self.fit.find_df(contrasts) if self.is_by_t else np.full(len(errors), np.inf)
        figures = (estimates, errors, dfs, t_margin(errors, dfs), t_test(estimates, errors, dfs))
        return [
            Estimate(
                estimate=estimate,
                se=se,
                statistic=estimate / se,
                p=p,
                df=df if self.is_by_t else None,
                low=estimate - margin,
                high=estimate + margin,
            )
            for estimate, se, df, margin, p in zip(*figures, strict=True)
        ]

    def test_coefficients(self) -> list[Estimate]:
        """In R's order: the intercept or the thresholds, and then the predictors' columns."""
        rows, count = np.eye(len(self.fit.estimates)), len(self.model.fixed.columns)
        if self.model.spec.method == "ordinal":
            rows = np.vstack([-rows[0], rows[count:] - rows[0], rows[1:count]])
        return self.test(rows)

    def name_thresholds(self) -> list[str]:
        points = self.model.outcome.points if self.model.spec.method == "ordinal" else ()
        return [f"{low}|{high}" for low, high in pairwise(points)]


def _find_bars(model: Model) -> Sequence[Bar]:
    if not model.spec.formula:
        if bars := offer.make_bars(model, offer.choose_structure(model)):
            return bars
        raise UserError("Name at least one grouping factor, such as participant.")
    if model.formula.bars:
        return model.formula.bars
    offered = Model(model.trials, model.spec.model_copy(update={"safeguards": True}))
    suggestion = write_formula(offered, offer.make_bars(offered, offer.derive_structure(offered)))
    raise UserError(f"The formula has no random terms. The design calls for: {suggestion}")
