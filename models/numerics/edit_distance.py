"""Weighted edit distances from one word to many, all at once."""

import numpy as np
from numpy.typing import NDArray

from wordlikeness.models.phonology.encoding import EncodedWords, Floats, Ints

Singles = NDArray[np.float32]


class EditTable:
    """The edit table d[i, j] between a word and each of the `words` numbered `numbers`.

    d[i, j] = min(d[i-1, j-1] + substitution, d[i-1, j] + gap, d[i, j-1] + gap), where the first
    row and column cost `edge` a segment. What is stored is d[i, j] - (i + j)·gap, which makes
    gaps free and saves two additions a cell. The words are sorted longest first, so those that
    reach column j are a prefix, and a cell of the table is one vector operation on them all.
    """

    def __init__(
        self, words: EncodedWords, numbers: Ints, substitution: Floats, gap: float, edge: float
    ) -> None:
        self.numbers = numbers[np.argsort(-words.lengths[numbers], kind="stable")]
        self._lengths = words.lengths[self.numbers]
        self._gap, self._edge = gap, edge
        self._substitution = (substitution - 2 * gap).astype(np.float32)
        self._reach = [int((self._lengths >= j).sum()) for j in range(self._lengths[0] + 1)]
        starts = words.starts[self.numbers]
        self._columns = [words.symbols[starts[:n] + j] for j, n in enumerate(self._reach[1:])]
        self._costs: dict[int, list[Singles]] = {}
        # Where each word's own last column is, in a row laid end to end.
        self._ends = np.cumsum([0, *self._reach])[self._lengths] + np.arange(len(numbers))
        first_row = np.repeat(np.arange(len(self._reach)) * (edge - gap), self._reach)
        self._first_row = first_row.astype(np.float32)
        self._rows = [self._new_row(), self._new_row()]

    def _new_row(self) -> tuple[Singles, list[Singles]]:
        row = np.empty_like(self._first_row)
        return row, np.split(row, np.cumsum(self._reach)[:-1])

    def distances(self, word: Ints) -> Floats:
        """The distance to each word, in the order of `self.numbers`."""
        (done, above), (spare, current) = self._rows
        done[:] = self._first_row
        for i, symbol in enumerate(word.tolist(), 1):
            if symbol not in self._costs:
                self._costs[symbol] = [self._substitution[symbol][c] for c in self._columns]
            current[0][:] = i * (self._edge - self._gap)
            for j, costs in enumerate(self._costs[symbol]):
                cell, n = current[j + 1], len(costs)
                np.add(above[j][:n], costs, out=cell)
                np.minimum(cell, above[j + 1], out=cell)
                np.minimum(cell, current[j][:n], out=cell)
            done, above, spare, current = spare, current, done, above
        distances: Floats = done[self._ends] + (self._lengths + len(word)) * self._gap
        return np.maximum(distances, 0)  # Rounding may leave identical words just below 0.
