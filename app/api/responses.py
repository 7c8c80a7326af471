"""Reading a call's responses, and `wl.scores`."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypedDict, Unpack

import pandas as pd

from wordlikeness.analysis.scores import compute_scores
from wordlikeness.analysis.scores.shares import Tally
from wordlikeness.api.messages import say, with_notes
from wordlikeness.api.sources import (
    Source,
    as_dict,
    as_text,
    as_texts,
    check_choice,
    check_keywords,
    load,
)
from wordlikeness.design.attributes import find_attribute
from wordlikeness.design.definition import Item
from wordlikeness.readers.item_columns import describe_reading, guess_item_columns
from wordlikeness.readers.items import items_frame, items_table, read_items
from wordlikeness.readers.missing_codes import parse_missing_codes
from wordlikeness.readers.options import read_any_task
from wordlikeness.readers.responses import (
    HEADINGS,
    Reading,
    Responses,
    responses_table,
)
from wordlikeness.readers.tools.base import ResultsTable
from wordlikeness.readers.tools.detection import TOOLS

MissingCodes = float | Iterable[float] | str | None
Values = Mapping[str, object]  # for a column, one value or several


class ResponseOptions(TypedDict, total=False):
    """Each is the option of that name of `study import`. None asks for a guess."""

    tool: str | None
    sheet: str | int | None
    header_row: int | None
    participant: str | None
    item: str | None
    rating: str | None
    left: str | None
    right: str | None
    chosen: str | None
    left_answer: str | int | None
    only: Values | None
    all_rows: bool
    missing: MissingCodes
    scale_start: float | None


@with_notes
def scores(
    responses: Source,
    items: Source | None = None,
    *,
    by: str | None = None,
    **reading: Unpack[ResponseOptions],
) -> pd.DataFrame:
    """Score each item, with a 95% interval, as `study scores` does after `study import`.

    responses  `participant,item,rating`, `participant,left,right,chosen`, or another tool's file
    items      their attributes, if the responses lack them
    by         an attribute, such as onset, whose levels are scored in place of the items
    reading    `rating`, `only`, `missing` and the other options of `study import`

    For a study that is stored here, `study(slug).scores()` also knows its design and scale.

    >>> ratings = {"participant": [1, 1, 2, 2], "item": ["blick", "bnick"] * 2}
    >>> wl.scores(ratings | {"rating": [6, 2, 5, 1]})[["item", "n", "score"]]
        item  n  score
    0  blick  2    5.5
    1  bnick  2    1.5
    """
    read = read_given_responses(responses, items, **reading)
    frame = items_frame(read.items)
    by = by and (find_attribute(frame, by.lower()) or by)
    tally = Tally("chosen", read.options, read.options[0]) if read.options else None
    found = compute_scores(read.frame, frame, by=by, tally=tally)
    say(*found.notes)
    return found.table


def read_given_responses(
    responses: Source,
    items: Source | None,
    reader: Callable[[ResultsTable, list[Item], Reading], Responses] = read_any_task,
    to_store: bool = False,
    **options: Unpack[ResponseOptions],
) -> Responses:
    """It says how it read them. Only what is `to_store` keeps the people who are excluded."""
    check_keywords(options, ResponseOptions.__annotations__)
    check_choice("tool", options.get("tool"), list(TOOLS))
    reading = Reading(
        {role: str(column) for role in HEADINGS if (column := options.get(role))},
        only=values_by_column("only", options.get("only")),
        left_out=() if options.get("all_rows") else None,
        missing=missing_codes_of(options.get("missing")),
        scale_start=options.get("scale_start"),
        left_answer=as_text(options.get("left_answer")) or "",
        all_attempts=bool(options.get("all_rows")),
    )
    known = [] if items is None else _read_given_items(items)
    given = load(responses, "responses")
    layout = given.layout(options.get("sheet"), options.get("header_row"))
    table = responses_table(*given.file, layout, options.get("tool"))
    if table.layout.header is not None:
        say(table.description)
    read = reader(table, known, reading)
    say(read.source, *read.notes)
    return read if to_store else read.without_second_attempts()


def missing_codes_of(missing: MissingCodes) -> list[float] | None:
    return None if missing is None else parse_missing_codes(" ".join(as_texts(missing) or ["none"]))


def values_by_column(keyword: str, given: Values | None) -> dict[str, list[str]]:
    return {column: as_texts(values) for column, values in as_dict(keyword, given).items()}


def _read_given_items(items: Source) -> list[Item]:
    given = load(items, "items")
    table = items_table(*given.file, layout=given.layout())
    columns = guess_item_columns(table)
    say(*describe_reading(table, columns))
    return read_items(table, columns)
