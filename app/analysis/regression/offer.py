"""The random terms of a model whose formula is not written whole, as terms of such a formula."""

from dataclasses import dataclass
from itertools import product
from math import prod

import numpy as np

from wordlikeness.analysis.regression.contrasts import Part
from wordlikeness.analysis.regression.design_rule import derive_groups, derive_slopes
from wordlikeness.analysis.regression.expressions import (
    BINDING,
    Call,
    Expression,
    call,
    list_columns,
)
from wordlikeness.analysis.regression.formula import Bar, Formula, Term, parse, write_term
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.specification import CannotFit, Specification
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.models.errors import UserError

MAX_RANDOM_EFFECTS = 80
TOO_MANY = (
    f"A regression can have {MAX_RANDOM_EFFECTS} random intercepts and slopes at most. Use fewer "
    "predictors or levels, or choose the random effects yourself."
)


@dataclass(frozen=True)
class RandomStructure:
    intercepts: list[str]
    slopes: list[tuple[str, Term]]  # each with its group


def derive_structure(model: Model) -> RandomStructure:
    """The random effects that the design calls for."""
    trials, rows, method = model.trials, model.rows, model.spec.method
    names = derive_groups(trials, model.predictors, rows, model.fixed.basis, method)
    slopes = [
        (name, term)
        for name in names
        for term in derive_slopes(
            trials, model.formula, model.predictors, trials.group(name, True), rows, method
        )
    ]
    return RandomStructure(names, slopes)


def suggest_structure(trials: Trials, spec: Specification) -> RandomStructure:
    """The same, as far as the answers so far show it."""
    try:
        return derive_structure(Model(trials, spec))
    except CannotFit:
        return RandomStructure(["participant", "item"], [])


def choose_structure(model: Model) -> RandomStructure:
    """The random effects that the specification has, or leaves to the design."""
    spec, slopes = model.spec, []
    if spec.formula:
        bars = [(bar.group[0], bar.effects) for bar in model.formula.bars]
        return RandomStructure(
            [group for group, _ in bars],
            [(group, term) for group, effects in bars for term in effects.terms],
        )
    for slope in spec.slopes:
        for term in parse(slope.term).terms:
            holders = [fixed for fixed in model.formula.terms if set(term) <= set(fixed)]
            if not holders or not (spec.is_safeguarded or len(holders[0]) == len(term)):
                raise UserError(
                    f"A random slope for “{write_term(term)}” needs it in the formula too."
                )
            slopes.append((slope.group, tuple(name for name in holders[0] if name in term)))
    start = derive_structure(model) if spec.random is None else RandomStructure([*spec.random], [])
    return RandomStructure(
        list(dict.fromkeys(start.intercepts)), list(dict.fromkeys(start.slopes + slopes))
    )


def make_bars(model: Model, structure: RandomStructure) -> list[Bar]:
    """Each slope is a term of its own, since lme4's `||` leaves a factor's slopes correlated."""
    bars = []
    for name in structure.intercepts:
        by_side = model.side is not None and model.group(name).unit != "item"
        bars.append(Bar(Formula(()), (name, str(model.side)) if by_side else (name,)))
    for name, term in structure.slopes:
        for parts in _list_slopes(model, name, term):
            slope = tuple(_centre(model, part.expression) for part in parts)
            label = ":".join(part.name for part in parts)
            bars.append(Bar(Formula((slope,), intercept=False), (name,), label))
            if len(bars) > MAX_RANDOM_EFFECTS:
                raise UserError(TOO_MANY)
    # A polynomial's columns have one expression, so they make one term.
    return list({(bar.effects, bar.group): bar for bar in bars}.values())


def list_omitted(model: Model) -> list[str]:
    """What the design calls for and the specification leaves out, in words."""
    if model.spec.is_offered:
        return []
    derived, chosen = derive_structure(model), choose_structure(model)
    slopes = {(group, frozenset(list_columns(*term))) for group, term in chosen.slopes}
    return [
        *(f"an intercept by {g}" for g in derived.intercepts if g not in chosen.intercepts),
        *(
            f"a slope of {write_term(term)} by {group}"
            for group, term in derived.slopes
            if (group, frozenset(list_columns(*term))) not in slopes
        ),
    ]


def _list_slopes(model: Model, group: str, term: Term) -> list[tuple[Part, ...]]:
    if model.spec.is_safeguarded:
        parts = [model.code(variable).parts for variable in reversed(term)]
        if prod(map(len, parts)) > MAX_RANDOM_EFFECTS:
            raise UserError(TOO_MANY)
        return [backwards[::-1] for backwards in product(*parts)]
    cancelled = (
        filter(model.cancels, model.all_columns) if model.group(group).unit == "item" else ()
    )
    return [column.parts for column in [*model.fixed.columns, *cancelled] if column.term == term]


def _centre(model: Model, expression: Expression) -> Expression:
    """A part of a predictor as a number, about its mean if the model is safeguarded.

    Uncorrelated slopes make groups most alike where the predictor is 0. If that is off to one side,
    the variation in slopes is underrated, and the standard error with it. The mean is rounded, so
    that the formula can give it exactly.
    """
    values = model.compute(expression)
    has_sign = isinstance(expression, Call) and expression.name in BINDING
    centre = 0.0
    if model.spec.is_safeguarded and values.ndim == 1:
        centre = round(float(values.mean()), 1 - int(np.floor(np.log10(values.std() or 1))))
    if not centre:
        return call("as.numeric", expression) if has_sign else expression
    whole = call("(", expression) if has_sign else expression
    return call("I", call("-" if centre > 0 else "+", whole, abs(centre)))
