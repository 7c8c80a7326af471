"""The linear algebra that all the methods share.

Random effects are b = Λu, with u standard normal. Each level of a grouping factor has the same
block of Λ, which is lower triangular within each random term and holds that term's θ.
Every method needs H = Λ'Z'WZΛ + I for row weights W.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from wordlikeness.analysis.coding import Codes, Floats, totals
from wordlikeness.analysis.regression.elimination import Elimination, Pattern
from wordlikeness.analysis.regression.specification import CannotFit

MAX_DENSE = 6_000
MAX_CELLS = 20_000_000


@dataclass(frozen=True)
class RandomTerm:
    """The effects of one `(… | group)`, which are correlated with each other."""

    group: str
    names: list[str]
    levels: list[str]
    # Each row's level, and its multiplier for each name. An item's term in `paired` has two such
    # entries: left and right.
    entries: list[tuple[Codes, Floats]]


class Group:
    """All the terms of one grouping factor. Their effects lie level by level from `start`."""

    def __init__(self, terms: list[RandomTerm], start: int, first_theta: int) -> None:
        self.terms, self.start, self.count = terms, start, len(terms[0].levels)
        self.whitening = linalg.block_diag(*(_whiten(term.entries[0][1]) for term in terms))
        self.width = len(self.whitening)
        self.end = start + self.count * self.width
        self.entries = [
            (same[0][0], np.hstack([values for _, values in same]) @ self.whitening)
            for same in zip(*(term.entries for term in terms), strict=True)
        ]
        self.free = np.nonzero(linalg.block_diag(*(np.tri(len(term.names)) for term in terms)))
        self.thetas = slice(first_theta, first_theta + len(self.free[0]))

    def load(self, theta: Floats) -> Floats:
        """A level's block of Λ."""
        block = np.zeros((self.width, self.width))
        block[self.free] = theta[self.thetas]
        return block

    def place(self, levels: Codes) -> Codes:
        """The effects of each of these levels, in a row."""
        return self.start + levels[:, None] * self.width + np.arange(self.width)


class Crossing:
    """The cells of Z'WZ between two groups: first's effect × pair of levels × second's effect."""

    def __init__(self, first: Group, second: Group) -> None:
        self.first, self.second, self.times = first, second, 1 if first is second else 2
        keys = np.array(
            [[a * second.count + b for a, _ in first.entries] for b, _ in second.entries]
        )
        places, pairs = pd.factorize(keys.ravel())
        self.shape = (first.width, len(pairs), second.width)
        if first.width * len(pairs) * second.width > MAX_CELLS:
            raise _too_many(second.end, [first, second])
        a, b = np.divmod(pairs, second.count)
        self.row = np.broadcast_to(first.place(a).T[:, :, None], self.shape).ravel()
        self.column = np.broadcast_to(second.place(b), self.shape).ravel()
        offsets, size = np.arange(first.width) * len(pairs), first.width * len(pairs)
        values = np.hstack([values for _, values in first.entries])
        # For each entry of the second group: the first group's values, sorted into the cells.
        self.sorters = [
            _by_row(np.hstack([side[:, None] + offsets for side in sides]), values, size)
            for sides in places.reshape(keys.shape)
        ]

    def add_up(self, weights: Floats) -> Floats:
        parts = zip(self.sorters, self.second.entries, strict=True)
        cells = sum(sorter.T @ (weights[:, None] * values) for sorter, (_, values) in parts)
        return np.reshape(cells, self.shape)


class Structure:
    """Z and the pattern of H. It does not depend on the response, so refits can share it."""

    def __init__(self, terms: Sequence[RandomTerm]) -> None:
        self.terms = terms
        by_group: dict[str, list[RandomTerm]] = {}
        for term in terms:
            by_group.setdefault(term.group, []).append(term)
        self.groups: list[Group] = []
        self.size = self.theta_count = 0
        for own in sorted(by_group.values(), key=_count_eliminable, reverse=True):
            group = Group(own, self.size, self.theta_count)
            self.groups.append(group)
            self.size, self.theta_count = group.end, group.thetas.stop
        first = self.groups[0]
        blocks = first.count if len(first.entries) == 1 else 0
        if self.size - blocks * first.width > MAX_DENSE:
            raise _too_many(self.size, self.groups)
        entries = [(g.place(codes), values) for g in self.groups for codes, values in g.entries]
        places, values = (np.hstack(part) for part in zip(*entries, strict=True))
        self.z = _by_row(places, values, self.size)
        self.zt = self.z.T
        self.crossings = [Crossing(*pair) for pair in combinations_with_replacement(self.groups, 2)]
        row = np.concatenate([crossing.row for crossing in self.crossings])
        column = np.concatenate([crossing.column for crossing in self.crossings])
        self.pattern = Pattern(row, column, blocks, first.width, self.size)
        self.ends = np.cumsum([len(crossing.row) for crossing in self.crossings])
        # Each filled cell of Λ: its row, its column and its θ.
        cells = [
            (places[:, g.free[0]], places[:, g.free[1]], np.tile(np.r_[g.thetas], g.count))
            for g in self.groups
            for places in [g.place(np.arange(g.count))]
        ]
        self.row, self.column, self.theta = (
            np.concatenate(part, axis=None) for part in zip(*cells, strict=True)
        )

    def add_up(self, weights: Floats) -> list[Floats]:
        """The cells of Z'WZ."""
        return [crossing.add_up(weights) for crossing in self.crossings]

    def load(self, theta: Floats, effects: Floats, transposed: bool = False) -> Floats:
        """Λ or Λ' times a vector, or a matrix, with a row for each effect."""
        parts = []
        for group in self.groups:
            block, own = group.load(theta), effects[group.start : group.end]
            block = block.T if transposed else block
            if group.width == 1:
                parts.append(own * block[0, 0])
            elif effects.ndim == 1:
                parts.append((own.reshape(-1, group.width) @ block.T).ravel())
            else:
                parts.append((block @ own.reshape(group.count, group.width, -1)).reshape(own.shape))
        return np.concatenate(parts)

    def differentiate(self, left: Floats, right: Floats) -> Floats:
        """∂ left'Λ right / ∂θ, summed over the columns of matrices."""
        products = (left[self.row] * right[self.column]).reshape(len(self.row), -1)
        return totals(self.theta, self.theta_count, products.sum(axis=1))


class Factor(Elimination):
    """H at one θ, from the cells of Z'WZ."""

    def __init__(self, structure: Structure, theta: Floats, cells: list[Floats]) -> None:
        self.structure, self.cells = structure, cells
        self.blocks = {group: group.load(theta) for group in structure.groups}
        scaled = [
            _from_left(self.blocks[c.first].T, _from_right(own, self.blocks[c.second]))
            for c, own in zip(structure.crossings, cells, strict=True)
        ]
        super().__init__(structure.pattern, np.concatenate(scaled, axis=None))

    def invert(self) -> list[Floats]:
        """H⁻¹ at the cells of Z'WZ. Those between two groups count twice."""
        s = self.structure
        parts = zip(s.crossings, np.split(self.invert_cells(), s.ends[:-1]), strict=True)
        return [c.times * part.reshape(c.shape) for c, part in parts]

    def log_det_gradient(self, inverse: list[Floats]) -> Floats:
        """∂ log|H| / ∂θ = trace(H⁻¹ ∂H/∂θ), with W held still."""
        gradient = np.zeros(self.structure.theta_count)
        for c, cells, own in zip(self.structure.crossings, self.cells, inverse, strict=True):
            rows, columns = (c.first.width, -1), (-1, c.second.width)
            by_first = _from_right(cells, self.blocks[c.second]).reshape(rows) @ own.reshape(rows).T
            by_second = _from_left(self.blocks[c.first].T, cells).reshape(columns).T
            gradient[c.first.thetas] += by_first[c.first.free]
            gradient[c.second.thetas] += (by_second @ own.reshape(columns))[c.second.free]
        return gradient

    def leverage(self, inverse: list[Floats]) -> Floats:
        """z'ΛH⁻¹Λ'z for each row z of Z."""
        leverage = np.zeros(self.structure.z.shape[0])
        for c, own in zip(self.structure.crossings, inverse, strict=True):
            spread = _from_left(self.blocks[c.first], _from_right(own, self.blocks[c.second].T))
            for sorter, (_, values) in zip(c.sorters, c.second.entries, strict=True):
                leverage += np.einsum("ij,ij->i", sorter @ spread.reshape(-1, c.shape[2]), values)
        return leverage


def _from_left(block: Floats, cells: Floats) -> Floats:
    if block.size == 1:
        return cells * block
    return (block @ cells.reshape(len(block), -1)).reshape(cells.shape)


def _from_right(cells: Floats, block: Floats) -> Floats:
    if block.size == 1:
        return cells * block
    return (cells.reshape(-1, len(block)) @ block).reshape(cells.shape)


def _whiten(values: Floats) -> Floats:
    """What makes a term's columns uncorrelated and of one size, so that one start suits every θ.

    The model stays the same, since the term's covariance matrix is free.
    """
    sizes = np.sqrt(np.mean(values**2, axis=0))
    scaling = np.diag(1 / np.where(sizes > 0, sizes, 1))
    products = (values @ scaling).T @ (values @ scaling) / len(values)
    if np.linalg.eigvalsh(products)[0] < 1e-11:
        return scaling
    return np.asarray(scaling @ np.linalg.inv(np.linalg.cholesky(products)).T)


def _count_eliminable(terms: list[RandomTerm]) -> int:
    """A group's effects, if no row has two of its levels: its part of H is then block diagonal."""
    return sum(len(t.names) * len(t.levels) for t in terms if len(t.entries) == 1)


def _by_row(columns: Codes, values: Floats, size: int) -> sparse.csr_array:
    starts = np.arange(len(columns) + 1, dtype=np.int32) * columns.shape[1]
    parts = (values.ravel(), columns.ravel().astype(np.int32), starts)
    return sparse.csr_array(parts, shape=(len(columns), size))


def _too_many(count: int, groups: list[Group]) -> CannotFit:
    """Sparse factors would not help: randomly paired items fill in a third or more of the rows."""
    advice = "Use fewer slopes or grouping factors, or a subset."
    if any(len(group.entries) > 1 and group.count > MAX_DENSE for group in groups):
        advice = (
            f"A regression of pairs takes about {MAX_DENSE:,} items at most, so fit a subset of "
            "them. Without the items' effects its p-values would be too small. Scores, conditions "
            "and the comparison of models have no such limit, and their intervals allow for items."
        )
    return CannotFit("too_large", f"{count:,} crossed random effects are too many to fit. {advice}")
