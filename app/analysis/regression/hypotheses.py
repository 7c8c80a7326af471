"""A test for each whole term, and the weights that turn a question into a contrast.

A test is F, or Wald's χ² where logits are tested by z. In `a/b`, `a` is tested over all the levels
of `b`, where lmerTest takes the first.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

import numpy as np
from scipy import special

from wordlikeness.analysis.coding import Floats, Mask
from wordlikeness.analysis.intervals import ALPHA
from wordlikeness.analysis.phrases import describe_p
from wordlikeness.analysis.regression.expressions import Expression, list_columns
from wordlikeness.analysis.regression.fitter import Fitted
from wordlikeness.analysis.regression.formula import Term, write_term
from wordlikeness.analysis.regression.matrices import combine_sides
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.specification import TermTest

Weights = Mapping[Expression, Floats]  # for each predictor, over its levels: see `Part.values`


def weigh_columns(model: Model, settings: Sequence[Weights]) -> Floats:
    """For each setting, the weighted sum of the rows that the model matrix would have."""
    rows = np.empty((len(settings), len(model.all_columns)))
    for place, column in enumerate(model.all_columns):
        parts = dict(zip(column.term, column.parts, strict=True))
        rows[:, place] = [
            prod(w @ parts[v].values if v in parts else w.sum() for v, w in weights.items())
            for weights in settings
        ]
    return rows


def to_contrasts(fitted: Fitted, rows: Floats) -> tuple[Floats, Mask]:
    """Rows over all the formula's columns as contrasts of the estimates, and which can be told."""
    model, fixed = fitted.model, fitted.model.fixed
    has_estimate = np.array([column in fixed.columns for column in model.all_columns])
    kept, estimable = rows[:, has_estimate], np.ones(len(rows), dtype=bool)
    if not has_estimate.all():
        lacking = [c for c in model.all_columns if c not in fixed.columns]
        values = np.column_stack([combine_sides(c, model.spec.method) for c in lacking])
        aliases = np.linalg.solve(fixed.basis @ fixed.x, fixed.basis @ values)
        estimable &= np.isclose(kept @ aliases, rows[:, ~has_estimate], atol=1e-7).all(axis=1)
    thresholds = np.zeros((len(rows), len(fitted.fit.estimates) - len(fixed.columns)))
    return np.hstack([kept, thresholds]), estimable


def run_term_tests(fitted: Fitted) -> list[TermTest]:
    """Type III tests, as lmerTest's: the same whatever the coding of the factors.

    A term that empty cells leave without a meaning has none.
    """
    tests = []
    for term in fitted.model.formula.terms:
        contrasts = _find_hypothesis(fitted, term)
        if len(contrasts):
            tests.append(_test_jointly(fitted, term, contrasts))
    return tests


def judge_beyond_control(model: Model, tests: Sequence[TermTest]) -> list[str]:
    """Whether each term matters once the specification's control is in the model."""
    control = model.spec.control
    others = {write_term(t) for t in model.formula.terms if control not in list_columns(*t)}
    verdicts = []
    for test in (test for test in tests if control and test.term in others):
        figures = f", {test.where} ({test.report})." if test.where else f" ({test.report})."
        if test.p < ALPHA:
            verdict = f"Yes: {test.term} still matters with {control} controlled for{figures}"
        else:
            verdict = f"Not shown: with {control} controlled for, {test.term} has no reliable "
            verdict += f"effect{figures} It may still have a small one."
        verdicts.append(verdict)
    return verdicts


def _find_hypothesis(fitted: Fitted, term: Term) -> Floats:
    """Differences along the term's variables, over the mean of other factors and 0 of numbers."""
    model = fitted.model
    own = [place for place, column in enumerate(model.fixed.columns) if column.term == term]
    plain = np.eye(len(fitted.fit.estimates))[own]
    if not own:
        return plain
    if len(model.formula.terms) == 1:  # lmerTest's basis here, on which the df slightly depends
        triangle = (model.fixed.basis @ model.fixed.x)[own]
        plain[:, : triangle.shape[1]] = triangle / triangle[:, own].diagonal()[:, None]
        return plain
    choices = []
    parts = dict(zip(term, model.fixed.columns[own[0]].parts, strict=True))
    for variable, predictor in model.predictors.items():
        levels = np.eye(len(model.code(variable).parts[0].values))
        if variable in parts:
            choices.append(levels[1:] - levels[0] if parts[variable].is_change else levels)
        else:
            choices.append(
                levels.mean(0, keepdims=True) if predictor.numbers is None else levels[:1]
            )
    settings = [dict(zip(model.predictors, w, strict=True)) for w in product(*choices)]
    rows = weigh_columns(model, settings)
    rows[:, [not set(term) <= set(column.term) for column in model.all_columns]] = 0
    contrasts, estimable = to_contrasts(fitted, rows)
    if estimable.all():
        return contrasts
    return plain[:0] if _find_partners(model, term) else plain


def _find_partners(model: Model, term: Term) -> list[Expression]:
    wider = (other for other in model.formula.terms if set(term) < set(other))
    return list(dict.fromkeys(v for other in wider for v in other if v not in term))


def _test_jointly(fitted: Fitted, term: Term, contrasts: Floats) -> TermTest:
    """The denominator's degrees of freedom are Fai and Cornelius's."""
    directions = np.linalg.eigh(contrasts @ fitted.fit.covariance @ contrasts.T)[1]
    parts, count = fitted.test(directions.T @ contrasts), len(contrasts)
    statistic, df_error = sum(part.statistic**2 for part in parts), None
    if fitted.is_by_t:
        dfs, statistic = np.array([part.df for part in parts], dtype=float), statistic / count
        df_error = float(dfs[0] if count == 1 else 2)
        if dfs.min() > 2:
            mean = (dfs / (dfs - 2)).sum()
            df_error = float(2 * mean / (mean - count))
        p, name = special.fdtrc(count, df_error, statistic), f"F({count}, {df_error:.1f})"
    else:
        p, name = special.chdtrc(count, statistic), f"χ²({count})"
    partners = [fitted.model.predictors[v] for v in _find_partners(fitted.model, term)]
    where = [
        f"averaged over {v.name}" if v.numbers is None else f"where {v.name} is 0" for v in partners
    ]
    return TermTest(
        term=write_term(term),
        statistic=statistic,
        df=count,
        df_error=df_error,
        p=p,
        where=" and ".join(where),
        report=f"{name} = {statistic:.2f}, {describe_p(p)}",
    )
