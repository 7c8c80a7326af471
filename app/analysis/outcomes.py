"""What can be averaged in responses: the answer, the share of one answer, or the time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordlikeness.design.tasks import measure_of
from wordlikeness.models.errors import UserError
from wordlikeness.readers.header import fold_heading

WON = "won"
MOST_ANSWERS = 20  # of typed forms, the commonest
TIME = "milliseconds"
OTHER_TOOLS_TIMES = ("rt", "reactiontime", "responsetime", "latency")  # in a unit that is not known


@dataclass(frozen=True)
class Outcome:
    key: str  # a column of numbers, `won`, or COLUMN=ANSWER
    label: str
    is_share: bool = False
    bounds: tuple[float, float] | None = None  # of a rating scale


def list_outcomes(
    responses: pd.DataFrame,
    answers: Sequence[str] = (),
    bounds: tuple[float, float] | None = None,
    is_log: bool = False,
) -> list[Outcome]:
    """Those that the responses have, the task's own first. `answers` are a task's options."""
    found, measure = [], measure_of(responses)
    if measure == "rating":
        label = "Mean of ln(rating / reference)" if is_log else "Mean rating"
        found.append(Outcome("rating", label, bounds=bounds))
    elif measure == "pair":
        found.append(Outcome(WON, "Proportion won", is_share=True))
    if "correct" in responses and _read_numbers(responses["correct"]).notna().any():
        found.append(Outcome("correct", "Proportion correct", is_share=True))
    worded = () if measure == "pair" else ("chosen", "category", "typed")
    for column in (name for name in worded if name in responses):
        given = _read_answers(responses[column]).value_counts().index[:MOST_ANSWERS]
        own = answers if column == "chosen" else ()
        found += [
            Outcome(f"{column}={answer}", f"Proportion of “{answer}”", is_share=True)
            for answer in own or sorted(given, key=lambda answer: answer != "yes")
        ]
    if TIME in responses and _read_numbers(responses[TIME]).notna().any():
        found.append(Outcome(TIME, "Mean time in milliseconds"))
    for name in responses:
        if fold_heading(name) in OTHER_TOOLS_TIMES and _read_numbers(responses[name]).notna().any():
            found.append(Outcome(name, f"Mean time ({name})"))
    return found


def choose_outcome(outcomes: Sequence[Outcome], key: str | None) -> Outcome:
    for outcome in outcomes:
        if not key or outcome.key == key:
            return outcome
    if not outcomes:
        raise UserError("There are no answers to average yet.")
    keys = ", ".join(outcome.key for outcome in outcomes)
    raise UserError(f"There is no outcome “{key}”. Choose one of: {keys}.")


def read_outcome(responses: pd.DataFrame, outcome: Outcome) -> pd.DataFrame:
    """`trial,participant,item,value`: a row for each item of each trial that has a value."""
    column, is_answer, answer = outcome.key.partition("=")
    paired = measure_of(responses) == "pair"
    if paired:
        responses = responses[responses["left"] != responses["right"]]
    sides = []
    for side in ("left", "right") if paired else ("item",):
        if outcome.key == WON:
            values = responses["chosen"] == responses[side]
        elif is_answer:
            given = _read_answers(responses[column])
            values = (given == answer).astype(float).where(given.notna())
        else:
            values = _read_numbers(responses[column])
        own = {"trial": responses.index, "item": responses[side], "value": values.astype(float)}
        sides.append(responses[["participant"]].assign(**own))
    rows = pd.concat(sides, ignore_index=True)
    return rows[np.isfinite(rows["value"])]


def _read_numbers(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells, errors="coerce").astype(float)


def _read_answers(cells: pd.Series) -> pd.Series:
    return cells.astype(object).mask(cells == "")
