"""Simulated answers: an effect, variation among people and items, noise, and the task's scale.

The effect is on the impression behind a rating, which is then rounded and cut to the scale, so less
of it shows near an end. A background question gets each accepted answer equally often, or normally
distributed numbers.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import linalg, special

from wordlikeness.analysis.coding import Floats
from wordlikeness.analysis.regression.expressions import Expression
from wordlikeness.analysis.regression.fitter import Fitter
from wordlikeness.analysis.regression.formula import Term
from wordlikeness.analysis.regression.matrices import Column, combine_sides, make_random_term
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.offer import derive_structure
from wordlikeness.analysis.regression.random_effects import RandomTerm
from wordlikeness.analysis.regression.variation import find_variation
from wordlikeness.analysis.rehearsal.assumptions import Variation
from wordlikeness.design.tasks import Task


@dataclass(frozen=True)
class Source:
    """Random effects whose SD is the field `name` of a `Variation`."""

    name: str
    term: RandomTerm


class Simulator:
    """Makes answers to a model's rows, in which `term` has an effect and no other term has."""

    def __init__(self, model: Model, term: Term, task: Task, variation: Variation) -> None:
        self.task, self.variation, self.sources = task, variation, list_sources(model)
        self.method = model.spec.method
        self.contrast = combine_sides(_make_columns(model, term, trend=True)[0], self.method)

    def draw(self, effect: float, seed: int, run: int) -> Floats:
        """One study's answers. A run has the same items and first people at every size."""
        impression = effect * self.contrast
        for number, source in enumerate(self.sources, 1):
            term, rng = source.term, np.random.default_rng([seed, run, number])
            shape = (len(term.levels), len(term.names))
            effects = rng.normal(0, getattr(self.variation, source.name), shape)
            for levels, values in term.entries:
                impression += (effects[levels] * values).sum(axis=1)
        rng, baseline = np.random.default_rng([seed, run, 0]), self.variation.baseline
        if self.task.measure != "rating":
            impression += rng.logistic(special.logit(baseline), size=len(impression))
            return np.asarray(impression > 0, dtype=float)
        assert baseline is not None and self.variation.residual_sd is not None
        ratings: Floats = baseline + self.variation.residual_sd * rng.normal(impression)
        return ratings.round().clip(*self.task.bounds) if self.task.bounds else ratings


def list_sources(model: Model) -> list[Source]:
    """An intercept for each sampled unit, and a slope for whatever varies within it."""
    structure, sources = derive_structure(model), []
    for name, term in [*((name, ()) for name in structure.intercepts), *structure.slopes]:
        if spread := _name_spread(model, name, is_slope=bool(term)):
            columns = _make_columns(model, term, trend=False)
            made = make_random_term(model.group(name), columns, model.rows, model.spec.method)
            sources.append(Source(spread, made))
    return sources


def measure_variation(fitter: Fitter) -> Variation:
    """The variation in a pilot's own answers. Raises CannotFit.

    Each SD is the one at which simulated effects of its kind add as much variance to an answer
    as the fitted ones do. So it does not depend on how the predictors are coded.
    """
    model, fitted = fitter.model, fitter.fit()
    unit, found = fitted.fit.residual_sd or 1, dict[str, float]()
    for term, variation in zip(fitter.terms, find_variation(fitted), strict=True):
        name = _name_spread(model, term.group, is_slope=not variation.bar.effects.intercept)
        sds = np.array([effect.sd for effect in variation.effects]) / unit
        found[name] = found.get(name, 0) + _find_variance(term, sds)
    possible = dict[str, float]()
    for source in list_sources(model):
        possible[source.name] = possible.get(source.name, 0) + _find_variance(source.term, 1)
    spreads = {name: np.sqrt(found.get(name, 0) / most) for name, most in possible.items() if most}
    baseline = 0.5 if model.spec.method == "paired" else model.outcome.values.mean()
    others = {"baseline": baseline, "residual_sd": fitted.fit.residual_sd}
    rounded = {name: float(f"{x:.3g}") for name, x in (spreads | others).items() if x is not None}
    return Variation().model_copy(update=rounded)


def _find_variance(term: RandomTerm, sds: Floats | float) -> float:
    return float(sum(((values * sds) ** 2).sum(axis=1).mean() for _, values in term.entries))


def _name_spread(model: Model, group: str, is_slope: bool) -> str:
    """Empty for a cluster of people, such as a list: they are drawn one by one."""
    if group == "participant":
        return "slope_sd" if is_slope else "participant_sd"
    if model.group(group).unit != "item":
        return ""
    if is_slope:
        return "item_slope_sd"
    return "item_sd" if group == "item" else "cluster_sd"


def _make_columns(model: Model, term: Term, trend: bool) -> list[Column]:
    """Every product of the term's predictors, on the scale of `_code`."""
    sides, count = len(model.trials.sides), model.counts.responses
    product = reduce(
        lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1),
        (_code(model, predictor, trend) for predictor in term),
        np.ones((sides * count, 1)),
    )
    return [Column(term, (), np.split(values, sides)) for values in product.T]


def _code(model: Model, predictor: Expression, trend: bool) -> Floats:
    """A row for each side of each trial, on which a coefficient of 1 is an effect of 1.

    A number goes by its SD, unless it has just two values. Levels go as a `trend`, in even steps
    from -½ to ½; or else as contrasts that put any two levels 1 apart.
    """
    variable = model.variable(predictor)
    if variable.numbers is None:
        codes = np.concatenate(variable.factor(model.rows)[1])
    else:
        values = variable.numbers[variable.places(model.rows)]
        codes = np.unique(values, return_inverse=True)[1]
        if codes.max() > 1:
            return np.asarray((values[:, None] - values.mean()) / values.std())
    size = codes.max() + 1
    table = np.linspace(-0.5, 0.5, size)[:, None] if trend else linalg.helmert(size).T / np.sqrt(2)
    return np.asarray(table[codes])
