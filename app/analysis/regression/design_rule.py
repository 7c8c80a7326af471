"""The random effects that a design calls for, by one rule for every fit.

Each sampled unit gets an intercept, and a slope for whatever varies within it (Barr et al. 2013).
The units are participants, items, and the clusters that a column sorts either into.

A column of the participants counts only if a predictor that describes people is constant within it,
and `list` never does. A term is left out if the predictors or another term already stand for it, as
an item's intercept does for a set's slope when each set has one item in each condition.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from statistics import median

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import Codes, Floats, Mask, count_distinct
from wordlikeness.analysis.regression.checks import is_absorbed
from wordlikeness.analysis.regression.expressions import Expression, list_columns
from wordlikeness.analysis.regression.formula import Formula, Term
from wordlikeness.analysis.regression.matrices import FEW_LEVELS, make_intercept, make_random_term
from wordlikeness.analysis.regression.specification import Method
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.analysis.regression.variables import MISSING_NUMBER, NUMBER, Variable

SAMPLED = ("onset", "tail", "set")  # known to be clusters, however few and however numbered
MANIPULATED = ("attestedness", "sonority", "condition")
MAX_ORDER = 6  # an interaction of more predictors has more slopes than a regression may

Predictors = dict[Expression, Variable]


def derive_groups(
    trials: Trials, predictors: Predictors, rows: Mask, basis: Floats, method: Method
) -> list[str]:
    """The columns that get random intercepts. `basis` spans the fixed effects."""
    used, intercept = list_columns(*predictors), make_intercept(rows.sum(), len(trials.sides))
    groups = [name for name in trials.sampled if name not in used]
    partitions = set()
    for name in [*trials.names("item"), *trials.names("participant")]:
        if name in used or name in groups:
            continue
        group = trials.group(name, keep_blank=True)
        # People are dealt their lists at random, so those who share one have nothing in common.
        if not _is_cluster(group, rows) or (group.unit, name) == ("participant", "list"):
            continue
        codes = _codes(group, rows)
        # People share a great deal by chance. It matters where a predictor goes with the cluster.
        if group.unit == "participant" and not any(
            predictor.unit == "participant" and not _varies(_codes(predictor, rows), codes).any()
            for predictor in predictors.values()
        ):
            continue
        partition = pd.factorize(codes)[0].tobytes()
        if partition not in partitions and not is_absorbed(
            make_random_term(group, [intercept], rows, method), basis
        ):
            groups.append(name)
        partitions.add(partition)
    return groups


def derive_slopes(
    trials: Trials,
    formula: Formula,
    predictors: Predictors,
    group: Variable,
    rows: Mask,
    method: Method,
) -> Iterator[Term]:
    """The terms that get a random slope by this group."""
    clusters = _codes(group, rows)
    codes = {name: _codes(predictor, rows) for name, predictor in predictors.items()}
    within = {name for name in codes if _varies(codes[name], clusters).sum() > 1}
    for term in _terms_within(formula, within):
        units = {group.unit, *(predictors[name].unit for name in term)}
        if method == "paired" and "item" not in units:
            continue  # the same on both sides, so it cancels
        if units in ({"item"}, {"participant"}):
            members = _codes(trials.group(group.unit, keep_blank=True), rows)
        elif method == "linear":
            members = np.arange(len(clusters))
        else:  # a logit has no residual variance that could stand in for the slope
            yield term
            continue
        # With one member in each cell, a slope would be the members' own variation over again.
        # A line, though, is told from its scatter by any three points.
        cells = _cross(clusters, *(codes[name] for name in term))
        lines = _cross(clusters, *(codes[n] for n in term if predictors[n].numbers is None))
        points = count_distinct(lines, lines.max() + 1, members)
        if _varies(members, cells).sum() > 1 or (points > 2).sum() > 1:
            yield term


def _terms_within(formula: Formula, within: set[Expression]) -> list[Term]:
    """Every product of predictors that vary within the group and meet in a term."""
    found: dict[Term, None] = {}
    for term in formula.terms:
        varying = [name for name in term if name in within][:MAX_ORDER]
        for size in range(len(varying)):
            found |= dict.fromkeys(combinations(varying, size + 1))
    return sorted(found, key=len)


def _is_cluster(group: Variable, rows: Mask) -> bool:
    """Whether a column labels sampled sets, rather than measuring or naming conditions."""
    sizes = Counter(cell for cell in group.cells_in(rows) if cell.lower() not in MISSING_NUMBER)
    name = group.name.lower()
    if name in MANIPULATED or sum(size > 1 for size in sizes.values()) < 2:
        return False
    if name in SAMPLED:
        return True
    if len(sizes) < FEW_LEVELS:
        return False
    if not all(map(NUMBER.fullmatch, sizes)):
        return True
    # Numbers are labels if they count from 1, or are whole and mark sets of about one size.
    labels = [cell.removesuffix(".0") for cell in set(group.cells) if NUMBER.fullmatch(cell)]
    counting = set(labels) == {str(number + 1) for number in range(len(labels))}
    even = max(sizes.values()) <= 2 * median(sizes.values())
    return counting or (even and all(label.isdigit() for label in labels))


def _codes(variable: Variable, rows: Mask) -> Codes:
    """A code for the value on each side of each trial."""
    values = np.array(variable.cells, object) if variable.numbers is None else variable.numbers
    return np.asarray(pd.factorize(values)[0][variable.places(rows)])


def _cross(*columns: Codes) -> Codes:
    """A code for each combination of values."""
    crossed = columns[0]
    for column in columns[1:]:
        crossed = pd.factorize(crossed * (column.max() + 1) + column)[0]
    return crossed


def _varies(values: Codes, clusters: Codes) -> Mask:
    return count_distinct(clusters, clusters.max() + 1, values) > 1
