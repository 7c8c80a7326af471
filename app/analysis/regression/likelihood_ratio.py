"""Comparing two regressions: AIC, and a likelihood-ratio test if one contains the other.

Both are refitted by maximum likelihood, to the responses that both can use. Two models with default
random effects both get the larger's.
"""

import numpy as np
from scipy import special

from wordlikeness.analysis.phrases import describe_p
from wordlikeness.analysis.regression.fitter import Fitted, Fitter
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.random_effects import RandomTerm
from wordlikeness.analysis.regression.specification import (
    Candidate,
    CannotFit,
    Comparison,
    Specification,
)
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.models.base import Progress, no_progress
from wordlikeness.models.errors import UserError


def compare_fits(
    trials: Trials,
    first: Specification,
    second: Specification,
    progress: Progress = no_progress,
) -> Comparison:
    """Refit both by maximum likelihood, to the responses that both can use."""
    if first.method != second.method:
        raise UserError("Only regressions by the same method can be compared.")
    alone = [Model(trials, spec).rows for spec in (first, second)]
    models = [Model(trials, spec, alone[0] & alone[1]) for spec in (first, second)]
    notes = []
    if left_out := int((alone[0] ^ alone[1]).sum()):
        notes.append(f"Responses left out because only one model can use them: {left_out:,}.")
    try:
        if not np.array_equal(models[0].outcome.values, models[1].outcome.values):
            raise UserError("Only regressions with the same response can be compared.")
        fits = [f.fit(progress=progress, reml=False) for f in _make_fitters(models, notes)]
    except CannotFit as error:
        raise UserError(str(error)) from None
    small, large = sorted(fits, key=lambda fitted: _describe(fitted).parameters)
    candidates = (_describe(small), _describe(large))
    comparison = Comparison(responses=models[0].counts.responses, fits=candidates)
    df = candidates[1].parameters - candidates[0].parameters
    if not df or not _contains(large.fitter, small.fitter):
        notes.append(
            "Neither model is the other with terms added, so there is no likelihood-ratio test. "
            "The lower AIC is the better."
        )
        return comparison.model_copy(update={"notes": tuple(notes)})
    chi_squared = max(2 * (large.fit.log_likelihood - small.fit.log_likelihood), 0.0)
    p = float(special.chdtrc(df, chi_squared))
    notes.insert(0, f"Likelihood-ratio test: χ²({df}) = {chi_squared:.2f}, {describe_p(p)}.")
    if len(small.fit.theta) < len(large.fit.theta):
        notes.append("The models differ in their random terms, which makes p somewhat too large.")
    found = {"chi_squared": chi_squared, "df": df, "p": p, "notes": tuple(notes)}
    return comparison.model_copy(update=found)


def _make_fitters(models: list[Model], notes: list[str]) -> list[Fitter]:
    """Two offered models get the larger's random terms, or a slope could pass for an effect."""
    small, large = sorted(models, key=lambda model: len(model.fixed.columns))
    fitter = Fitter(large)
    is_within = set(small.formula.variables) <= set(large.formula.variables)
    if not (small.spec.is_offered and large.spec.is_offered and is_within):
        return [Fitter(small), fitter]
    notes.append("Both have all the random terms that the design offers for the larger.")
    return [Fitter(small, random_of=fitter), fitter]


def _describe(fitted: Fitted) -> Candidate:
    fit = fitted.fit
    count = len(fit.estimates) + len(fit.theta) + (fit.residual_sd is not None)
    return Candidate(
        formula=fitted.fitter.formula,
        parameters=count,
        log_likelihood=fit.log_likelihood,
        aic=2 * count - 2 * fit.log_likelihood,
        bic=count * np.log(len(fitted.model.fixed.x)) - 2 * fit.log_likelihood,
    )


def _contains(large: Fitter, small: Fitter) -> bool:
    inner, outer = small.model.fixed.basis, large.model.fixed.basis
    return np.allclose(((inner @ outer.T) ** 2).sum(axis=1), 1, rtol=0, atol=1e-9) and all(
        any(_spans(wide, narrow) for wide in large.terms) for narrow in small.terms
    )


def _spans(wide: RandomTerm, narrow: RandomTerm) -> bool:
    if sorted(wide.group.split(":")) != sorted(narrow.group.split(":")):
        return False
    outer, inner = wide.entries[0][1], narrow.entries[0][1]
    left_over = inner - outer @ np.linalg.lstsq(outer, inner)[0]
    return bool((np.linalg.norm(left_over, axis=0) <= 1e-7 * np.linalg.norm(inner, axis=0)).all())
