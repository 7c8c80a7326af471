"""The functions that a formula may apply to columns, worked out as R works them out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import Floats, Mask
from wordlikeness.analysis.regression.expressions import (
    Call,
    Expression,
    Text,
    list_columns,
    walk,
    write,
)
from wordlikeness.analysis.regression.formula import Formula
from wordlikeness.analysis.regression.r_syntax import r_number
from wordlikeness.analysis.regression.variables import Unit, Variable, sort_levels, tidy_cell
from wordlikeness.models.errors import UserError

MAX_DEGREE = 10
LARGEST = 1e40
OF_ONE: dict[str, Callable[[Floats], Floats]] = {
    **{"log": np.log, "log2": np.log2, "log10": np.log10, "log1p": np.log1p, "exp": np.exp},
    **{"sqrt": np.sqrt, "abs": np.abs, "-": np.negative},
    **dict.fromkeys(["(", "I", "+", "as.numeric"], np.positive),
}
OF_TWO = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
TESTS = {
    **{"==": np.equal, "!=": np.not_equal, "<": np.less, ">": np.greater},
    **{"<=": np.less_equal, ">=": np.greater_equal, "&": np.logical_and, "|": np.logical_or},
}
FACTORS = ("factor", "as.factor", "ordered", "relevel")
PARAMETERS = {
    "log": ("x", "base"),
    "scale": ("x", "center", "scale"),
    "poly": ("x", "degree", "raw"),
    "relevel": ("x", "ref"),
    **dict.fromkeys(["factor", "ordered"], ("x", "levels")),
}
KNOWN = (
    "log, log2, log10, log1p, exp, sqrt, abs, scale, poly, factor, relevel, as.numeric, I and "
    "ifelse (between two numbers)"
)


class Transforms:
    """Makes a variable of an expression. Values are worked out for each side of each trial.

    `scale` and `poly` take their measure from the `base` trials, as R does from all the rows
    before it drops incomplete ones.
    """

    def __init__(self, columns: Mapping[str, Variable], base: Mask) -> None:
        self.columns, self.base = columns, base

    def apply(self, expression: Expression) -> Variable:
        if isinstance(expression, str):
            return self.columns[expression]
        sources = [self.columns[name] for name in list_columns(expression)]
        if not sources:
            raise UserError(f"“{write(expression)}” names no column.")
        if isinstance(expression, Call) and expression.name in FACTORS:
            return replace(self._make_factor(expression), name=write(expression))
        units = {source.unit for source in sources}
        count = len(sources[0].sides)
        unit: Unit = "item" if count > 1 and "item" in units else "trial"
        unit = units.pop() if len(units) == 1 else unit
        values = self.compute(expression)
        if is_test(expression):
            codes = np.nan_to_num(values, nan=2).astype(np.intp)
            cells, sides = ["FALSE", "TRUE", ""], np.split(codes, count)
            return Variable(write(expression), unit, cells, None, sides)
        sides = np.split(np.arange(len(values)), count)
        if values.ndim == 1:
            return Variable(write(expression), unit, [], values, sides)
        return Variable(write(expression), unit, [], values[:, 0], sides, powers=values)

    def compute(self, expression: Expression, at: Mapping[str, float] | None = None) -> Floats:
        """A value for each side of each trial, and then one for the columns' values in `at`."""
        with np.errstate(all="ignore"):
            if isinstance(expression, Call) and expression.name == "poly":
                return self._make_polynomial(expression, at)
            return self._compute(expression, at)

    def _compute(self, expression: Expression, at: Mapping[str, float] | None) -> Floats:
        match expression:
            case float():
                return np.asarray(expression)
            case str():
                column = self.columns[expression]
                if column.numbers is None:
                    raise UserError(
                        f"“{expression}” is a factor or holds words, so the formula cannot "
                        "calculate with it. Use it as it is, or correct the cells."
                    )
                values = column.numbers[np.concatenate(column.sides)]
                return values if at is None else np.append(values, at[expression])
            case Call("==" | "!=" | "%in%" as sign, (left, right)) if sign == "%in%" or isinstance(
                right, Text
            ):
                found = self._look_for(left, _read_constants(right))
                return 1 - found if sign == "!=" else found
            case Call(name, (left, right)) if name in OF_TWO or name in TESTS:
                a, b = self._compute(left, at), self._compute(right, at)
                return np.where(np.isnan(a + b), np.nan, (OF_TWO | TESTS)[name](a, b))
            case Call("ifelse", (test, yes, no)):
                holds = self._compute(test, at)
                chosen = np.where(holds, self._compute(yes, at), self._compute(no, at))
                return np.where(np.isnan(holds), np.nan, chosen)
            case Call("scale"):
                given = _read_arguments(expression)
                values = self._compute(given["x"], at)
                values = values - _read_amount(given.get("center"), self._in_base(values).mean())
                known = self._in_base(values)
                spread = float(np.sqrt(known @ known / (len(known) - 1)))
                return np.asarray(values / _read_amount(given.get("scale"), spread, off=1))
            case Call("log", (_, _)):
                given = _read_arguments(expression)
                return np.log(self._compute(given["x"], at)) / float(np.log(_number(given["base"])))
            case Call(name) if name in OF_ONE:
                return OF_ONE[name](self._compute(_read_arguments(expression)["x"], at))
        raise UserError(
            f"A formula cannot work out “{write(expression)}”. Its functions are {KNOWN}. "
            "Anything else can be a column of its own."
        )

    def _in_base(self, values: Floats) -> Floats:
        if not values.ndim:
            raise UserError("scale and poly need a column.")
        sides = len(next(iter(self.columns.values())).sides)
        own = values[: sides * len(self.base)][np.tile(self.base, sides)]
        return own[np.isfinite(own)] if np.isfinite(own).any() else np.full(1, np.nan)

    def _look_for(self, expression: Expression, wanted: list[str]) -> Floats:
        factor = self._as_factor(expression)
        found = [np.nan if cell in factor.missing else cell in wanted for cell in factor.cells]
        return np.array(found, dtype=float)[np.concatenate(factor.sides)]

    def _make_polynomial(self, expression: Call, at: Mapping[str, float] | None) -> Floats:
        """Orthonormal over the base trials, by the three-term recurrence."""
        given = _read_arguments(expression)
        x, degree = self._compute(given["x"], at), _number(given.get("degree", 1.0))
        if degree not in range(1, MAX_DEGREE + 1):
            raise UserError(f"The degree of poly is a whole number from 1 to {MAX_DEGREE}.")
        if _read_amount(given.get("raw", 0.0), 1):
            return np.asarray(x[:, None] ** np.arange(1, degree + 1))
        if (distinct := len(np.unique(self._in_base(x)))) <= degree:
            raise UserError(
                f"“{write(expression)}” needs more than {degree:g} different values, and there "
                f"are {distinct}. Lower the degree."
            )
        x = x - self._in_base(x).mean()
        columns = [x**0 * np.where(np.isfinite(x), len(self._in_base(x)) ** -0.5, np.nan)]
        for _ in range(int(degree)):
            column = x * columns[-1]
            for earlier in columns[-2:]:
                column = column - self._in_base(column * earlier).sum() * earlier
            columns.append(column / np.linalg.norm(self._in_base(column)))
        return np.column_stack(columns[1:])

    def _as_factor(self, expression: Expression) -> Variable:
        variable = self.apply(expression)
        if variable.numbers is None:
            return variable
        codes, values = pd.factorize(variable.numbers, use_na_sentinel=False)
        cells = [r_number(value) if np.isfinite(value) else "" for value in values]
        sides = [codes[side] for side in variable.sides]
        return Variable(variable.name, variable.unit, cells, None, sides, declared=True)

    def _make_factor(self, expression: Call) -> Variable:
        given = _read_arguments(expression)
        factor = replace(self._as_factor(given["x"]), declared=True)
        if "levels" in given:
            return replace(factor, order=tuple(dict.fromkeys(_read_constants(given["levels"]))))
        if expression.name != "relevel":
            return factor
        levels = factor.order or sort_levels(set(factor.cells) - factor.missing)
        first = given.get("ref")
        if not isinstance(first, Text) or first.value not in levels:
            raise UserError(
                f"relevel needs ref = one of the levels in quotes, such as “{levels[-1]}”."
            )
        return replace(factor, order=tuple(dict.fromkeys([first.value, *levels])))


def find_poly_columns(formula: Formula) -> list[str]:
    """The columns inside `poly`, which in R may have no missing value."""
    slopes = [variable for bar in formula.bars for variable in bar.effects.variables]
    parts = (part for variable in formula.variables + slopes for part in walk(variable))
    return list_columns(*(p for p in parts if isinstance(p, Call) and p.name == "poly"))


def check_finite(variable: Variable, rows: Mask) -> None:
    """R would drop some such rows and stop at others. Neither is the model that was meant."""
    if lacking := int((rows & ~variable.known()).sum()):
        hint = "Look for a division by 0, a negative root or the scale of a constant."
        if "log" in variable.name:
            hint = "A log needs numbers above 0: try log(x + 1), or leave those responses out."
        raise UserError(f"“{variable.name}” has no value in {lacking:,} of the responses. {hint}")
    numbers = variable.numbers
    if numbers is not None and (np.abs(numbers[variable.places(rows)]) > LARGEST).any():
        raise UserError(f"“{variable.name}” has numbers too large to fit. Rescale it.")


def is_test(expression: Expression) -> bool:
    match expression:
        case Call("I" | "(", (inner,)):
            return is_test(inner)
        case Call(name):
            return name in TESTS or name == "%in%"
    return False


def _read_arguments(expression: Call) -> dict[str, Expression]:
    names = PARAMETERS.get(expression.name, ("x",))
    given: dict[Any, Expression] = {}
    unnamed = []
    for argument in expression.arguments:
        if isinstance(argument, Call) and argument.name == "=":
            given[argument.arguments[0]] = argument.arguments[1]
        else:
            unnamed.append(argument)
    given |= zip([name for name in names if name not in given], unnamed, strict=False)
    if "x" not in given or len(given) < len(expression.arguments) or not set(given) <= set(names):
        raise UserError(f"In “{write(expression)}”, {expression.name} takes {', '.join(names)}.")
    return given


def _read_amount(argument: Expression | None, usual: float, off: float = 0) -> float:
    """An argument that is TRUE for the usual amount, FALSE for none, or a number."""
    match argument:
        case None | Call("TRUE" | "T", ()):
            return usual
        case Call("FALSE" | "F", ()):
            return off
    return _number(argument)


def _number(expression: Expression) -> float:
    match expression:
        case float():
            return expression
        case Call("-", (float(size),)):
            return -size
    raise UserError(f"The formula needs a number in place of “{write(expression)}”.")


def _read_constants(expression: Expression) -> list[str]:
    match expression:
        case Text(value):
            return [tidy_cell(value)]
        case Call("c", arguments):
            return [text for argument in arguments for text in _read_constants(argument)]
    return [r_number(_number(expression))]
