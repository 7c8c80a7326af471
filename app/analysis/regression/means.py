"""Estimated marginal means with Tukey's comparisons, as emmeans gives them."""

from dataclasses import dataclass, field
from itertools import combinations, product
from math import prod

import numpy as np

from wordlikeness.analysis.coding import Floats
from wordlikeness.analysis.regression.expressions import (
    Call,
    Expression,
    Text,
    list_columns,
    parse_expression,
    quote_name,
    walk,
    write,
)
from wordlikeness.analysis.regression.fitter import Fitted
from wordlikeness.analysis.regression.hypotheses import to_contrasts, weigh_columns
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.sentences import name_outcome, name_response
from wordlikeness.analysis.regression.specification import Difference, Mean, Means
from wordlikeness.analysis.regression.transforms import is_test
from wordlikeness.models.errors import UserError

MAX_MEANS, MAX_DIFFERENCES = 200, 500
MOST_TABLES_UNASKED, MOST_DIFFERENCES_UNASKED = 8, 66
POINTS_ON_A_LINE = 9


@dataclass(frozen=True)
class Point:
    """A level of a factor, or a value of a column of numbers."""

    label: str
    weights: dict[Expression, Floats] = field(default_factory=dict)
    numbers: dict[str, float] = field(default_factory=dict)


def estimate_means(fitted: Fitted, request: str, most: int = MAX_DIFFERENCES) -> Means:
    """The means for `a`, `a:b`, or `a | b`, which compares the levels of a within each of b.

    Other factors' levels are weighted equally, and other numbers are at their means.
    """
    model, (names, by) = fitted.model, _read_request(request)
    axes, by_axes = ([_list_points(model, n, own is by) for n in own] for own in (names, by))
    is_numeric = any(axis[0].numbers for axis in axes)
    size, groups = prod(map(len, axes)), prod(map(len, by_axes))
    if size * groups > MAX_MEANS or (not is_numeric and groups * size * (size - 1) / 2 > most):
        raise UserError(f"“{request}” has too many means to compare. Ask for fewer factors.")
    means, differences = [], []
    for outer in _cross(by_axes):
        cells = _cross(axes)
        rows = weigh_columns(model, [_weigh(model, [*cell, *outer]) for cell in cells])
        if model.spec.method == "paired":  # only differences in worth can be known
            rows -= rows.mean(axis=0)
        labels, within = [[p.label for p in cell] for cell in cells], [p.label for p in outer]
        contrasts, estimable = to_contrasts(fitted, rows)
        if model.spec.method == "ordinal":  # about the mean of the thresholds
            count = len(model.fixed.columns)
            contrasts[:, count:] = -1 / (contrasts.shape[1] - count + 1)
        known = np.flatnonzero(estimable & contrasts.any(axis=1))
        for place, mean in zip(known, fitted.test(contrasts[known]), strict=True):
            means.append(Mean(levels=(*labels[place], *within), **mean.model_dump()))
        if not is_numeric:
            differences += _compare(fitted, contrasts[known], [labels[k] for k in known], within)
    if not means:
        raise UserError(f"The means of “{request}” cannot be estimated from these responses.")
    return Means(
        name=request,
        columns=tuple(_label_column(model, name) for name in names),
        by=tuple(_label_column(model, name) for name in by),
        is_numeric=is_numeric,
        scale=_name_scale(model),
        where=_describe_others(model, [*names, *by]),
        means=tuple(means),
        differences=tuple(differences),
    )


def estimate_usual_means(fitted: Fitted) -> list[Means]:
    """For each factor and curve, and for each interaction within the levels of the rest of it."""
    model, requests = fitted.model, []
    for term in model.formula.terms:
        names = list_columns(*term)
        numbers = [name for name in names if _find_factor(model, name) is None]
        if len(names) > 3 or (numbers == list(term) and len(term) == 1):
            continue
        for first in numbers[:1] or (names if len(names) == 2 else names[:1]):
            rest = " + ".join(quote_name(name) for name in names if name != first)
            requests.append(f"{quote_name(first)} | {rest}" if rest else quote_name(first))
    tables = []
    for request in list(dict.fromkeys(requests))[:MOST_TABLES_UNASKED]:
        try:
            tables.append(estimate_means(fitted, request, MOST_DIFFERENCES_UNASKED))
        except UserError:
            continue
    return tables


def _read_request(request: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    match expression := parse_expression(request):
        case Call("|", (left, right)):
            names, by = list_columns(left), list_columns(right)
        case _:
            names, by = list_columns(expression), []
    if not names or set(names) & set(by):
        raise UserError("Ask for means as a, a:b or a | b, naming each predictor once.")
    return tuple(names), tuple(by)


def _find_factor(model: Model, name: str) -> Expression | None:
    factors = (v for v, predictor in model.predictors.items() if predictor.numbers is None)
    return next((variable for variable in factors if list_columns(variable) == [name]), None)


def _label_column(model: Model, name: str) -> str:
    """TRUE and FALSE are levels of a comparison, and not of its column."""
    factor = _find_factor(model, name)
    return write(factor) if factor is not None and is_test(factor) else name


def _follows_columns(model: Model, variable: Expression) -> bool:
    """Whether a variable is arithmetic on numbers, and so has a value for any of theirs."""
    looks_up = any(
        isinstance(part, Text) or (isinstance(part, Call) and part.name == "%in%")
        for part in walk(variable)
    )
    return model.predictors[variable].numbers is not None and not looks_up


def _list_points(model: Model, name: str, is_by: bool) -> list[Point]:
    if (factor := _find_factor(model, name)) is not None:
        levels = model.predictors[factor].factor(model.rows)[0]
        return [Point(a, {factor: w}) for a, w in zip(levels, np.eye(len(levels)), strict=True)]
    if name not in list_columns(*(v for v in model.predictors if _follows_columns(model, v))):
        raise UserError(f"“{name}” is not among the predictors, so it has no estimated means.")
    used = model.compute(name)
    values = np.unique(used)
    if is_by and len(values) > 3:
        values = np.unique(np.quantile(used, [0.1, 0.5, 0.9], method="nearest"))
    elif len(values) > POINTS_ON_A_LINE:
        values = np.linspace(values[0], values[-1], POINTS_ON_A_LINE)
    return [Point(f"{value:.6g}", numbers={name: value}) for value in values]


def _cross(axes: list[list[Point]]) -> list[tuple[Point, ...]]:
    """The first changes fastest, as in R."""
    return [backwards[::-1] for backwards in product(*reversed(axes))]


def _weigh(model: Model, points: list[Point]) -> dict[Expression, Floats]:
    weights = {v: w for point in points for v, w in point.weights.items()}
    numbers = {name: value for point in points for name, value in point.numbers.items()}
    for variable, predictor in model.predictors.items():
        if predictor.numbers is None:
            count = len(predictor.factor(model.rows)[0])
            weights.setdefault(variable, np.full(count, 1 / count))
            continue
        if _follows_columns(model, variable):
            at = {name: model.compute(name).mean() for name in list_columns(variable)}
            values = model.transforms.compute(variable, at | numbers)[-1]
        else:
            values = model.compute(variable).mean(axis=0)
        weights[variable] = np.append(1 - np.sum(values), values)
    return weights


def _compare(
    fitted: Fitted, contrasts: Floats, labels: list[list[str]], within: list[str]
) -> list[Difference]:
    pairs = [
        (a, b) for a, b in combinations(range(len(labels)), 2) if any(contrasts[a] != contrasts[b])
    ]
    if not pairs:
        return []
    from scipy import stats  # here, since it loads 23 MB that an export of stored fits does without

    tests = fitted.test(np.array([contrasts[a] - contrasts[b] for a, b in pairs]))
    differences = []
    for (a, b), test in zip(pairs, tests, strict=True):
        p = test.p
        if len(labels) > 2:
            spread = np.sqrt(2) * abs(test.statistic)
            tukey = stats.studentized_range.sf(spread, len(labels), test.df or np.inf)
            p = float(np.clip(tukey, p, p * len(pairs)))  # the integral is rough far in the tail
        name = f"{' '.join(labels[a])} - {' '.join(labels[b])}"
        differences.append(
            Difference(contrast=name, by=tuple(within), **test.model_dump() | {"p": p})
        )
    return differences


def _name_scale(model: Model) -> str:
    if model.spec.method == "ordinal":
        return f"{name_response(model)} on the latent logit scale"
    name = name_outcome(model).removeprefix("the ")
    return f"{name}, against the average" if model.spec.method == "paired" else name


def _describe_others(model: Model, shown: list[str]) -> str:
    others = [name for name in list_columns(*model.predictors) if name not in shown]
    return ", ".join(
        f"{name} at its mean" if _find_factor(model, name) is None else f"averaged over {name}"
        for name in others
    )
