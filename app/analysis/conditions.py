"""The mean of each condition, with an interval that lets participants and items both vary."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import Codes, Floats, Levels, attribute_codes
from wordlikeness.analysis.intervals import CONFIDENCE, count_tosses, wilson_interval
from wordlikeness.analysis.outcomes import WON, Outcome, read_outcome
from wordlikeness.analysis.phrases import counted, format_figure, join_with_and
from wordlikeness.analysis.scores import compute_scores
from wordlikeness.models.errors import UserError
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.missing_codes import guess_attribute_codes

MAX_COLUMNS = 3
MAX_CONDITIONS = 200
MOST_VALUES = 12  # a number with more is cut into quarters
MOST_IN_A_SENTENCE = 8
FIGURES = ["participants", "items", "responses", "mean", "sd", "low", "high"]
CELL = "\0cell"  # no user's column has this name


@dataclass(frozen=True)
class Conditions:
    """`table` has the columns `by`, and then `FIGURES`. `answers` has a row for each response."""

    by: list[str]
    levels: list[list[str]]  # of each column of `by`, in order
    outcome: Outcome
    table: pd.DataFrame
    answers: pd.DataFrame  # `participant,item,value`, and its `row` in the table
    notes: list[str]

    @property
    def counted_answers(self) -> pd.DataFrame:
        return _count_once(self.answers, self.outcome)

    @property
    def caption(self) -> str:
        return f"{self.outcome.label} by {join_with_and(self.by)}, with {CONFIDENCE:.0%} intervals"

    @property
    def sentence(self) -> str:
        """For a paper. Of many conditions it gives the lowest and the highest."""
        rows, label = self.table, self.outcome.label
        label = label[0].lower() + label[1:]
        if len(rows) > MOST_IN_A_SENTENCE:
            ends = map(self._describe, (rows["mean"].idxmin(), rows["mean"].idxmax()))
            found = f"Over the {len(rows)} conditions, the {label} ranged from {' to '.join(ends)}."
        else:
            found = (
                f"The {label} was {join_with_and([self._describe(place) for place in rows.index])}."
            )
        people, items = (counted(self.answers[n].nunique(), n) for n in ("participant", "item"))
        return (
            f"{found} These rest on {people} and {items}, and the intervals allow for the "
            "sampling of both."
        )

    def _describe(self, place: int) -> str:
        row = self.table.loc[place]
        mean, low, high = (format_figure(row[n]) for n in ("mean", "low", "high"))
        interval = "" if pd.isna(row["low"]) else f" ({CONFIDENCE:.0%} CI [{low}, {high}])"
        cells = zip(self.by, row, strict=False)
        return f"{mean}{interval} for " + " with ".join(f"{name} “{cell}”" for name, cell in cells)


def compare_conditions(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    by: Sequence[str],
    participants: pd.DataFrame | None = None,
    *,
    outcome: Outcome,
    levels: Levels | None = None,
) -> Conditions:
    """The mean `outcome` in each combination of one to three columns.

    A column may be the items', the participants' or the responses'. In pairs, each item wins or
    loses, but a trial's time counts once in a condition. Intervals are those of `compute_scores`
    for an attribute's levels.
    """
    if not 1 <= len(by) <= MAX_COLUMNS or len(set(map(fold_heading, by))) < len(by):
        raise UserError(f"Choose one to {MAX_COLUMNS} different columns.")
    responses, notes = responses.reset_index(drop=True), list[str]()
    answers = read_outcome(responses, outcome)
    tables = {"item": items, "participant": participants, "trial": responses}
    columns = [_Column.find(name, tables, levels, notes) for name in by]
    of_items = [column for column in columns if column.unit == "item"]
    if outcome.key == WON and not of_items:
        raise UserError("Every trial has one winner, so choose an attribute of the items too.")
    codes = np.column_stack([column.codes_of(answers) for column in columns])
    known = (codes >= 0).all(axis=1)
    if blanks := answers["trial"][~known].nunique():
        notes.append(f"Left out for a blank {' or '.join(by)}: {counted(blanks, 'response')}.")
    if not known.any():
        raise UserError("There are no responses in these conditions.")
    cells, rows = np.unique(codes[known], axis=0, return_inverse=True)
    if len(cells) > MAX_CONDITIONS:
        raise UserError(
            f"These columns make {len(cells):,} conditions, and at most {MAX_CONDITIONS} are shown."
        )
    answers = answers[known].assign(row=rows.ravel())
    every, once = answers.groupby("row"), _count_once(answers, outcome).groupby("row")
    figures = every.agg(participants=("participant", "nunique"), items=("item", "nunique")).join(
        once["value"].agg(responses="size", mean="mean", sd="std")
    )
    # Conditions that differ only in their items are estimated together.
    others = [place for place, column in enumerate(columns) if column.unit != "item"]
    part = np.unique(cells[:, others], axis=0, return_inverse=True)[1].ravel()[answers["row"]]
    ends = [_find_intervals(own, responses, items, outcome) for _, own in answers.groupby(part)]
    # An interval's width allows for both items of a pair. Its centre is the mean of the trials.
    centred = pd.concat(ends).add(figures["mean"] - every["value"].mean(), axis="index")
    figures = figures.join(centred).reset_index(drop=True)
    if outcome.is_share and outcome.key != WON:
        figures = _suit_shares(figures)
    if unsure := int(figures["low"].isna().sum()):
        notes.append(
            f"An interval is missing for {counted(unsure, 'condition')}: it takes at least two "
            "participants whose answers differ."
        )
    names = {
        column.name + ("_level" if column.name in FIGURES else ""): np.array(column.levels)[own]
        for column, own in zip(columns, cells.T, strict=True)
    }
    table = pd.concat([pd.DataFrame(names), figures], axis=1)
    used = [[c.levels[k] for k in np.unique(own)] for c, own in zip(columns, cells.T, strict=True)]
    return Conditions([column.name for column in columns], used, outcome, table, answers, notes)


def _count_once(answers: pd.DataFrame, outcome: Outcome) -> pd.DataFrame:
    """A pair's time, or its being right, belongs to the trial and not to each item."""
    return answers if outcome.key == WON else answers.drop_duplicates(["trial", "row"])


@dataclass(frozen=True)
class _Column:
    name: str
    unit: str  # the column of the answers that says whose value applies
    owners: pd.Index
    levels: list[str]
    codes: Codes

    @classmethod
    def find(
        cls,
        wanted: str,
        tables: dict[str, pd.DataFrame | None],
        levels: Levels | None,
        notes: list[str],
    ) -> "_Column":
        """Among the items, then the participants, then the responses, whatever its letter case."""
        given = {unit: table for unit, table in tables.items() if table is not None}
        every = [(name, unit) for unit, table in given.items() for name in table]
        alike = [found for found in every if fold_heading(found[0]) == fold_heading(wanted)]
        if not alike:
            known = ", ".join(dict.fromkeys(name for name, _ in every))
            raise UserError(f"There is no column “{wanted}”. The columns are: {known}.")
        name, unit = next((found for found in alike if found[0] == wanted), alike[0])
        table = given[unit]
        cells = table[[name]].astype(object)
        names, codes = attribute_codes(cells, name, levels)
        sizes = pd.to_numeric(pd.Series(names, dtype=object), errors="coerce")
        is_label = name in ("item", "participant", "list", *(levels or ()))
        if len(names) > MOST_VALUES and sizes.notna().all() and not is_label:
            names, codes = _cut_at_quartiles(
                np.where(codes < 0, np.nan, sizes.to_numpy(float)[codes])
            )
            notes.append(f"“{name}” has many values, so it is cut at its quartiles.")
        owners = table.index if unit == "trial" else pd.Index(table[unit])
        return cls(name, unit, owners, names, codes)

    def codes_of(self, answers: pd.DataFrame) -> Codes:
        """Each answer's level, or -1."""
        places = self.owners.get_indexer(answers[self.unit])
        return np.where(places < 0, -1, self.codes[places])


def _cut_at_quartiles(numbers: Floats) -> tuple[list[str], Codes]:
    """The ranges, and each number's. A missing code such as 999 is a condition of its own."""
    is_apart = np.isnan(numbers) | np.isin(numbers, guess_attribute_codes(numbers))
    ends = np.unique(np.quantile(numbers[~is_apart], [0.25, 0.5, 0.75]))
    keys = np.where(is_apart, numbers, np.searchsorted(ends, numbers))
    ranges = pd.Series(numbers).groupby(keys).agg(["min", "max"])
    names = [f"{a:.4g}" if a == b else f"{a:.4g} to {b:.4g}" for a, b in ranges.to_numpy()]
    return names, ranges.index.get_indexer(keys)


def _find_intervals(
    answers: pd.DataFrame, responses: pd.DataFrame, items: pd.DataFrame, outcome: Outcome
) -> pd.DataFrame:
    """`low,high` by `row`, for answers in which an item belongs to one condition."""
    rows = answers.drop_duplicates("item").set_index("item")["row"].astype(str)
    items = items.assign(**{CELL: items["item"].map(rows)})
    # These two designs give the plain proportion won and the plain mean.
    if outcome.key == WON:
        pairs = responses[["participant", "left", "right", "chosen"]].loc[answers["trial"].unique()]
        scores = compute_scores(pairs, items, "every_pair", by=CELL)
    else:
        ratings = answers[["participant", "item"]].assign(rating=answers["value"])
        scores = compute_scores(ratings, items, "every_item", by=CELL, scale=outcome.bounds)
    return scores.table.set_index(scores.table["level"].astype(int))[["low", "high"]]


def _suit_shares(figures: pd.DataFrame) -> pd.DataFrame:
    """Wilson's interval, as a level's score has it."""
    share, high, answers = (figures[name].to_numpy(float) for name in ("mean", "high", "responses"))
    units = figures[["participants", "items"]].min(axis=1).to_numpy(float)
    tosses = np.where(
        figures["participants"] > 1, count_tosses(share, high, answers, units), np.nan
    )
    _, low, high = wilson_interval(share, tosses)
    return figures.assign(low=low, high=high)
