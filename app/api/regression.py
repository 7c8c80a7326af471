"""`wl.regress`."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import get_args

import pandas as pd

from wordlikeness.analysis.regression.expressions import list_columns
from wordlikeness.analysis.regression.formula import Formula, is_whole_formula, parse, parse_model
from wordlikeness.analysis.regression.regress import regress as regress_frames
from wordlikeness.analysis.regression.specification import Method, Result
from wordlikeness.analysis.regression.tables import TABLES
from wordlikeness.api.messages import say, with_notes
from wordlikeness.api.progress import progress_line
from wordlikeness.api.responses import (
    MissingCodes,
    Values,
    missing_codes_of,
    read_given_responses,
    values_by_column,
)
from wordlikeness.api.sources import Source, as_texts, check_choice, load
from wordlikeness.models.errors import UserError
from wordlikeness.readers.any_response import read_with_response
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.items import items_frame
from wordlikeness.readers.table import read_table


@with_notes
def regress(
    responses: Source,
    items: Source | None = None,
    *,
    formula: str | None = None,
    fixed: str | None = None,
    participants: Source | None = None,
    random: str | Sequence[str] | None = None,
    slope: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    order: Values | None = None,
    factor: Values | str | Sequence[str] = (),
    sum_coded: Values | str | Sequence[str] = (),
    safeguards: bool = False,
    only: Values | None = None,
    method: Method | None = None,
    missing: MissingCodes = None,
    means: str | Sequence[str] = (),
    against: str | None = None,
    table: str | None = None,
) -> pd.DataFrame:
    """Fit a regression with crossed random effects: a row for each coefficient.

    responses     `participant,item,rating` or `participant,left,right,chosen`, and any more
    items         `item` and attributes, if the responses lack them
    formula       the whole model in lme4's language, which is fitted as it stands
    fixed         or else the predictors alone, with + * : as in R
    participants  `participant` and background answers
    random        random intercepts; by default the intercepts and slopes that the design needs
    slope         for a group, the terms that get uncorrelated random slopes
    order         for a column, its levels from the lowest, compared by successive differences
    factor        columns to take as factors; with levels, the first is the baseline
    sum_coded     factors whose levels are each compared with the mean of all
    safeguards    with `random`: treat the terms as the default does
    only          for a column, the values to keep
    method        "linear", "logistic", "ordinal", "paired" or "split"; by default the response's
    missing       the codes for no answer, such as [999], or [] for none; by default a guess
    means         the estimated means to give, such as "a" or "a | b"; by default each term's
    against       a second model to compare this one with, by likelihood ratio and AIC
    table         "coefficients", "terms", "random", "means", "pairs" or "comparison"

    The whole model, its random effects and each coefficient's reading are among the notes.

    >>> list(wl.regress(responses, items, fixed="sonority")["term"])
    ['(Intercept)', 'sonority']
    """
    check_choice("method", method, get_args(Method))
    table = table or ("comparison" if against else "means" if means else "coefficients")
    check_choice("table", table, list(TABLES))
    model = parse_model(formula) if formula else _parse_either(fixed or "1")
    reader = partial(
        read_with_response,
        names=list_columns(model.response) if model.response else [],
        predictors=model.columns,
        is_logistic=method == "logistic",
    )
    read = read_given_responses(responses, items, reader, missing=missing)
    orders = values_by_column("order", order)
    factors, sums = _read_factors("factor", factor), _read_factors("sum_coded", sum_coded)
    predictors = {*model.columns, *(_parse_either(against).columns if against else ())}
    for name, levels in _find_categories([responses, items, participants], predictors).items():
        coding = next((each for each in (orders, sums) if name in each), factors)
        coding[name] = coding.get(name) or levels
    people = read.participants
    if participants is not None:
        given = _read_participants(participants)
        people = given.merge(people, "outer", "participant", suffixes=("", " in the responses"))
    with progress_line() as progress:
        result = regress_frames(
            read.frame,
            items_frame(read.items),
            fixed,
            formula=formula,
            participants=people,
            method=method,
            random=split_list(random) if isinstance(random, str) else random,
            slope=slope,
            safeguards=safeguards,
            order=orders,
            factor=factors,
            sum_coded=sums,
            means=means or (None if table in ("means", "pairs") else ()),
            against=against,
            only=values_by_column("only", only),
            keep_codes=missing_codes_of(missing) == [],
            progress=progress,
        )
    if not result.coefficients:
        raise UserError(" ".join(result.notes))
    _describe(result)
    return TABLES[table](result)


def split_list(text: str) -> list[str]:
    return [part.strip(" `") for part in text.split(",") if part.strip()]


def _read_factors(keyword: str, given: Values | str | Sequence[str]) -> dict[str, list[str]]:
    named = given if isinstance(given, Mapping) else dict.fromkeys(as_texts(given))
    return values_by_column(keyword, named)


def _parse_either(text: str) -> Formula:
    return parse_model(text) if is_whole_formula(text) else parse(text)


def _read_participants(source: Source) -> pd.DataFrame:
    given = load(source, "participants")
    table = read_table(*given.file, {"": ["participant"]}, given.layout())
    people = pd.DataFrame([row.cells for row in table.rows], columns=table.columns)
    return people.rename(columns={table.column("participant"): "participant"})


def _find_categories(sources: Iterable[object], predictors: Iterable[str]) -> dict[str, list[str]]:
    """The levels of each predictor that is a pandas category, in its order."""
    named = {fold_heading(name): name for name in predictors}
    return {
        named[fold_heading(str(heading))]: as_texts(column.cat.categories)
        for frame in sources
        if isinstance(frame, pd.DataFrame)
        for heading, column in frame.select_dtypes("category").items()
        if fold_heading(str(heading)) in named
    }


def _describe(result: Result) -> None:
    counts = result.counts
    say(
        f"Method: {result.specification.method}. Responses: {counts.responses:,}. "
        f"Participants: {counts.participants:,}. Items: {counts.items:,}.",
        result.formula,
        *result.legend,
        *(f"SD of {effect.term} by {effect.group}: {effect.sd:.4g}" for effect in result.random),
    )
    for effect in result.random:
        for other, r in effect.correlations.items():
            say(f"Correlation of {effect.term} with {other} by {effect.group}: {r:.3f}")
    if result.residual_sd is not None:
        say(f"Residual SD: {result.residual_sd:.4g}")
    say(*(row.sentence for row in result.coefficients), *result.notes)
    if result.missing_codes:
        say("If those codes are true values, give the missing codes as none.")
    for means in result.means:
        say(f"Means of {means.name}: {', '.join(filter(None, [means.scale, means.where]))}.")
    if result.comparison:
        say(*result.comparison.notes)
