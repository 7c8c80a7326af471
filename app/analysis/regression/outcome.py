"""The response of a regression as numbers, with what they stand for in words."""

from dataclasses import dataclass

import numpy as np

from wordlikeness.analysis.coding import Codes, Floats, Mask, is_constant
from wordlikeness.analysis.regression.r_syntax import r_number
from wordlikeness.analysis.regression.specification import CannotFit, Method
from wordlikeness.analysis.regression.variables import NUMBER, Variable
from wordlikeness.models.errors import UserError

MAX_SCALE_POINTS = 30
SUCCESSES = {"1", "yes", "y", "true", "t", "correct"}
FAILURES = {"0", "no", "n", "false", "f", "incorrect", "wrong"}


@dataclass(frozen=True)
class Outcome:
    values: Floats  # for a logit, each answer's place among the `points`
    points: tuple[str, ...] = ()  # of a logit's scale; for `logistic`, the cells that count as 1


def read_outcome(variable: Variable, rows: Mask, method: Method, notes: list[str]) -> Outcome:
    if variable.powers is not None:
        raise UserError("poly() is for predictors. The response is a single column.")
    if variable.numbers is None:
        if len({cell.lower() for cell in variable.cells_in(rows)}) < 2:
            raise _constant(variable.name, variable.cells_in(rows)[0])
        if method == "logistic":
            return _read_two_words(variable, rows)
        levels, (codes,) = variable.factor(rows)
        words = [level for level in levels if not NUMBER.fullmatch(level)]
        if method == "linear":
            found = f"holds words, such as “{words[0]}”" if words else "is a factor"
            raise UserError(
                f"The linear method needs numbers as its response, and “{variable.name}” {found}. "
                "Correct the cells, or use the logistic or ordinal method."
            )
        if words and not variable.order and len(levels) > 2:
            raise UserError(f"Give the order of the levels of “{variable.name}”, lowest first.")
        return _make_scale(codes, levels)
    values = variable.numbers[variable.sides[0][rows]]
    if is_constant(values):
        raise _constant(variable.name, f"{values[0]:g}")
    if method == "ordinal":
        points, codes = np.unique(values, return_inverse=True)
        notes += _note_unused(points)
        return _make_scale(codes, [r_number(point) for point in points[: MAX_SCALE_POINTS + 1]])
    if method == "logistic" and (stray := np.setdiff1d(values, [0, 1])).size:
        raise UserError(
            f"The logistic method needs a response of 0 and 1, and “{variable.name}” holds "
            f"the value {stray[-1]:g}. Use the linear or ordinal method, or a response such as "
            f"I({variable.name} > {np.median(np.unique(values)):g})."
        )
    return Outcome(values)


def _constant(name: str, value: str) -> CannotFit:
    return CannotFit("constant", f"Every {name} is {value}, so there is nothing to explain.")


def _make_scale(codes: Codes, points: list[str]) -> Outcome:
    if len(points) > MAX_SCALE_POINTS:
        raise UserError(
            f"The response takes {codes.max() + 1:,} values, and the ordinal method is for scales "
            f"of up to {MAX_SCALE_POINTS} points. Use the linear method."
        )
    return Outcome(codes.astype(float), tuple(points))


def _note_unused(points: Floats) -> list[str]:
    if (points != points.round()).any() or np.ptp(points) >= MAX_SCALE_POINTS:
        return []
    unused = " or ".join(f"{p:g}" for p in np.setdiff1d(np.arange(points[0], points[-1]), points))
    note = (
        f"Nobody gave the rating {unused}, so the thresholds are between the points that were used."
    )
    return [note] if unused else []


def _read_two_words(variable: Variable, rows: Mask) -> Outcome:
    """1 for yes, true or correct. Of two other words the second is 1, as in glmer."""
    levels, (codes,) = variable.factor(rows)
    if not variable.order and {level.lower() for level in levels} <= SUCCESSES | FAILURES:
        successes = [level for level in levels if level.lower() in SUCCESSES]
    elif len(levels) > 2:
        raise UserError(
            f"The logistic method needs a response with two values, and “{variable.name}” has "
            f"{len(levels):,}, such as “{'”, “'.join(levels[:3])}”. Choose one to count, as in "
            f'I({variable.name} == "{levels[0]}").'
        )
    else:
        successes = levels[1:]
    return Outcome(np.isin(levels, successes)[codes].astype(float), tuple(successes))
