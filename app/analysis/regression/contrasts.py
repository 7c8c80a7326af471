"""How a predictor becomes numbers, with what each of its columns means in words and in R."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordlikeness.analysis.coding import Codes, Floats, Mask
from wordlikeness.analysis.regression.expressions import Expression, Text, call, write
from wordlikeness.analysis.regression.specification import CannotFit, Contrasts
from wordlikeness.analysis.regression.variables import IDENTIFIERS, NUMBER, Variable
from wordlikeness.models.errors import UserError

MAX_COLUMNS = 200


@dataclass(frozen=True)
class Part:
    """One column of one predictor."""

    name: str  # as R names the coefficient
    expression: Expression  # works it out, but for a constant
    meaning: str
    # Its value at each level. A number's “levels” are 0 and then one unit of each of its parts.
    values: Floats
    is_change: bool = True  # False: it picks out a level, and compares it with no other
    when: str = ""  # the change as a clause
    span: int = 1  # how many times the coefficient that change is worth
    label: str = ""  # for a table, where R's name is only a number


@dataclass(frozen=True)
class Coding:
    parts: list[Part]
    table: Floats  # a column for each part
    sides: list[Codes]  # each side's rows in the table
    at_zero: str  # what it means that all the parts are 0
    legend: str = ""


def code_predictor(
    expression: Expression, variable: Variable, rows: Mask, contrasts: Contrasts | None
) -> Coding:
    """A number as it is; a factor by contrasts, or without any by a column a level."""
    name, label = variable.name, write(expression)
    if variable.numbers is not None:
        return _code_numbers(expression, variable, rows)
    levels, sides = variable.factor(rows)
    _check_levels(name, levels, variable.declared)
    size, first = len(levels), levels[0]
    tests = [call("==", expression, Text(level)) for level in levels]
    at_zero = f"averaged over the levels of {name}"
    if contrasts is None:
        table = np.eye(size)
        parts = [
            Part(label + a, tests[k], f"where {name} is “{a}”", table[:, k], is_change=False)
            for k, a in enumerate(levels)
        ]
        return Coding(parts, table, sides, "")
    # For each column: the ending of its name, its test, its level, and what that is compared with.
    if contrasts == "successive":
        steps = np.tri(size, size - 1, -1)
        table = steps - steps.mean(axis=0)
        legend = f"successive differences (MASS::contr.sdif) of {', '.join(levels)}"
        words = [
            (
                f"{b}-{a}",
                call("%in%", expression, call("c", *map(Text, levels[k + 1 :]))),
                b,
                f"“{a}”",
            )
            for k, (a, b) in enumerate(pairwise(levels))
        ]
    elif contrasts == "sum":
        table = np.vstack([np.eye(size - 1), -np.ones(size - 1)])
        legend = f"each level against the mean of all (contr.sum), in the order {', '.join(levels)}"
        other = f"“{levels[1]}”" if size == 2 else f"the average of its {size} levels"
        words = [
            (str(k + 1), call("-", call("(", tests[k]), call("(", tests[-1])), a, other)
            for k, a in enumerate(levels[:-1])
        ]
    else:
        table, at_zero = np.eye(size)[:, 1:], f"where {name} is “{first}”"
        legend = f"each level against “{first}”"
        words = [(b, tests[k], b, f"“{first}”") for k, b in enumerate(levels[1:], 1)]
    parts = [
        Part(
            label + suffix,
            test,
            f"{name} “{level}” rather than {other}",
            values,
            when=f"when {name} is “{level}” rather than {other}",
            # Sum coding puts each of two levels half their difference from the mean.
            span=2 if contrasts == "sum" and size == 2 else 1,
            label=f"{label} {level}-mean" if contrasts == "sum" else "",
        )
        for (suffix, test, level, other), values in zip(words, table.T, strict=True)
    ]
    return Coding(parts, table, sides, at_zero, legend)


def _code_numbers(expression: Expression, variable: Variable, rows: Mask) -> Coding:
    assert variable.numbers is not None
    table = variable.numbers[:, None] if variable.powers is None else variable.powers
    count = table.shape[1]
    parts = [
        Part(
            write(expression) + suffix,
            expression,
            f"one unit more of {variable.name}{suffix}",
            np.eye(count + 1)[place + 1],
            when=f"for each unit more of {variable.name}{suffix}",
        )
        for place in range(count)
        for suffix in [str(place + 1) if count > 1 else ""]
    ]
    sides = [side[rows] for side in variable.sides]
    return Coding(parts, table, sides, f"where {variable.name} is 0")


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
            f"“{name}” is “{levels[0]}” in every response used, so it has no effect to estimate. "
            "Leave it out, or use more of the responses.",
        )
    if len(levels) > MAX_COLUMNS:
        raise UserError(
            f"“{name}” has {len(levels):,} levels: use it as a grouping factor instead."
        )
