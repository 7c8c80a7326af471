"""Responses joined to what is known of their items and participants."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import Codes, Floats, Mask, Ratings, coded
from wordlikeness.analysis.regression.formula import quoted
from wordlikeness.models.errors import UserError

# rerun.R follows the same rules.
NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
NOT_A_NUMBER = {"na", "n/a", "#n/a", "nan", "inf", "-inf"}


@dataclass(frozen=True)
class Variable:
    """A column: a value for each item or participant, and which of them each trial has."""

    name: str
    of_item: bool
    cells: list[str]
    numbers: Floats | None  # None for a factor
    sides: list[Codes]  # one for ratings; left and right for pairs

    def known(self) -> Mask:
        if self.numbers is not None:
            return self.on_all_sides(np.isfinite(self.numbers))
        return self.on_all_sides(np.array([cell != "" for cell in self.cells], dtype=bool))

    def on_all_sides(self, holds: Mask) -> Mask:
        return np.asarray(np.all([holds[side] for side in self.sides], axis=0))

    def among(self, values: Sequence[str]) -> Mask:
        wanted = [normal(value) for value in values]
        holds = np.array([normal(cell) in wanted for cell in self.cells], dtype=bool)
        if self.numbers is not None:
            holds |= np.isin(self.numbers, [_number(value) for value in wanted])
        return self.on_all_sides(holds)

    def factor(self, rows: Mask, order: Sequence[str] = ()) -> tuple[list[str], list[Codes]]:
        """The levels that these rows have, and each side's codes."""
        used = totals_over(self.sides, rows, len(self.cells))
        present = {cell for cell, has in zip(self.cells, used, strict=True) if has}
        levels = sorted(present, key=lambda level: (level.lower(), level.swapcase()))
        if order:
            order = [normal(level) for level in order]
            if len(set(order)) < len(order):
                raise UserError(f"The order of “{self.name}” names a level twice.")
            if absent := [level for level in levels if level not in order]:
                raise UserError(f"The order of “{self.name}” leaves out the level “{absent[0]}”.")
            levels = [level for level in order if level in present]
        codes = pd.Index(levels, dtype=object).get_indexer(self.cells)
        return levels, [codes[side[rows]] for side in self.sides]


def totals_over(sides: list[Codes], rows: Mask, size: int) -> Codes:
    return np.bincount(np.concatenate([side[rows] for side in sides]), minlength=size)


class Trials:
    def __init__(
        self, responses: pd.DataFrame, items: pd.DataFrame, participants: pd.DataFrame | None
    ) -> None:
        self.rated = "rating" in responses
        if self.rated:
            answered = responses[np.isfinite(responses["rating"].to_numpy(dtype=float))]
        else:
            answered = responses[responses["left"] != responses["right"]]
        self.unanswered = len(responses) - len(answered)
        answers = coded(answered, items)
        if isinstance(answers, Ratings):
            self.outcome, self.sides = answers.rating, [answers.item]
        else:
            self.outcome, self.sides = answers.left_won, [answers.left, answers.right]
        self.person, names = pd.factorize(answered["participant"], sort=True)
        self.items = items
        self.people = pd.DataFrame({"participant": names})
        if participants is not None:
            if "participant" not in participants or not participants["participant"].is_unique:
                raise UserError("The participants need a column “participant” naming each once.")
            self.people = participants.set_index("participant").reindex(names)
            self.people = self.people.reset_index(names="participant")

    def variable(self, name: str, ordered: Iterable[str] = ()) -> Variable:
        of_item = name in self.items and name != "participant"
        if not of_item and name not in self.people:
            known = ", ".join(quoted(str(c)) for c in [*self.items.columns, *self.people.columns])
            raise UserError(f"There is no column “{name}”. The columns are: {known}.")
        if of_item and name in self.people and name != "item":
            raise UserError(f"Both items and participants have a column “{name}”. Rename one.")
        column = (self.items if of_item else self.people)[name]
        sides = self.sides if of_item else [self.person] * len(self.sides)
        cells = ["" if pd.isna(cell) else str(cell) for cell in column]
        if name in ("item", "participant"):
            return Variable(name, of_item, cells, None, sides)
        cells = [normal(cell) for cell in cells]
        used = {cells[row] for side in sides for row in np.flatnonzero(np.bincount(side))}
        words = {c for c in used if c and not NUMBER.fullmatch(c) and c.lower() not in NOT_A_NUMBER}
        numeric = not words and any(map(NUMBER.fullmatch, used)) and name not in ordered
        numbers = np.array([_number(cell) for cell in cells]) if numeric else None
        return Variable(name, of_item, cells, numbers, sides)

    def within(self, subset: Mapping[str, Sequence[str]]) -> Mask:
        kept = np.ones(len(self.outcome), dtype=bool)
        for name, values in subset.items():
            kept &= self.variable(name).among(values)
        return kept


def normal(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def _number(cell: str) -> float:
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else np.nan
