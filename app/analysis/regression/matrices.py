"""The fixed and random design of each method."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, product
from math import prod

import numpy as np

from wordlikeness.analysis.coding import Codes, Floats, Mask
from wordlikeness.analysis.regression.formula import Formula, Term, parse, quoted, written
from wordlikeness.analysis.regression.random_effects import RandomTerm
from wordlikeness.analysis.regression.specification import CannotFit, Specification
from wordlikeness.analysis.regression.trials import NUMBER, Variable
from wordlikeness.models.errors import UserError

INTERCEPT = "(Intercept)"
MAX_COLUMNS = 200
MAX_CELLS = 40_000_000
MAX_RANDOM_TERMS = 30
FEW_LEVELS = 5


@dataclass(frozen=True)
class Column:
    term: Term
    name: str
    phrases: tuple[str, ...]  # what each variable's part of it means
    sides: list[Floats]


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
            codings.append(_coding(variables[name], rows, spec.levels.get(name, ()), contrast))
        count = len(columns) + prod(len(names) for names, _, _ in codings)
        if count > MAX_COLUMNS or count * rows.sum() > MAX_CELLS:
            raise UserError(
                f"With “{written(term)}” the formula has {count:,} coefficients, too many to fit. "
                "A factor with many levels is better as a grouping factor."
            )
        for backwards in product(*(range(len(names)) for names, _, _ in reversed(codings))):
            chosen = list(zip(codings, reversed(backwards), strict=True))
            labels = [names[k] for (names, _, _), k in chosen]
            sides = [
                reduce(np.multiply, (table[codes[side], k] for (_, table, codes), k in chosen))
                for side in range(len(codings[0][2]))
            ]
            name = ":".join(label for label, _ in labels)
            columns.append(Column(term, name, tuple(phrase for _, phrase in labels), sides))
    return columns


def _coding(
    variable: Variable, rows: Mask, order: tuple[str, ...], contrast: bool
) -> tuple[list[tuple[str, str]], Floats, list[Codes]]:
    """Each column's name and meaning, a table of values, and each side's rows in that table."""
    name, label = variable.name, quoted(variable.name)
    if variable.numbers is not None:
        sides = [side[rows] for side in variable.sides]
        return [(label, f"one unit more of {name}")], variable.numbers[:, None], sides
    levels, codes = variable.factor(rows, order)
    size = len(levels)
    words = [level for level in levels if not NUMBER.fullmatch(level)]
    if not order and name not in ("item", "participant") and 0 < len(words) <= size / 5:
        raise UserError(
            f"“{name}” holds numbers, but also “{words[0]}”. Correct that cell or leave it "
            "blank; or give the order of the levels, to use the column as a factor."
        )
    if size < 2:
        raise CannotFit(
            "too_little_data",
            f"“{name}” is “{levels[0]}” in every response used, so it has no effect to estimate.",
        )
    if size > MAX_COLUMNS:
        raise UserError(f"“{name}” has {size:,} levels: use it as a grouping factor instead.")
    if not contrast:
        return [(label + level, f"{name} “{level}”") for level in levels], np.eye(size), codes
    if order:
        names = [
            (f"{label}{b}-{a}", f"{name} “{b}” rather than “{a}”") for a, b in pairwise(levels)
        ]
        steps = np.tri(size, size - 1, -1)
        return names, steps - steps.mean(axis=0), codes
    names = [(label + b, f"{name} “{b}” rather than “{levels[0]}”") for b in levels[1:]]
    return names, np.eye(size)[:, 1:], codes


def combined(sides: list[Floats], method: str) -> Floats:
    """Left less right for `paired`; left above right for `split`."""
    return sides[0] - sides[1] if method == "paired" else np.concatenate(sides)


def estimable(
    columns: list[Column], variables: dict[str, Variable], method: str, size: int, notes: list[str]
) -> tuple[list[Column], Floats]:
    """Drop, as lme4 does, each column that those before it determine."""
    kept: list[Column] = []
    basis = np.empty((len(columns) + 1, size))
    basis[0] = size**-0.5
    for column in columns:
        if method == "paired" and not any(variables[name].of_item for name in column.term):
            notes.append(
                f"“{column.name}” is the same for both items of a trial, so it cannot favour "
                "either and has no estimate. Its interactions with the items' attributes can."
            )
            continue
        values = left = combined(column.sides, method)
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
    if columns and not kept:
        raise CannotFit("too_little_data", "None of the predictors can be estimated.")
    return kept, np.array([combined(c.sides, method) for c in kept]).reshape(len(kept), size).T


def slope_terms(spec: Specification) -> list[tuple[str, Term]]:
    """Each slope's group, and its term as the fixed formula writes it."""
    fixed = {frozenset(term): term for term in parse(spec.fixed).terms}
    slopes = [(slope.group, term) for slope in spec.slopes for term in parse(slope.term).terms]
    for _, term in slopes:
        if frozenset(term) not in fixed:
            raise UserError(f"A random slope for “{written(term)}” needs it in the formula too.")
    return list(dict.fromkeys((group, fixed[frozenset(term)]) for group, term in slopes))


def random_terms(
    spec: Specification,
    columns: list[Column],
    variables: dict[str, Variable],
    rows: Mask,
    notes: list[str],
) -> list[RandomTerm]:
    wanted: list[tuple[str, Column | None]] = [(g, None) for g in dict.fromkeys(spec.random)]
    wanted += [(g, c) for g, term in slope_terms(spec) for c in columns if c.term == term]
    if len(wanted) > MAX_RANDOM_TERMS:
        raise UserError(f"A regression can have {MAX_RANDOM_TERMS} random terms at most.")
    terms = []
    for group, column in wanted:
        levels, codes = variables[group].factor(rows)
        if len(levels) < 2:
            raise CannotFit(
                "too_little_data",
                f"There is only one {group} in the responses used. It takes at least two, and "
                f"better {FEW_LEVELS} or more, to estimate how much they differ.",
            )
        if spec.method == "linear" and len(levels) >= rows.sum():
            raise CannotFit(
                "too_little_data",
                f"Each {group} has a single rating, so its effect cannot be told from noise.",
            )
        if len(levels) < FEW_LEVELS:
            notes.append(
                f"“{group}” has only {len(levels)} levels, too few to estimate their variation "
                "well. Treat the intervals and p-values as rough."
            )
        ones = [np.ones(len(side)) for side in codes]
        values, of_item = column.sides if column else ones, variables[group].of_item
        if spec.method == "paired" and of_item:
            same = codes[0] == codes[1]
            left, right = values[0] - same * values[1], (same - 1.0) * values[1]
            entries = [(codes[0], left), (codes[1], right)]
        elif spec.method == "paired":
            entries = [(codes[0], values[0] - values[1] if column else ones[0])]
        else:
            if spec.method == "split" and not of_item and not column:
                group, codes = f"{group}_side", [2 * codes[0], 2 * codes[1] + 1]
                levels = [f"{level}:{side}" for level in levels for side in ("left", "right")]
            entries = [(np.concatenate(codes), np.concatenate(values))]
        terms.append(RandomTerm(group, column.name if column else INTERCEPT, levels, entries))
    return terms
