"""From tidy responses and a specification to a result, in numbers and in words."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import special

from wordlikeness.analysis.coding import CONFIDENCE, UPPER_QUANTILE, Floats
from wordlikeness.analysis.regression import checks, engine
from wordlikeness.analysis.regression.matrices import INTERCEPT, random_term
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.r_formula import write_formula, write_legend
from wordlikeness.analysis.regression.random_effects import Structure
from wordlikeness.analysis.regression.sentences import describe_baseline, describe_effect
from wordlikeness.analysis.regression.specification import (
    CannotFit,
    Coefficient,
    Counts,
    RandomEffect,
    Result,
    Specification,
)
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.models.errors import UserError

MAX_SCALE_POINTS = 30
ZERO_THETA = 1e-3


def fit_regression(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    specification: Specification,
    participants: pd.DataFrame | None = None,
    *,
    progress: engine.Progress = lambda share, doing: None,
) -> Result:
    """Fit a specification whose names are exactly those of the columns. See `regress`."""
    spec, trials = specification, Trials(responses, items, participants)
    if not trials.size:
        counts = Counts(incomplete=trials.unanswered)
        note = "There are no responses to analyse."
        return Result(specification=spec, status="no_data", counts=counts, notes=(note,))
    model = Model(trials, spec)
    try:
        return _fit(model, progress)
    except np.linalg.LinAlgError:
        problem = CannotFit("not_converged", engine.NOT_CONVERGED)
    except CannotFit as error:
        problem = error
    reasons = tuple(dict.fromkeys([str(problem), *model.notes]))
    return Result(specification=spec, status=problem.status, counts=model.counts, notes=reasons)


def _fit(model: Model, progress: engine.Progress) -> Result:
    spec, notes, outcome = model.spec, model.notes, model.outcome()
    columns, x = model.fixed
    terms = [random_term(group, slope, model.rows, spec.method) for group, slope in model.random]
    if model.counts.responses < len(columns) + len(terms) + 2:
        raise CannotFit("too_little_data", "There are too few responses for so many terms.")
    checks.check_groups(x, terms, notes)
    leading = [INTERCEPT]
    if spec.method == "linear":
        fit = engine.fit_linear(x, outcome, Structure(terms), progress)
    else:
        points, category = np.unique(outcome, return_inverse=True)
        if spec.method == "ordinal":
            leading = _threshold_names(points, notes)
        checks.check_separation(x, category, [column.name for column in columns])
        if spec.method == "split":  # trials between like items would hide that one kind always wins
            differing = [c for c in columns if np.ptp(c.sides[0] - c.sides[1])]
            leads = np.array([c.sides[0] - c.sides[1] for c in differing]).T
            checks.check_separation(leads, category[: len(leads)], [c.name for c in differing])
        with np.errstate(over="ignore"):  # the optimiser may try thresholds very far apart
            fit = engine.fit_cumulative(x, category, Structure(terms), progress)
        if spec.method != "ordinal":
            fit.estimates[0] *= -1  # the one threshold is the intercept's opposite
    if not (np.isfinite(fit.estimates).all() and (fit.covariance.diagonal() > 0).all()):
        raise CannotFit("not_converged", engine.NOT_CONVERGED)
    random = tuple(
        RandomEffect(
            group=term.group,
            term=term.name,
            sd=0 if zero else sd,
            at_zero=zero,
            effects=dict(
                zip(term.levels, (0 * effects if zero else effects).tolist(), strict=True)
            ),
        )
        for term, sd, zero, effects in zip(
            terms, fit.sd, (np.abs(fit.theta) < ZERO_THETA).tolist(), fit.effects, strict=True
        )
    )
    flat = [
        f"by {r.group}" if r.term == INTERCEPT else f"in the slope of {r.term} by {r.group}"
        for r in random
        if r.at_zero
    ]
    if flat:
        notes.append(
            f"The fit is singular: these data show no variation {' or '.join(flat)} beyond "
            "chance. The coefficients are those of the regression without it; report it as such."
        )
    if omitted := model.omitted_terms():
        notes.append(
            f"The design also calls for {', '.join(omitted)}. Without such terms, p-values can "
            "be far too small."
        )
    return Result(
        specification=spec,
        status="singular" if flat else "ok",
        counts=model.counts,
        formula=write_formula(model),
        legend=tuple(write_legend(model)),
        notes=tuple(dict.fromkeys(notes)),
        coefficients=_coefficients(model, fit, leading),
        random=random,
        residual_sd=fit.residual_sd,
        log_likelihood=fit.log_likelihood,
    )


def _threshold_names(points: Floats, notes: list[str]) -> list[str]:
    if len(points) > MAX_SCALE_POINTS:
        raise UserError(
            f"The ratings take {len(points):,} values, and the ordinal method is for scales of up "
            f"to {MAX_SCALE_POINTS} points. Use the linear method."
        )
    if (points == points.round()).all() and np.ptp(points) < MAX_SCALE_POINTS:
        unused = np.setdiff1d(np.arange(points[0], points[-1]), points)
        if unused.size:
            notes.append(
                f"Nobody gave the rating {' or '.join(f'{point:g}' for point in unused)}, so the "
                "thresholds are between the points that were used."
            )
    return [f"{low:g}|{high:g}" for low, high in pairwise(points)]


def _coefficients(model: Model, fit: engine.Fit, leading: list[str]) -> tuple[Coefficient, ...]:
    method, columns, coefficients = model.spec.method, model.fixed[0], []
    by_t = method == "linear" or model.spec.is_safeguarded
    for place, name in enumerate([*leading, *(column.name for column in columns)]):
        estimate, se = fit.estimates[place], np.sqrt(fit.covariance[place, place])
        df = fit.df[place] if by_t else np.inf
        p = 2 * special.stdtr(df, -abs(estimate / se))
        margin = special.stdtrit(df, UPPER_QUANTILE) * se
        low, high = estimate - margin, estimate + margin
        chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        interval = f"{CONFIDENCE:.0%} interval {low:.3g} to {high:.3g}"
        if place < len(leading):
            kind = "threshold" if method == "ordinal" else "intercept"
            sentence = describe_baseline(model, name, estimate, interval)
        else:
            kind, column = "effect", columns[place - len(leading)]
            sentence = describe_effect(model, column, estimate, f"{interval}, {chance}")
            if p >= 1 - CONFIDENCE:
                sentence += " The data are also consistent with no effect."
        coefficients.append(
            Coefficient.model_validate(
                {"term": name, "kind": kind, "sentence": sentence}
                | {"estimate": estimate, "se": se, "statistic": estimate / se, "p": p}
                | {"df": df if by_t else None, "low": low, "high": high}
            )
        )
    return tuple(coefficients)
