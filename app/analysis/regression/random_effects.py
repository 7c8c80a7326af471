"""The linear algebra that all four methods share.

Random effects are b = Λu, with u standard normal and Λ diagonal: one θ for each random term.
Every method needs H = ΛZ'WZΛ + I for row weights W. No row has two participants, so their part
of H is block diagonal; so is the items' part, for ratings. The largest such part is eliminated,
and only the rest is factorised as a dense matrix.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from wordlikeness.analysis.coding import Codes, Floats, totals
from wordlikeness.models.errors import UserError

MAX_DENSE = 5_000
MAX_CROSSED = 60_000_000
MAX_PRODUCTS = 60_000_000
SPARSE_BELOW = 0.03


@dataclass(frozen=True)
class RandomTerm:
    group: str
    name: str
    levels: list[str]
    # Each row's level and multiplier. An item's term in `paired` has two: left and right.
    entries: list[tuple[Codes, Floats]]


class Structure:
    """Z, and where in H each product of two of a row's entries belongs."""

    def __init__(self, terms: Sequence[RandomTerm]) -> None:
        sizes = [len(term.levels) for term in terms]
        blocks: dict[str, list[int]] = {}
        for number, term in enumerate(terms):
            if len(term.entries) == 1:
                blocks.setdefault(term.group, []).append(number)
        block = max(blocks.values(), key=lambda b: len(b) * sizes[b[0]], default=[])
        self.width, self.blocks = (len(block), sizes[block[0]]) if block else (1, 0)
        self.size, self.split = sum(sizes), self.width * self.blocks
        self.rest = self.size - self.split
        rows, slots = len(terms[0].entries[0][0]), sum(len(term.entries) for term in terms)
        if (
            self.rest > MAX_DENSE
            or self.rest * self.split > MAX_CROSSED
            or rows * slots * (slots + 1) // 2 > MAX_PRODUCTS
        ):
            raise UserError(
                f"{self.size:,} crossed random effects on {rows:,} rows are too many to fit. "
                "Use fewer slopes or grouping factors, or a subset."
            )
        self.columns: list[Codes] = []
        self.term = np.empty(self.size, dtype=np.intp)
        start = self.split
        for number, size in enumerate(sizes):
            if number in block:
                self.columns.append(np.arange(size) * self.width + block.index(number))
            else:
                self.columns.append(start + np.arange(size))
                start += size
            self.term[self.columns[-1]] = number
        # Slopes are put on one scale, so that one starting value suits every θ.
        self.scale = np.array([np.sqrt(np.mean(t.entries[0][1] ** 2)) or 1.0 for t in terms])
        entries = [
            (self.columns[number][codes], values / self.scale[number])
            for number, term in enumerate(terms)
            for codes, values in term.entries
        ]
        self.z = _by_row([e[0] for e in entries], [e[1] for e in entries], self.size)
        self.z.sum_duplicates()
        self.zt = self.z.T
        self._pair_up(entries)

    def _pair_up(self, entries: list[tuple[Codes, Floats]]) -> None:
        places, products, keys, seen = [], [], [], 0
        for first, (a, a_values) in enumerate(entries):
            for second, (b, b_values) in enumerate(entries[first:], first):
                key = np.minimum(a, b) * self.size + np.maximum(a, b)
                distinct, place = np.unique(key, return_inverse=True)
                keys.append(distinct)
                places.append((place + seen).astype(np.int32))
                seen += len(distinct)
                products.append(a_values * b_values * (1 + ((a == b) & (first != second))))
        cells, merged = np.unique(np.concatenate(keys), return_inverse=True)
        merged = merged.astype(np.int32)
        # (products.T @ weights) holds the cells of Z'WZ on and above the diagonal.
        self.products = _by_row([merged[place] for place in places], products, len(cells))
        self.row, self.column = np.divmod(cells, self.size)
        self.times = np.where(self.row == self.column, 1.0, 2.0)
        self.in_block = np.flatnonzero(self.column < self.split)
        self.in_rest = np.flatnonzero(self.row >= self.split)
        self.in_cross = np.flatnonzero((self.row < self.split) & (self.column >= self.split))
        row, column = self.row[self.in_block], self.column[self.in_block]
        self.at_block = (row // self.width, row % self.width, column % self.width)
        self.at_rest = (self.row[self.in_rest] - self.split, self.column[self.in_rest] - self.split)
        self.at_cross = (self.row[self.in_cross], self.column[self.in_cross] - self.split)

    def by_term(self, values: Floats) -> Floats:
        return totals(self.term, len(self.columns), values)


def _by_row(columns: Sequence[Codes], values: Sequence[Floats], size: int) -> sparse.csr_array:
    rows = len(columns[0])
    starts = np.arange(rows + 1, dtype=np.int32) * len(columns)
    parts = (np.column_stack(values).ravel(), np.column_stack(columns).ravel(), starts)
    return sparse.csr_array(parts, shape=(rows, size))


class Factor:
    """H = [A B; B' C], held as A⁻¹, G = A⁻¹B and the Cholesky factor of S = C − B'G."""

    def __init__(self, structure: Structure, theta: Floats, cells: Floats) -> None:
        s = self.structure = structure
        self.cells, self.sd = cells, theta[s.term]
        scaled = cells * self.sd[s.row] * self.sd[s.column]
        blocks = np.zeros((s.blocks, s.width, s.width))
        level, row, column = s.at_block
        blocks[level, row, column] = blocks[level, column, row] = scaled[s.in_block]
        blocks += np.eye(s.width)
        self.block_inverse = 1 / blocks if s.width == 1 else np.linalg.inv(blocks)
        if len(s.in_cross) < SPARSE_BELOW * s.split * s.rest:
            cross = sparse.csr_array((scaled[s.in_cross], s.at_cross), shape=(s.split, s.rest))
            diagonal = (self.block_inverse, np.arange(s.blocks), np.arange(s.blocks + 1))
            self.g = sparse.bsr_array(diagonal).tocsr() @ cross
            schur = -(cross.T @ self.g).toarray()
        else:
            cross = np.zeros((s.split, s.rest))
            cross[s.at_cross] = scaled[s.in_cross]
            self.g = self._through_blocks(cross)
            schur = -(cross.T @ self.g)
        schur[s.at_rest] += scaled[s.in_rest]
        schur[np.diag_indices(s.rest)] += 1
        self.root = linalg.cholesky(schur, overwrite_a=True, check_finite=False)
        self.log_det = float(
            np.linalg.slogdet(blocks)[1].sum() + 2 * np.log(self.root.diagonal()).sum()
        )

    def _through_blocks(self, right: Floats) -> Floats:
        s = self.structure
        stacked = right.reshape(s.blocks, s.width, right.shape[1] if right.ndim > 1 else 1)
        return np.asarray(self.block_inverse @ stacked).reshape(right.shape)

    def solve(self, right: Floats) -> Floats:
        top, bottom = np.split(right, [self.structure.split])
        bottom = linalg.cho_solve((self.root, False), bottom - self.g.T @ top, check_finite=False)
        return np.concatenate([self._through_blocks(top) - self.g @ bottom, bottom])

    def inverse_cells(self) -> Floats:
        """H⁻¹ at the cells where Z'WZ is not zero; those off the diagonal count twice."""
        s = self.structure
        rest = np.triu(linalg.lapack.dpotri(self.root)[0]) if s.rest else self.root
        rest = rest + np.triu(rest, 1).T
        cross = self.g @ rest
        g = self.g.toarray() if sparse.issparse(self.g) else self.g
        shape = (s.blocks, s.width, s.rest)
        blocks = self.block_inverse + cross.reshape(shape) @ g.reshape(shape).transpose(0, 2, 1)
        inverse = np.empty(len(s.row))
        inverse[s.in_block] = blocks[s.at_block]
        inverse[s.in_cross] = -cross[s.at_cross]
        inverse[s.in_rest] = rest[s.at_rest]
        return np.asarray(inverse * s.times)

    def log_det_gradient(self, inverse: Floats) -> Floats:
        """∂ log|H| / ∂θ = trace(H⁻¹ ∂H/∂θ), with W held still."""
        s, shares = self.structure, inverse * self.cells
        return s.by_term(
            totals(s.row, s.size, shares * self.sd[s.column])
            + totals(s.column, s.size, shares * self.sd[s.row])
        )

    def leverage(self, inverse: Floats) -> Floats:
        """z'ΛH⁻¹Λz for each row z of Z."""
        s = self.structure
        return np.asarray(s.products @ (inverse * self.sd[s.row] * self.sd[s.column]))
