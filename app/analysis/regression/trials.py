"""Responses joined to what is known of their items and participants."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import (
    Choices,
    Codes,
    Mask,
    code_ratings,
    code_responses,
    has_pairs,
)
from wordlikeness.analysis.regression.expressions import quote_name
from wordlikeness.analysis.regression.variables import (
    IDENTIFIERS,
    MISSING_NUMBER,
    Unit,
    Variable,
    read_variable,
    tidy_cell,
)
from wordlikeness.models.errors import UserError
from wordlikeness.readers.numbers import is_number

ANSWER_COLUMNS = (*IDENTIFIERS, "rating", "left", "right", "chosen")


class Trials:
    """A column is looked for among the items, then the participants, then the responses."""

    def __init__(
        self, responses: pd.DataFrame, items: pd.DataFrame, participants: pd.DataFrame | None
    ) -> None:
        self.rated = not has_pairs(responses)
        if self.rated:
            answered = responses
            ratings = code_ratings(responses.assign(rating=0.0), items)
            self.sides = [ratings.item]
        else:
            answered = responses[responses["left"] != responses["right"]]
            choices = code_responses(answered, items)
            assert isinstance(choices, Choices)
            self.left_won, self.sides = choices.left_won, [choices.left, choices.right]
        self.sampled: tuple[str, ...] = ("participant", "item")
        self.responses, self.size = answered, len(answered)
        self.unanswered = len(responses) - len(answered)
        self.person, names = pd.factorize(answered["participant"], sort=True)
        people = pd.DataFrame({"participant": names})
        if participants is not None:
            if "participant" not in participants or not participants["participant"].is_unique:
                raise UserError("The participants need a column “participant” naming each once.")
            people = participants.set_index("participant").reindex(names)
            people = people.reset_index(names="participant")
        self._ambiguous = set(items.columns) & set(people.columns) - set(IDENTIFIERS)
        self._columns: dict[str, tuple[Unit, pd.Series]] = {}
        for name in items.columns.drop("participant", errors="ignore"):
            self._columns[name] = ("item", items[name])
        for name in people.columns.difference(list(self._columns), sort=False):
            self._columns[name] = ("participant", people[name])
        for name in answered.columns.difference([*self._columns, *ANSWER_COLUMNS], sort=False):
            self._columns[name] = self._place(answered[name], len(items))

    def without_sides(self) -> "Trials":
        """Pairs as single trials, for a response such as the time taken."""
        single = copy.copy(self)
        single.rated, single.sides = True, self.sides[:1]
        single.sampled = ("participant", "left", "right")
        single._columns = {name: own for name, own in self._columns.items() if own[0] != "item"}
        return single

    def has_column(self, name: str) -> bool:
        return name in self._columns or name in self.responses

    def _place(self, column: pd.Series, item_count: int) -> tuple[Unit, pd.Series]:
        """A column of the responses describes items or participants if each has one value."""
        codes, values = pd.factorize(column, use_na_sentinel=False)
        owners: dict[Unit, Codes] = {"item": self.sides[0]} if self.rated else {}
        owners["participant"] = self.person
        for unit, owner in owners.items():
            own = np.full(item_count if unit == "item" else owner.max(initial=-1) + 1, -1)
            own[owner] = codes
            if (own[owner] == codes).all():
                return unit, pd.Series(values, dtype=object).reindex(own)
        return "trial", column

    def names(self, unit: Unit) -> list[str]:
        """The usable columns that describe this unit."""
        return [
            name
            for name, (own, _) in self._columns.items()
            if own == unit and name not in self._ambiguous
        ]

    def predictor(
        self, name: str, levels: Sequence[str] | None = None, is_response: bool = False
    ) -> Variable:
        """Numbers, or else a factor. With `levels`, even none, it is a factor whatever it holds."""
        return read_variable(name, *self._read(name, is_response), levels)

    def group(self, name: str, keep_blank: bool) -> Variable:
        """A grouping factor. With `keep_blank`, those who lack a value are one more group."""
        unit, cells, sides, numeric = self._read(name)
        missing = {cell for cell in cells if cell.lower() in (MISSING_NUMBER if numeric else [""])}
        return Variable(name, unit, cells, None, sides, frozenset(() if keep_blank else missing))

    def within(self, subset: Mapping[str, Sequence[str]]) -> Mask:
        """The trials that have one of the given values in each column."""
        kept = np.ones(self.size, dtype=bool)
        for name, values in subset.items():
            kept &= self.predictor(name).among(values)
        return kept

    def _read(
        self, name: str, is_response: bool = False
    ) -> tuple[Unit, list[str], list[Codes], bool]:
        """A column's unit, its cells, each side's place in them, and whether they are numbers."""
        unit, column = self._find(name, is_response)
        owner = self.person
        if unit == "trial":  # read each value once
            owner, column = pd.factorize(column, use_na_sentinel=False)
        sides = self.sides if unit == "item" else [owner] * len(self.sides)
        cells = ["" if pd.isna(cell) else str(cell) for cell in column]
        if name in IDENTIFIERS:
            return unit, cells, sides, False
        cells = [tidy_cell(cell) for cell in cells]
        used = {cells[row] for side in sides for row in np.flatnonzero(np.bincount(side))}
        given = [cell for cell in used if cell.lower() not in MISSING_NUMBER]
        return unit, cells, sides, bool(given) and all(map(is_number, given))

    def _find(self, name: str, is_response: bool) -> tuple[Unit, pd.Series]:
        if name in self.responses and (is_response or name not in self._columns):
            return "trial", self.responses[name]
        if name not in self._columns:
            names = dict.fromkeys([*self._columns, *self.responses])
            known = ", ".join(quote_name(str(column)) for column in names)
            why = "" if "item" in self._columns else " A pair has no single item to describe."
            raise UserError(f"There is no column “{name}”.{why} The columns are: {known}.")
        if name in self._ambiguous:
            raise UserError(f"Both items and participants have a column “{name}”. Rename one.")
        return self._columns[name]
