"""The fixed and random design of each method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from math import prod

import numpy as np

from wordlikeness.analysis.coding import Floats, Mask
from wordlikeness.analysis.regression.contrasts import MAX_COLUMNS, Coding, Part
from wordlikeness.analysis.regression.expressions import Expression
from wordlikeness.analysis.regression.formula import Formula, Term, write_term
from wordlikeness.analysis.regression.random_effects import RandomTerm
from wordlikeness.analysis.regression.specification import CannotFit, Method
from wordlikeness.analysis.regression.variables import Variable
from wordlikeness.models.errors import UserError

INTERCEPT = "(Intercept)"
MAX_CELLS = 40_000_000
FEW_LEVELS = 5


@dataclass(frozen=True, eq=False)
class Column:
    """A column of a model matrix: the product of one part from each variable of its term."""

    term: Term
    parts: tuple[Part, ...]
    sides: list[Floats]

    @property
    def name(self) -> str:
        return ":".join(part.name for part in self.parts) or INTERCEPT


def make_intercept(size: int, sides: int) -> Column:
    return Column((), (), [np.ones(size)] * sides)


def make_columns(
    formula: Formula, code: Callable[[Expression, bool], Coding], intercept: Column
) -> list[Column]:
    """R's model matrix, for each side of a trial. `code` codes a variable, by contrasts or not."""
    columns, has_mean = [intercept] if formula.intercept else [], formula.intercept
    for place, term in enumerate(formula.terms):
        codings = []
        for variable in term:
            # R's rule: contrasts if the term without this factor is already in the model. With no
            # intercept, the first such factor stands in for it.
            rest = set(term) - {variable}
            contrast = not rest or any(rest <= set(other) for other in formula.terms[:place])
            if contrast and not has_mean and code(variable, True).legend:
                contrast, has_mean = False, True
            codings.append(code(variable, contrast))
        count = len(columns) + prod(len(coding.parts) for coding in codings)
        if count > MAX_COLUMNS or count * len(intercept.sides[0]) > MAX_CELLS:
            raise UserError(
                f"With “{write_term(term)}” the formula has {count:,} coefficients, too many to "
                "fit. A factor with many levels is better as a grouping factor."
            )
        columns += _cross_codings(term, codings)
    return columns


def _cross_codings(term: Term, codings: Sequence[Coding]) -> list[Column]:
    """A term's columns, in R's order: the first variable changes fastest."""
    columns = []
    for backwards in product(*(range(len(coding.parts)) for coding in reversed(codings))):
        chosen = list(zip(codings, reversed(backwards), strict=True))
        sides = [
            reduce(np.multiply, (coding.table[coding.sides[side], k] for coding, k in chosen))
            for side in range(len(codings[0].sides))
        ]
        columns.append(Column(term, tuple(coding.parts[k] for coding, k in chosen), sides))
    return columns


def combine_sides(column: Column, method: Method) -> Floats:
    """Left less right for `paired`, whose intercept is side bias; left above right for `split`."""
    if method != "paired":
        return np.concatenate(column.sides)
    return column.sides[0] - column.sides[1] if column.term else column.sides[0]


@dataclass(frozen=True)
class FixedEffects:
    columns: list[Column]  # those that have an estimate
    x: Floats
    basis: Floats  # orthonormal rows that span the columns


def drop_redundant(columns: list[Column], method: Method, notes: list[str]) -> FixedEffects:
    """Drop, as lme4 does, each column that those before it determine."""
    kept: list[Column] = []
    basis = np.array([combine_sides(column, method) for column in columns])
    for column in columns:
        values = left = combine_sides(column, method)
        before = basis[: len(kept)]
        for _ in range(2):  # once more removes the rounding error
            left = left - (before @ left) @ before
        if np.linalg.norm(left) <= 1e-7 * np.linalg.norm(values):
            notes.append(
                f"“{column.name}” has no estimate: in these responses it does not vary, or the "
                "terms before it determine it (rank deficiency). Their estimates include any "
                "effect that it has."
            )
            continue
        basis[len(kept)] = left / np.linalg.norm(left)
        kept.append(column)
    x = np.array([combine_sides(column, method) for column in kept]).T
    return FixedEffects(kept, x, basis[: len(kept)])


def make_random_term(
    group: Variable, columns: list[Column], rows: Mask, method: Method
) -> RandomTerm:
    """A group's effects for these columns."""
    levels, codes = group.factor(rows)
    values = [np.column_stack(side) for side in zip(*(c.sides for c in columns), strict=True)]
    if method != "paired":
        entries = [(np.concatenate(codes), np.concatenate(values))]
    elif group.unit != "item":
        entries = [(codes[0], np.column_stack([combine_sides(c, method) for c in columns]))]
    else:
        same = (codes[0] == codes[1])[:, None]
        entries = [(codes[0], values[0] - same * values[1])]
        if not same.all():
            entries.append((codes[1], (same - 1.0) * values[1]))
    return RandomTerm(group.name, [column.name for column in columns], levels, entries)


def check_group_size(term: RandomTerm, method: Method, notes: list[str]) -> None:
    count, rows = len(term.levels), len(term.entries[0][0])
    if count < 2:
        raise CannotFit(
            "too_little_data",
            f"There is only one {term.group} in the responses used. It takes at least two, and "
            f"better {FEW_LEVELS} or more, to estimate how much they differ.",
        )
    if method == "linear" and count >= rows:
        raise CannotFit(
            "too_little_data",
            f"Each {term.group} has a single response, so its effect cannot be told from noise. "
            "Leave that grouping factor out.",
        )
    if count * len(term.names) >= rows + (method != "linear"):
        raise CannotFit(
            "too_little_data",
            f"The term by {term.group} has {count * len(term.names):,} random effects for "
            f"{rows:,} responses, so they cannot be told from noise. Give it fewer slopes.",
        )
    if count < FEW_LEVELS:
        notes.append(
            f"“{term.group}” has only {count} levels, too few to estimate their variation "
            "well. Treat the intervals and p-values as rough."
        )
