"""The fixed and random design of each method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from math import prod

import numpy as np

from wordlikeness.analysis.coding import Floats, Mask
from wordlikeness.analysis.regression.contrasts import MAX_COLUMNS, Coding, Part, code_predictor
from wordlikeness.analysis.regression.formula import Formula, Term, written
from wordlikeness.analysis.regression.random_effects import RandomTerm
from wordlikeness.analysis.regression.specification import CannotFit, Method, Specification
from wordlikeness.analysis.regression.trials import Variable
from wordlikeness.models.errors import UserError

INTERCEPT = "(Intercept)"
MAX_CELLS = 40_000_000
FEW_LEVELS = 5


@dataclass(frozen=True)
class Column:
    """A column of the model matrix: the product of one part from each variable of its term."""

    term: Term
    parts: tuple[Part, ...]
    sides: list[Floats]

    @property
    def name(self) -> str:
        return ":".join(part.name for part in self.parts)


def fixed_columns(
    formula: Formula, variables: dict[str, Variable], rows: Mask, spec: Specification
) -> list[Column]:
    """R's model matrix, without the intercept, for each side of a trial."""
    columns: list[Column] = []
    for place, term in enumerate(formula.terms):
        codings = []
        for name in term:
            # R's rule: contrasts if the term without this factor is already in the model.
            rest = set(term) - {name}
            contrast = not rest or any(rest <= set(other) for other in formula.terms[:place])
            codings.append(code_predictor(variables[name], rows, spec, contrast))
        count = len(columns) + prod(len(coding.parts) for coding in codings)
        if count > MAX_COLUMNS or count * rows.sum() > MAX_CELLS:
            raise UserError(
                f"With “{written(term)}” the formula has {count:,} coefficients, too many to fit. "
                "A factor with many levels is better as a grouping factor."
            )
        columns += cross_codings(term, codings)
    return columns


def cross_codings(term: Term, codings: Sequence[Coding]) -> list[Column]:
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


def combine_sides(sides: list[Floats], method: Method) -> Floats:
    """Left less right for `paired`; left above right for `split`."""
    return sides[0] - sides[1] if method == "paired" else np.concatenate(sides)


def drop_redundant(
    columns: list[Column], method: Method, size: int, notes: list[str]
) -> tuple[list[Column], Floats]:
    """Drop, as lme4 does, each column that those before it determine. Also gives the matrix."""
    kept: list[Column] = []
    basis = np.empty((len(columns) + 1, size))
    basis[0] = size**-0.5
    for column in columns:
        values = left = combine_sides(column.sides, method)
        before = basis[: len(kept) + 1]
        for _ in range(2):  # once more removes the rounding error
            left = left - (before @ left) @ before
        if np.linalg.norm(left) <= 1e-7 * np.linalg.norm(values):
            notes.append(
                f"“{column.name}” has no estimate: in these responses it does not vary, or the "
                "terms before it determine it (rank deficiency). Their estimates include any "
                "effect that it has."
            )
            continue
        kept.append(column)
        basis[len(kept)] = left / np.linalg.norm(left)
    matrix = np.array([combine_sides(column.sides, method) for column in kept])
    return kept, matrix.reshape(len(kept), size).T


def random_term(group: Variable, slope: Column | None, rows: Mask, method: Method) -> RandomTerm:
    """A group's intercepts, or its slopes for one column."""
    name = group.name
    levels, codes = group.factor(rows)
    values = slope.sides if slope else [np.ones(len(side)) for side in codes]
    if method == "paired" and (slope or group.unit == "item"):
        same = codes[0] == codes[1]
        entries = [(codes[0], values[0] - same * values[1])]
        if not same.all():
            entries.append((codes[1], (same - 1.0) * values[1]))
    elif method == "paired":
        entries = [(codes[0], values[0])]
    else:
        if method == "split" and group.unit != "item" and not slope:
            name, codes = f"{name}_side", [2 * codes[0], 2 * codes[1] + 1]
            levels = [f"{level}:{side}" for level in levels for side in ("left", "right")]
        entries = [(np.concatenate(codes), np.concatenate(values))]
    return RandomTerm(name, slope.name if slope else INTERCEPT, levels, entries)


def check_group_size(group: Variable, rows: Mask, method: Method, notes: list[str]) -> None:
    count = len(set(group.cells_in(rows)))
    if count < 2:
        raise CannotFit(
            "too_little_data",
            f"There is only one {group.name} in the responses used. It takes at least two, and "
            f"better {FEW_LEVELS} or more, to estimate how much they differ.",
        )
    if method == "linear" and count >= rows.sum():
        raise CannotFit(
            "too_little_data",
            f"Each {group.name} has a single rating, so its effect cannot be told from noise.",
        )
    if count < FEW_LEVELS:
        notes.append(
            f"“{group.name}” has only {count} levels, too few to estimate their variation "
            "well. Treat the intervals and p-values as rough."
        )
