"""`wl.conditions`, `wl.plot_conditions` and `wl.save_table`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import pandas as pd

from wordlikeness.analysis.conditions import Conditions, compare_conditions
from wordlikeness.analysis.outcomes import choose_outcome, list_outcomes
from wordlikeness.analysis.plots import conditions as plots
from wordlikeness.analysis.table_files import write_table
from wordlikeness.api.figures import Figure
from wordlikeness.api.messages import say, with_notes
from wordlikeness.api.responses import ResponseOptions, read_given_responses
from wordlikeness.api.sources import Source, as_texts
from wordlikeness.api.studies import Study, say_if_simulated
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import items_frame
from wordlikeness.results.conditions import conditions_of
from wordlikeness.results.judgements import judgements_of


@with_notes
def conditions(
    responses: Source | Study,
    items: Source | None = None,
    *,
    by: str | Sequence[str],
    outcome: str | None = None,
    block: str | None = None,
    **reading: Unpack[ResponseOptions],
) -> pd.DataFrame:
    """The mean of each condition, with a 95% interval that lets participants and items vary.

    responses  a stored study, from `study`, or responses as `scores` takes them
    by         one to three attributes, groups or background answers
    outcome    by default the task's own; or "milliseconds", "correct", "chosen=KEY", "typed=FORM"
    block      of a stored study that has several

    A sentence for a paper is among the notes.

    >>> wl.conditions(wl.study("trial"), by="attestedness")["items"].tolist()
    [36, 24, 36]
    """
    found, simulated = _compare(responses, items, by, outcome, block, reading)
    say(found.sentence)
    return found.table.assign(simulated="yes") if simulated else found.table


def plot_conditions(
    responses: Source | Study,
    items: Source | None = None,
    *,
    by: str | Sequence[str],
    outcome: str | None = None,
    block: str | None = None,
    **reading: Unpack[ResponseOptions],
) -> Figure:
    """Draw the means of `conditions` over their answers: `by` is the axis, colour and panel.

    >>> wl.plot_conditions(wl.study("trial"), by=["attestedness", "tail"]).save("means.pdf")
    """
    return Figure(plots.plot_conditions(*_compare(responses, items, by, outcome, block, reading)))


def save_table(table: pd.DataFrame, path: str | os.PathLike[str], caption: str = "") -> None:
    """Save any table of results as .csv, or rounded for a paper as .tex or .docx.

    >>> wl.save_table(wl.study("trial").scores(by="attestedness"), "classes.docx", "Mean ratings")
    """
    if not isinstance(table, pd.DataFrame):
        raise UserError("`table` must be a frame.")
    file = Path(path).expanduser()
    rows = table.reset_index() if any(table.index.names) else table
    rows, table_format = rows.drop(columns="simulated", errors="ignore"), file.suffix[1:].lower()
    file.write_bytes(write_table(rows, table_format, caption, simulated="simulated" in table))


def _compare(
    responses: Source | Study,
    items: Source | None,
    by: str | Sequence[str],
    outcome: str | None,
    block: str | None,
    reading: ResponseOptions,
) -> tuple[Conditions, bool]:
    """The conditions, and whether they are simulated."""
    if isinstance(responses, Study):
        if items is not None or reading:
            raise UserError("A stored study has its own items, and is already read.")
        with responses._opened() as (session, stored):
            say_if_simulated(stored)
            judgements = judgements_of(session, stored, block)
        if judgements.wording_note:
            say(judgements.wording_note)
        found, simulated = conditions_of(judgements, as_texts(by), outcome), judgements.simulated
    else:
        if block:
            raise UserError('`block` is for a stored study. For a table, give only={"block": …}.')
        read = read_given_responses(responses, items, **reading)
        chosen, frame = choose_outcome(list_outcomes(read.frame), outcome), items_frame(read.items)
        found = compare_conditions(
            read.frame, frame, as_texts(by), read.participants, outcome=chosen
        )
        simulated = any("simulated" in table for table in (read.frame, frame, read.participants))
    say(*found.notes)
    return found, simulated
