"""One column of a regression: its cells, read as numbers or as levels."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import (
    Codes,
    Floats,
    Mask,
)
from wordlikeness.design.attributes import attestedness_class
from wordlikeness.models.errors import UserError
from wordlikeness.readers.missing_codes import guess_attribute_codes
from wordlikeness.readers.numbers import numbers_in

Unit = Literal["item", "participant", "trial"]

NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "undefined", "."}
MISSING_NUMBER = MISSING | {"", "inf", "-inf", "-"}  # among words, "-" is a feature's value
IDENTIFIERS = ("item", "participant")
STIMULI = ("text", "transcription")  # these may spell “nan” and mean it
STROKED = str.maketrans("łøđħ", "lodh")  # Unicode does not take these apart


@dataclass(frozen=True)
class Variable:
    """A column: a value for each of its units, and which of them each trial has."""

    name: str
    unit: Unit
    cells: list[str]
    numbers: Floats | None  # None for a factor
    sides: list[Codes]  # one for ratings; left and right for pairs
    missing: frozenset[str] = frozenset({""})
    order: tuple[str, ...] = ()
    respelled: dict[str, str] = field(default_factory=dict)  # cells that are read as another text
    declared: bool = False  # it was said to be a factor
    powers: Floats | None = None  # the columns of a polynomial

    def known(self) -> Mask:
        """The trials that have a value."""
        if self.numbers is not None:
            return self._on_all_sides(np.isfinite(self.numbers))
        return self._on_all_sides(np.array([c not in self.missing for c in self.cells], dtype=bool))

    def among(self, values: Sequence[str]) -> Mask:
        """The trials that have one of these values."""
        wanted = [tidy_cell(value) for value in values]
        holds = np.array([tidy_cell(cell) in wanted for cell in self.cells], dtype=bool)
        if self.numbers is not None:
            holds |= np.isin(self.numbers, [_number(value) for value in wanted])
        return self._on_all_sides(holds)

    def places(self, rows: Mask) -> Codes:
        """The unit on each side of each of these trials: the left ones, and then the right."""
        return np.concatenate([side[rows] for side in self.sides])

    def cells_in(self, rows: Mask) -> list[str]:
        """The cell of each unit that takes part in these trials."""
        return [self.cells[place] for place in np.flatnonzero(np.bincount(self.places(rows)))]

    def factor(self, rows: Mask) -> tuple[list[str], list[Codes]]:
        """The levels that these trials have, and each side's codes."""
        present = set(self.cells_in(rows))
        levels = sort_levels(present)
        if self.order:
            if absent := [level for level in levels if level not in self.order]:
                raise UserError(f"The order of “{self.name}” leaves out the level “{absent[0]}”.")
            levels = [level for level in self.order if level in present]
        codes = pd.Index(levels, dtype=object).get_indexer(self.cells)
        return levels, [codes[side[rows]] for side in self.sides]

    def guess_missing_codes(self) -> set[str]:
        """An item's or a person's 999. A time of 999, or a level that is named, is true."""
        if self.unit == "trial" or self.order or self.name in (*IDENTIFIERS, *STIMULI):
            return set()
        numbers = [*map(_number, self.cells)] if self.numbers is None else self.numbers.tolist()
        codes = guess_attribute_codes(numbers)
        return {cell for cell, number in zip(self.cells, numbers, strict=True) if number in codes}

    def without(self, cells: set[str]) -> "Variable":
        """With these cells as missing values."""
        if self.numbers is None:
            return replace(self, missing=self.missing | cells)
        numbers = np.where([cell in cells for cell in self.cells], np.nan, self.numbers)
        return replace(self, numbers=numbers, respelled=self.respelled | dict.fromkeys(cells, ""))

    def _on_all_sides(self, holds: Mask) -> Mask:
        return np.asarray(np.all([holds[side] for side in self.sides], axis=0))


def read_variable(
    name: str,
    unit: Unit,
    cells: list[str],
    sides: list[Codes],
    is_numeric: bool,
    levels: Sequence[str] | None,
) -> Variable:
    if is_numeric and levels is None:
        respelled = _respell_numbers(name, cells)
        numbers = np.array([_number(respelled.get(cell, cell)) for cell in cells])
        return Variable(name, unit, cells, numbers, sides, respelled=respelled)
    order = tuple(tidy_cell(level) for level in levels or ())
    if len(set(order)) < len(order):
        raise UserError(f"The order of “{name}” names a level twice.")
    if name in (*IDENTIFIERS, *STIMULI):
        return Variable(name, unit, cells, None, sides, order=order)
    distinct = set(cells) - set(order)
    marks = MISSING_NUMBER if is_numeric else MISSING
    missing = frozenset({"", *(cell for cell in distinct if cell.lower() in marks)})
    respelled = _match_spellings(distinct - missing, order)
    cells = [respelled.get(cell, cell) for cell in cells]
    return Variable(name, unit, cells, None, sides, missing, order, respelled, levels is not None)


def cross_groups(groups: list[Variable]) -> Variable:
    """A grouping factor with a level for each combination, as `a:b`."""
    if len(groups) == 1:
        return groups[0]
    places = np.column_stack([np.concatenate(group.sides) for group in groups])
    distinct, codes = np.unique(places, axis=0, return_inverse=True)
    cells = [
        ":".join(g.cells[place].replace(":", "\\:") for g, place in zip(groups, row, strict=True))
        for row in distinct
    ]
    unit: Unit = "item" if any(group.unit == "item" for group in groups) else "trial"
    sides = np.split(codes.ravel(), len(groups[0].sides))
    return Variable(":".join(group.name for group in groups), unit, cells, None, sides)


def tidy_cell(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def sort_levels(levels: Collection[str]) -> list[str]:
    """By size if all are numbers, else alphabetically: as in R, accents and case break ties."""
    in_text_order = sorted(
        levels, key=lambda level: (_strip_accents(level.lower()), level.lower(), level.swapcase())
    )
    if all(map(NUMBER.fullmatch, levels)):
        return sorted(in_text_order, key=_number)
    return in_text_order


def _strip_accents(text: str) -> str:
    letters = unicodedata.normalize("NFD", text).translate(STROKED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _respell_numbers(name: str, cells: list[str]) -> dict[str, str]:
    """The plain form of each number that has a true minus sign or a mark between thousands."""
    values = numbers_in(cells, "", f"In “{name}”").items()
    return {cell: repr(x) for cell, x in values if np.isfinite(x) and x != _number(cell)}


def _match_spellings(cells: Collection[str], order: Sequence[str]) -> dict[str, str]:
    """The level of each cell that differs from just one only as `2.0` does from `2`, or in case."""
    meant: dict[float | str, list[str]] = {}
    for level in order:
        meant.setdefault(_meaning(level), []).append(level)
    matches = {cell: meant.get(_meaning(cell), []) for cell in sorted(cells)}
    return {cell: levels[0] for cell, levels in matches.items() if len(levels) == 1}


def _meaning(cell: str) -> float | str:
    return _number(cell) if NUMBER.fullmatch(cell) else attestedness_class(cell) or cell.casefold()


def _number(cell: str) -> float:
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else np.nan
