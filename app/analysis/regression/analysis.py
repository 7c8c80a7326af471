"""From tidy responses and a specification to a result, in numbers and in words."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import special

from wordlikeness.analysis.coding import CONFIDENCE, UPPER_QUANTILE, Floats, Mask, is_constant
from wordlikeness.analysis.regression import checks, engine, matrices
from wordlikeness.analysis.regression.formula import parse
from wordlikeness.analysis.regression.matrices import INTERCEPT, Column
from wordlikeness.analysis.regression.random_effects import Structure
from wordlikeness.analysis.regression.specification import (
    CannotFit,
    Coefficient,
    Counts,
    RandomEffect,
    Result,
    Specification,
)
from wordlikeness.analysis.regression.trials import Trials, Variable
from wordlikeness.models.errors import UserError

MAX_SCALE_POINTS = 30
ZERO_THETA = 1e-3


def regress(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    specification: Specification,
    participants: pd.DataFrame | None = None,
    *,
    progress: engine.Progress = lambda share, doing: None,
) -> Result:
    """Fit one regression. Models' predictions are further columns of `items`.

    A mistake in the specification raises UserError. Data that cannot give estimates give a
    result without coefficients, whose first note says why.
    """
    spec, trials = specification, Trials(responses, items, participants)
    if trials.rated != (spec.method in ("linear", "ordinal")):
        advice = "ratings: use linear or ordinal" if trials.rated else "pairs: use paired or split"
        raise UserError(f"The {spec.method} method does not suit {advice}.")
    groups = [*spec.random, *(group for group, _ in matrices.slope_terms(spec))]
    if not groups:
        raise UserError("Name at least one grouping factor, such as participant.")
    if not len(trials.outcome):
        counts = Counts(incomplete=trials.unanswered)
        note = "There are no responses to analyse."
        return Result(specification=spec, status="no_data", counts=counts, notes=(note,))
    names = [*parse(spec.fixed).variables, *groups]
    variables = {name: trials.variable(name, spec.levels) for name in names}
    inside = trials.within(spec.subset)
    rows = inside & np.all([variable.known() for variable in variables.values()], axis=0)
    counts = Counts(
        responses=int(rows.sum()),
        participants=len(np.unique(trials.person[rows])),
        items=len(np.unique([side[rows] for side in trials.sides])),
        outside_subset=int((~inside).sum()),
        incomplete=int((inside & ~rows).sum()) + trials.unanswered,
    )
    notes = []
    if counts.incomplete:
        blank = [name for name, v in variables.items() if not v.known()[inside].all()]
        blank += ["an answer"] if trials.unanswered else []
        notes.append(f"Responses left out for lack of {' or '.join(blank)}: {counts.incomplete:,}.")
    try:
        return _fitted(spec, trials, variables, rows, counts, notes, progress)
    except np.linalg.LinAlgError:
        problem = CannotFit("not_converged", engine.NOT_CONVERGED)
    except CannotFit as error:
        problem = error
    reasons = tuple(dict.fromkeys([str(problem), *notes]))
    return Result(specification=spec, status=problem.status, counts=counts, notes=reasons)


def _fitted(
    spec: Specification,
    trials: Trials,
    variables: dict[str, Variable],
    rows: Mask,
    counts: Counts,
    notes: list[str],
    progress: engine.Progress,
) -> Result:
    outcome = _outcome(spec, trials, rows)
    columns = matrices.fixed_columns(parse(spec.fixed), variables, rows, spec)
    columns, x = matrices.estimable(columns, variables, spec.method, len(outcome), notes)
    terms = matrices.random_terms(spec, columns, variables, rows, notes)
    if counts.responses < len(columns) + len(terms) + 2:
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
    return Result(
        specification=spec,
        status="singular" if flat else "ok",
        counts=counts,
        notes=tuple(dict.fromkeys(notes)),
        coefficients=_coefficients(spec.method, fit, leading, columns),
        random=random,
        residual_sd=fit.residual_sd,
        log_likelihood=fit.log_likelihood,
    )


def _outcome(spec: Specification, trials: Trials, rows: Mask) -> Floats:
    outcome = trials.outcome[rows]
    if not len(outcome):
        subset = "; ".join(f"{name} is {' or '.join(kept)}" for name, kept in spec.subset.items())
        where = f" in the subset ({subset})" if subset else ""
        raise CannotFit("no_data", f"There are no complete responses{where}.")
    if is_constant(outcome):
        same = f"rating is {outcome[0]:g}" if trials.rated else "choice is of the same side"
        raise CannotFit("constant", f"Every {same}, so there is nothing to explain.")
    if spec.method != "split":
        return outcome
    checks.check_round_robin(*(side[rows] for side in trials.sides))
    return np.concatenate([outcome, 1 - outcome])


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


def _coefficients(
    method: str, fit: engine.Fit, leading: list[str], columns: list[Column]
) -> tuple[Coefficient, ...]:
    coefficients = []
    for place, name in enumerate([*leading, *(column.name for column in columns)]):
        estimate, se = fit.estimates[place], np.sqrt(fit.covariance[place, place])
        df = np.inf if fit.df is None else fit.df[place]
        p = 2 * special.stdtr(df, -abs(estimate / se))
        margin = special.stdtrit(df, UPPER_QUANTILE) * se
        low, high = estimate - margin, estimate + margin
        chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        interval = f"{CONFIDENCE:.0%} interval {low:.3g} to {high:.3g}"
        if place >= len(leading):
            column = columns[place - len(leading)]
            sentence = _effect(method, column, columns, estimate, p, f"{interval}, {chance}")
        else:
            sentence = f"{_baseline(method, name, bool(columns))} {estimate:.3g} ({interval})."
        baseline = "threshold" if method == "ordinal" else "intercept"
        coefficients.append(
            Coefficient.model_validate(
                {"term": name, "kind": "effect" if place >= len(leading) else baseline}
                | {"estimate": estimate, "se": se, "statistic": estimate / se, "p": p}
                | {"df": None if fit.df is None else df, "low": low, "high": high}
                | {"sentence": sentence}
            )
        )
    return tuple(coefficients)


def _baseline(method: str, name: str, predictors: bool) -> str:
    if method == "paired":
        return "Side bias: between equally good items, the log odds of choosing the left one are"
    start = "With the predictors at their baseline, the" if predictors else "The"
    if method == "ordinal":
        return f"{start} log odds of a rating of {name.split('|')[0]} or less are"
    return f"{start} {'mean rating is' if method == 'linear' else 'log odds of being chosen are'}"


def _effect(
    method: str, column: Column, columns: list[Column], estimate: float, p: float, evidence: str
) -> str:
    outcome = {"linear": "the rating", "ordinal": "the log odds of a higher rating"}.get(
        method, "the log odds of being chosen"
    )
    first, *others = column.phrases
    change = f"{'a rise' if estimate > 0 else 'a fall'} of {abs(estimate):.3g}"
    if others:
        together = " and ".join(column.phrases)
        claim = f"The combination of {together} goes with a further {change[2:]}"
    else:
        claim = f"Having {first} goes with {change}"
    partners = {n for c in columns if set(column.term) < set(c.term) for n in c.term}
    held = " and ".join(sorted(partners - set(column.term)))
    condition = f", with {held} at baseline" if held else ""
    verdict = "" if p < 1 - CONFIDENCE else " The data are also consistent with no effect."
    return f"{claim} in {outcome}{condition} ({evidence}).{verdict}"
