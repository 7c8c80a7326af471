"""The one way in to the regressions, for the pages, the command and Python."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from wordlikeness.analysis.regression.defaults import default_method
from wordlikeness.analysis.regression.expressions import list_columns
from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.formula import is_whole_formula, parse_model
from wordlikeness.analysis.regression.likelihood_ratio import compare_fits
from wordlikeness.analysis.regression.optimiser import Progress, ignore_progress
from wordlikeness.analysis.regression.specification import Method, Result, Slope, Specification
from wordlikeness.analysis.regression.trials import ANSWER_COLUMNS, Trials
from wordlikeness.models.errors import UserError
from wordlikeness.readers.header import folded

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
    means: str | Sequence[str] | None = (),
    against: str | None = None,
    progress: Progress = ignore_progress,
) -> Result:
    """Fit a mixed-effects regression, from the predictors in `fixed` or from a whole `formula`.

    responses     `participant,item` or `participant,left,right`, the answer, and any more
    items         `item` and attributes; a model's predictions are one more column
    formula       in lme4's language; it is fitted as it stands
    participants  `participant` and background answers
    method        by default `paired` for pairs, `logistic` for two answers, and else `linear`
    response      with `fixed`: by default `rating`, or for `logistic` `correct` or else `chosen`
    random        with `fixed`: random intercepts; by default all that the design calls for
    slope         with `fixed`: for a group, the terms that get uncorrelated random slopes
    safeguards    with `random`: centre slopes, keep blank groups and test logits by t
    order         for a column, its levels from the lowest, compared by successive differences
    factor        columns to take as factors; with levels, the first is the baseline
    sum_coded     factors whose levels are each compared with the mean of all
    only          for a column, the values to keep
    means         estimated means to give, such as `a` or `a | b`; None for each term's
    against       a second model, written as the first is, to compare it with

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
    )
    rival = None if against is None else spec.model_copy(update=_as_model(against))
    named = _list_names(spec) | (_list_names(rival) if rival else set())
    if stray := [name for name in spec.levels | spec.factors | spec.sums if name not in named]:
        raise UserError(f"Levels are given for “{stray[0]}”, which is not in the formula.")
    if both := spec.levels.keys() & spec.sums.keys():
        raise UserError(f"Choose one coding for “{both.pop()}”.")
    columns = {*responses, *items, *(() if participants is None else participants)}
    wanted = {folded(name): name for name in (named | set(spec.subset)) - columns}
    spellings = {
        column: wanted[folded(column)]
        for column in columns - named - set(ANSWER_COLUMNS)
        if folded(column) in wanted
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
    groups = [*(spec.random or ()), *(slope.group for slope in spec.slopes)]
    groups += [name for bar in formula.bars for name in bar.group]
    return {*formula.columns, *groups, *list_columns(formula.response or "rating")}


def _as_levels(given: Values | str | Sequence[str]) -> dict[str, tuple[str, ...]]:
    if isinstance(given, Mapping):
        return {name: _as_texts(levels) for name, levels in given.items()}
    return dict.fromkeys(_as_texts(given), ())


def _as_texts(values: str | Iterable[object]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(map(str, values))
