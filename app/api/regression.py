"""`wl.regress`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

import pandas as pd

from wordlikeness.analysis.regression.formula import parse
from wordlikeness.analysis.regression.regress import coefficient_table
from wordlikeness.analysis.regression.regress import regress as regress_frames
from wordlikeness.analysis.regression.specification import Method, Result
from wordlikeness.api.messages import progress_line, say, with_notes
from wordlikeness.api.responses import (
    MissingCodes,
    Values,
    read_given_responses,
    values_by_column,
)
from wordlikeness.api.sources import Source, as_texts, check_choice, load
from wordlikeness.models.errors import UserError
from wordlikeness.readers.header import folded
from wordlikeness.readers.items import items_frame
from wordlikeness.readers.table import read_table


@with_notes
def regress(
    responses: Source,
    items: Source | None = None,
    *,
    fixed: str,
    participants: Source | None = None,
    random: str | Sequence[str] | None = None,
    slope: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    order: Values | None = None,
    factor: Values | str | Sequence[str] = (),
    safeguards: bool = False,
    only: Values | None = None,
    method: Method | None = None,
    missing: MissingCodes = None,
) -> pd.DataFrame:
    """Fit a regression with crossed random effects: a row for each coefficient.

    responses     `participant,item,rating` or `participant,left,right,chosen`, and any more
    items         `item` and attributes, if the responses lack them
    fixed         the predictors, with + * : as in R
    participants  `participant` and background answers
    random        random intercepts; by default the intercepts and slopes that the design needs
    slope         for a group, the terms that get uncorrelated random slopes
    order         for a column, its levels from the lowest, compared by successive differences
    factor        columns to take as factors; with levels, the first is the baseline
    safeguards    with `random`: treat the terms as the default does
    only          for a column, the values to keep
    method        "linear", "ordinal", "paired" or "split"; by default linear or paired
    missing       the codes for no answer, such as [999], or [] for none; by default a guess

    The whole model, its random effects and each coefficient's reading are among the notes.

    >>> list(wl.regress(responses, items, fixed="sonority")["term"])
    ['(Intercept)', 'sonority']
    """
    check_choice("method", method, get_args(Method))
    read = read_given_responses(responses, items, missing=missing)
    people = read.participants
    if participants is not None:
        given = _read_participants(participants)
        people = given.merge(people, "outer", "participant", suffixes=("", " in the responses"))
    orders = values_by_column("order", order)
    factors = values_by_column(
        "factor", factor if isinstance(factor, Mapping) else dict.fromkeys(as_texts(factor))
    )
    undeclared = set(parse(fixed).variables) - orders.keys() - factors.keys()
    _note_categories([responses, items, participants], undeclared)
    with progress_line() as progress:
        result = regress_frames(
            read.frame,
            items_frame(read.items),
            fixed,
            participants=people,
            method=method,
            random=split_list(random) if isinstance(random, str) else random,
            slope=slope,
            safeguards=safeguards,
            order=orders,
            factor=factors,
            only=values_by_column("only", only),
            progress=progress,
        )
    if not result.coefficients:
        raise UserError(" ".join(result.notes))
    _describe(result)
    return coefficient_table(result)


def split_list(text: str) -> list[str]:
    return [part.strip(" `") for part in text.split(",") if part.strip()]


def _read_participants(source: Source) -> pd.DataFrame:
    given = load(source, "participants")
    table = read_table(*given.file, {"": ["participant"]}, given.layout())
    people = pd.DataFrame([row.cells for row in table.rows], columns=table.columns)
    return people.rename(columns={table.column("participant"): "participant"})


def _note_categories(sources: Iterable[object], predictors: Iterable[str]) -> None:
    """A frame gives the numbers that its file would, which is not what statsmodels does."""
    named = {folded(name): name for name in predictors}
    for frame in (source for source in sources if isinstance(source, pd.DataFrame)):
        for column in frame.select_dtypes("category"):
            if name := named.pop(folded(str(column)), None):
                say(
                    f"“{column}” is read by its values, not as a pandas category. To set its "
                    f'levels, give factor={{"{name}": [...]}} or order={{"{name}": [...]}}.'
                )


def _describe(result: Result) -> None:
    counts = result.counts
    say(
        f"Method: {result.specification.method}. Responses: {counts.responses:,}. "
        f"Participants: {counts.participants:,}. Items: {counts.items:,}.",
        result.formula,
        *result.legend,
        *(f"SD of {effect.term} by {effect.group}: {effect.sd:.4g}" for effect in result.random),
    )
    if result.residual_sd is not None:
        say(f"Residual SD: {result.residual_sd:.4g}")
    say(*(row.sentence for row in result.coefficients), *result.notes)
