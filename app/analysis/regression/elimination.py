"""Solving with H = [A B; B' C], where A is block diagonal: a small block for each item, say.

A is eliminated block by block, and only S = C − B'A⁻¹B is factorised as a dense matrix.
Where each item meets few of the people, B is sparse and is handled in small dense patches.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from wordlikeness.analysis.coding import Codes, Floats

SPARSE_BELOW = 0.08  # the share of B that is filled
PATCH_CELLS = 500_000


@dataclass(frozen=True)
class Patch:
    """The filled columns of B for some blocks, padded to one length."""

    blocks: Codes
    columns: Codes  # block × column
    cells: Codes  # block × row × column: places among H's cells, and -1 for padding

    def square(self, size: int) -> Codes:
        """The flat places in S that each block touches."""
        return self.columns[:, :, None] * size + self.columns[:, None, :]


class Pattern:
    """Where the filled cells of H lie. Those below the diagonal may be left out, except in A."""

    def __init__(self, row: Codes, column: Codes, blocks: int, width: int, size: int) -> None:
        self.blocks, self.width, self.split = blocks, width, blocks * width
        self.rest = size - self.split
        self.in_block = np.flatnonzero(column < self.split)
        self.in_rest = np.flatnonzero(row >= self.split)
        self.in_cross = np.flatnonzero((row < self.split) & (column >= self.split))
        self.at_block = row[self.in_block] * width + column[self.in_block] % width
        self.at_rest = (row[self.in_rest] - self.split, column[self.in_rest] - self.split)
        self.at_cross = row[self.in_cross] * self.rest + column[self.in_cross] - self.split
        self.patches: list[Patch] = []
        if len(self.in_cross) < SPARSE_BELOW * self.split * self.rest:
            self._cut_patches()

    def _cut_patches(self) -> None:
        order = np.argsort(self.at_cross)
        cells, (rows, columns) = self.in_cross[order], np.divmod(self.at_cross[order], self.rest)
        starts = np.searchsorted(rows, np.arange(self.split + 1))
        lengths = np.diff(starts)[:: self.width]
        waiting, rows_of_g, columns_of_g = np.argsort(-lengths), [], []
        while len(waiting) and (longest := lengths[waiting[0]]):
            blocks, waiting = np.split(waiting, [1 + PATCH_CELLS // longest**2])
            own_rows = blocks[:, None, None] * self.width + np.arange(self.width)[:, None]
            filled = np.arange(longest) < lengths[blocks, None, None]
            places = np.where(filled, starts[own_rows] + np.arange(longest), 0)
            patch = Patch(blocks, columns[places[:, 0]], np.where(filled, cells[places], -1))
            self.patches.append(patch)
            rows_of_g.append(np.broadcast_to(own_rows, places.shape).ravel())
            columns_of_g.append(columns[places].ravel())
        self.at_patches = (np.concatenate(rows_of_g), np.concatenate(columns_of_g))


class Elimination:
    """H = I + the given cells, held as A⁻¹, G = A⁻¹B and the Cholesky factor of S."""

    def __init__(self, pattern: Pattern, cells: Floats) -> None:
        p = self.pattern = pattern
        self.count = len(cells)
        blocks = np.zeros((p.blocks, p.width, p.width))
        blocks.ravel()[p.at_block] = cells[p.in_block]
        blocks += np.eye(p.width)
        self.block_inverse: Floats = np.asarray(
            1 / blocks if p.width == 1 else np.linalg.inv(blocks)
        )
        schur = self._eliminate_patches(cells) if p.patches else self._eliminate_whole(cells)
        schur[p.at_rest] += cells[p.in_rest]
        schur.ravel()[:: p.rest + 1] += 1
        # Transposed, it is in LAPACK's order and is not copied.
        self.root = linalg.cholesky(schur.T, lower=True, overwrite_a=True, check_finite=False)
        of_blocks = np.log(blocks) if p.width == 1 else np.linalg.slogdet(blocks)[1]
        self.log_det = float(of_blocks.sum() + 2 * np.log(self.root.diagonal()).sum())

    def _eliminate_whole(self, cells: Floats) -> Floats:
        p = self.pattern
        cross = np.zeros((p.split, p.rest))
        cross.ravel()[p.at_cross] = cells[p.in_cross]
        self.g = self._through_blocks(cross)
        return -(cross.T @ self.g)

    def _eliminate_patches(self, cells: Floats) -> Floats:
        p, padded = self.pattern, np.append(cells, 0)
        schur = np.zeros((p.rest, p.rest))
        self.g_patches = []
        for patch in p.patches:
            cross = padded[patch.cells]
            g = _multiply(self.block_inverse[patch.blocks], cross)
            update = _multiply(-cross.transpose(0, 2, 1), g)
            np.add.at(schur.ravel(), patch.square(p.rest).ravel(), update.ravel())
            self.g_patches.append(g)
        values = np.concatenate([g.ravel() for g in self.g_patches])
        self.g = sparse.coo_array((values, p.at_patches), shape=(p.split, p.rest))
        return schur

    def _through_blocks(self, right: Floats) -> Floats:
        p = self.pattern
        stacked = right.reshape(p.blocks, p.width, right.shape[1] if right.ndim > 1 else 1)
        return _multiply(self.block_inverse, stacked).reshape(right.shape)

    def solve(self, right: Floats) -> Floats:
        top, bottom = right[: self.pattern.split], right[self.pattern.split :]
        if len(bottom):
            bottom = linalg.lapack.dpotrs(self.root, bottom - self.g.T @ top, lower=True)[0]
        return np.concatenate([self._through_blocks(top) - self.g @ bottom, bottom])

    def invert_cells(self) -> Floats:
        """H⁻¹ at the cells that were given."""
        p = self.pattern
        half = linalg.lapack.dpotri(self.root, lower=True)[0].T if p.rest else self.root
        half[np.diag_indices(p.rest)] /= 2  # now S⁻¹ = half + half'
        inverse, blocks = np.empty(self.count + 1), self.block_inverse.copy()
        inverse[p.in_rest] = half[p.at_rest] + half.T[p.at_rest]
        if p.patches:
            for patch, g in zip(p.patches, self.g_patches, strict=True):
                square = half.ravel()[patch.square(p.rest)]
                cross = g @ square + g @ square.transpose(0, 2, 1)
                inverse[patch.cells] = -cross
                blocks[patch.blocks] += cross @ g.transpose(0, 2, 1)
        else:
            cross, shape = self.g @ (half + half.T), (p.blocks, p.width, p.rest)
            inverse[p.in_cross] = -cross.ravel()[p.at_cross]
            blocks += cross.reshape(shape) @ self.g.reshape(shape).transpose(0, 2, 1)
        inverse[p.in_block] = blocks.ravel()[p.at_block]
        return inverse[:-1]


def _multiply(left: Floats, right: Floats) -> Floats:
    """Stacks of matrices. With an inner size of 1, broadcasting is several times faster."""
    return left * right if left.shape[-1] == 1 else left @ right
