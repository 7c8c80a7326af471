"""How a predictor becomes numbers, with what each of its columns means in words and in R."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wordlikeness.analysis.coding import Codes, Floats, Mask
from wordlikeness.analysis.regression.formula import quoted
from wordlikeness.analysis.regression.r_syntax import r_name, r_string, r_vector
from wordlikeness.analysis.regression.specification import CannotFit, Specification
from wordlikeness.analysis.regression.trials import IDENTIFIERS, NUMBER, Variable
from wordlikeness.models.errors import UserError

MAX_COLUMNS = 200


@dataclass(frozen=True)
class Part:
    """One column of one predictor. Its value is `in_r`, less `centre`."""

    name: str  # as R names the coefficient
    in_r: str
    meaning: str
    is_change: bool = True  # False: it picks out a level, and compares it with no other
    centre: float = 0


@dataclass(frozen=True)
class Coding:
    parts: list[Part]
    table: Floats  # a column for each part
    sides: list[Codes]  # each side's rows in the table
    at_zero: str  # what it means that all the parts are 0

    def centred(self) -> "Coding":
        """The same about its means, rounded so that a formula can give them exactly."""
        values = self.table[np.concatenate(self.sides)]
        parts = []
        for part, mean, sd in zip(self.parts, values.mean(axis=0), values.std(axis=0), strict=True):
            digits = 1 - int(np.floor(np.log10(sd or 1)))
            parts.append(replace(part, centre=round(float(part.centre + mean), digits)))
        shifts = [new.centre - old.centre for new, old in zip(parts, self.parts, strict=True)]
        return replace(self, parts=parts, table=self.table - shifts)


def code_predictor(
    variable: Variable, rows: Mask, spec: Specification, contrast: bool = True
) -> Coding:
    """A number as it is; a factor by contrasts, or without `contrast` by a column a level."""
    name, label, symbol = variable.name, quoted(variable.name), r_name(variable.name)
    if variable.numbers is not None:
        sides = [side[rows] for side in variable.sides]
        parts = [Part(label, symbol, f"one unit more of {name}")]
        return Coding(parts, variable.numbers[:, None], sides, f"where {name} is 0")
    levels, sides = variable.factor(rows)
    _check_levels(name, levels, declared=spec.levels_of(name) is not None)
    size, first = len(levels), levels[0]
    if not contrast:
        parts = [
            Part(label + a, f"{symbol} == {r_string(a)}", f"where {name} is “{a}”", False)
            for a in levels
        ]
        return Coding(parts, np.eye(size), sides, "")
    if spec.levels.get(name):
        steps = np.tri(size, size - 1, -1)
        parts = [
            Part(
                f"{label}{b}-{a}",
                f"{symbol} %in% {r_vector(levels[k + 1 :])}",
                f"{name} “{b}” rather than “{a}”",
                centre=float(steps[:, k].mean()),
            )
            for k, (a, b) in enumerate(pairwise(levels))
        ]
        at_zero = f"averaged over the levels of {name}"
        return Coding(parts, steps - steps.mean(axis=0), sides, at_zero)
    parts = [
        Part(label + b, f"{symbol} == {r_string(b)}", f"{name} “{b}” rather than “{first}”")
        for b in levels[1:]
    ]
    return Coding(parts, np.eye(size)[:, 1:], sides, f"where {name} is “{first}”")


def _check_levels(name: str, levels: list[str], declared: bool) -> None:
    words = [level for level in levels if not NUMBER.fullmatch(level)]
    if not declared and name not in IDENTIFIERS and 0 < len(words) <= len(levels) / 5:
        raise UserError(
            f"“{name}” holds numbers, but also “{words[0]}”. Correct that cell or leave it "
            "blank, or make the column a factor."
        )
    if len(levels) < 2:
        raise CannotFit(
            "too_little_data",
            f"“{name}” is “{levels[0]}” in every response used, so it has no effect to estimate.",
        )
    if len(levels) > MAX_COLUMNS:
        raise UserError(
            f"“{name}” has {len(levels):,} levels: use it as a grouping factor instead."
        )
