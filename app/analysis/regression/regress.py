"""The one way in to the regressions, for the pages, the command and Python."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from wordlikeness.analysis.regression.defaults import default_method
from wordlikeness.analysis.regression.engine import Progress
from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.formula import parse
from wordlikeness.analysis.regression.specification import Method, Result, Slope, Specification
from wordlikeness.analysis.regression.trials import ANSWER_COLUMNS
from wordlikeness.models.errors import UserError
from wordlikeness.readers.header import folded

Values = Mapping[str, str | Iterable[object]]


def regress(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    fixed: str,
    *,
    participants: pd.DataFrame | None = None,
    method: Method | None = None,
    response: str = "",
    random: str | Sequence[str] | None = None,
    slope: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    safeguards: bool = False,
    order: Values | None = None,
    factor: Values | str | Sequence[str] = (),
    only: Values | None = None,
    progress: Progress = lambda share, doing: None,
) -> Result:
    """Fit a mixed-effects regression of ratings or choices on the predictors in `fixed`.

    responses     `participant,item,rating` or `participant,left,right,chosen`, and any more
    items         `item` and attributes; a model's predictions are one more column
    participants  `participant` and background answers
    method        by default `linear` for ratings, `paired` for pairs and `logistic` for the rest
    response      a column; by default `rating`, or for `logistic` `correct` or else `chosen`
    random        random intercepts; by default the intercepts and slopes that the design needs
    slope         for a group, the terms that get uncorrelated random slopes
    safeguards    with `random`: centre slopes, keep blank groups and test logits by t
    order         for a column, its levels from the lowest, compared by successive differences
    factor        columns to take as factors; with levels, the first is the baseline
    only          for a column, the values to keep

    Columns are found whatever their letter case. A mistake raises UserError. Data that cannot give
    estimates give a result without coefficients, whose first note says why.
    """
    slopes = slope.items() if isinstance(slope, Mapping) else slope
    factors = factor if isinstance(factor, Mapping) else dict.fromkeys(_as_texts(factor), ())
    spec = Specification(
        method=method or default_method(responses),
        fixed=fixed,
        response=response,
        random=None if random is None else _as_texts(random),
        slopes=tuple(Slope(group=group, term=term) for group, term in slopes),
        safeguards=safeguards,
        levels={name: _as_texts(levels) for name, levels in (order or {}).items()},
        factors={name: _as_texts(levels) for name, levels in factors.items()},
        subset={name: _as_texts(values) for name, values in (only or {}).items()},
    )
    predictors = parse(fixed).variables
    if stray := [
        name for name in spec.levels | spec.factors if name not in (*predictors, response)
    ]:
        raise UserError(f"Levels are given for “{stray[0]}”, which is not in the formula.")
    named = {*predictors, *(spec.random or ()), *spec.subset, *(s.group for s in spec.slopes)}
    columns = {*responses, *items, *(() if participants is None else participants)}
    wanted = {folded(name): name for name in named - columns}
    spellings = {
        column: wanted[folded(column)]
        for column in columns - named - set(ANSWER_COLUMNS)
        if folded(column) in wanted
    }
    return fit_regression(
        responses.rename(columns=spellings),
        items.rename(columns=spellings),
        spec,
        None if participants is None else participants.rename(columns=spellings),
        progress=progress,
    )


def as_keywords(spec: Specification) -> dict[str, Any]:
    """The arguments with which `regress` fits a stored specification."""
    return {
        "fixed": spec.fixed,
        "method": spec.method,
        "response": spec.response,
        "random": spec.random,
        "slope": [(slope.group, slope.term) for slope in spec.slopes],
        "safeguards": spec.safeguards,
        "order": spec.levels,
        "factor": spec.factors,
        "only": spec.subset,
    }


def coefficient_table(result: Result) -> pd.DataFrame:
    """A row for each coefficient. `df` is missing where the test is by z."""
    columns = ["term", "estimate", "se", "statistic", "p", "df", "low", "high"]
    table = pd.DataFrame([row.model_dump() for row in result.coefficients], columns=columns)
    return table.astype({"df": float})


def _as_texts(values: str | Iterable[object]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(map(str, values))
