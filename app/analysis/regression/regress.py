"""From the keywords of the command and of Python to a specification, and its fit."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from wordlikeness.analysis.regression.defaults import default_method
from wordlikeness.analysis.regression.expressions import list_columns
from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.formula import is_whole_formula, parse_model
from wordlikeness.analysis.regression.likelihood_ratio import compare_fits
from wordlikeness.analysis.regression.specification import Method, Result, Slope, Specification
from wordlikeness.analysis.regression.trials import ANSWER_COLUMNS, Trials
from wordlikeness.models.base import Progress, no_progress
from wordlikeness.models.errors import UserError
from wordlikeness.readers.header import fold_heading

Values = Mapping[str, str | Iterable[object]]


def regress(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    fixed: str | None = None,
    *,
    formula: str | None = None,
    participants: pd.DataFrame | None = None,
    method: Method | None = None,
    response: str = "",
    random: str | Sequence[str] | None = None,
    slope: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    safeguards: bool = False,
    order: Values | None = None,
    factor: Values | str | Sequence[str] = (),
    sum_coded: Values | str | Sequence[str] = (),
    only: Values | None = None,
    keep_codes: bool = False,
    means: str | Sequence[str] | None = (),
    against: str | None = None,
    progress: Progress = no_progress,
) -> Result:
    """Fit the regression that `wl.regress`'s keywords describe, to tidy frames.

    `response` and `keep_codes` are a Specification's. With None for `means`, each term has its own.
    Columns are found whatever their letter case. A mistake raises UserError. Data that cannot give
    estimates give a result without coefficients, whose first note says why.
    """
    slopes = list(slope.items() if isinstance(slope, Mapping) else slope)
    if (fixed is None) == (formula is None):
        raise UserError("Give either the predictors (fixed) or a whole formula.")
    if is_whole_formula(formula or fixed or "") and (random is not None or slopes or response):
        raise UserError("A whole formula names its own response and random effects.")
    if formula is not None:
        parse_model(formula)
    spec = Specification(
        method="linear",
        **_as_model(formula if fixed is None else fixed),
        response=response,
        random=None if random is None else _as_texts(random),
        slopes=tuple(Slope(group=group, term=term) for group, term in slopes),
        safeguards=safeguards,
        levels=_as_levels(order or {}),
        factors=_as_levels(factor),
        sums=_as_levels(sum_coded),
        subset=_as_levels(only or {}),
        keep_codes=keep_codes,
    )
    rival = None if against is None else spec.model_copy(update=_as_model(against))
    named = _list_names(spec) | (_list_names(rival) if rival else set())
    if stray := [name for name in spec.levels | spec.factors | spec.sums if name not in named]:
        raise UserError(f"Levels are given for “{stray[0]}”, which is not in the formula.")
    if both := spec.levels.keys() & spec.sums.keys():
        raise UserError(f"Choose one coding for “{both.pop()}”.")
    columns = {*responses, *items, *(() if participants is None else participants)}
    wanted = {fold_heading(name): name for name in (named | set(spec.subset)) - columns}
    spellings = {
        column: wanted[fold_heading(column)]
        for column in columns - named - set(ANSWER_COLUMNS)
        if fold_heading(column) in wanted
    }
    responses, items = responses.rename(columns=spellings), items.rename(columns=spellings)
    people = None if participants is None else participants.rename(columns=spellings)
    chosen = {"method": method or default_method(responses, spec.parse().response)}
    spec = spec.model_copy(update=chosen)
    requests = None if means is None else _as_texts(means)
    result = fit_regression(responses, items, spec, people, means=requests, progress=progress)
    if rival is None or not result.coefficients:
        return result
    trials = Trials(responses, items, people)
    comparison = compare_fits(trials, spec, rival.model_copy(update=chosen), progress)
    return result.model_copy(update={"comparison": comparison})


def _as_model(text: str | None) -> dict[str, Any]:
    is_whole = is_whole_formula(text or "")
    return {"formula": text if is_whole else "", "fixed": "" if is_whole else text}


def _list_names(spec: Specification) -> set[str]:
    formula = spec.parse()
    return {*formula.columns, *spec.groups, *list_columns(formula.response or "rating")}


def _as_levels(given: Values | str | Sequence[str]) -> dict[str, tuple[str, ...]]:
    if isinstance(given, Mapping):
        return {name: _as_texts(levels) for name, levels in given.items()}
    return dict.fromkeys(_as_texts(given), ())


def _as_texts(values: str | Iterable[object]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(map(str, values))
