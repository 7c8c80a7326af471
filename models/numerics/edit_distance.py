"""Weighted edit distances from one word to many, all at once."""

import numpy as np

from wordlikeness.models.phonology.encoding import EncodedWords, Floats, Ints, Singles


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
        self._words_reaching_column = [
            int((self._lengths >= j).sum()) for j in range(self._lengths[0] + 1)
        ]
        starts = words.starts[self.numbers]
        self._symbols_in_column = [
            words.symbols[starts[:n] + j] for j, n in enumerate(self._words_reaching_column[1:])
        ]
        self._costs_of_symbol: dict[int, list[Singles]] = {}
        # Where each word's own last column is, in a row laid end to end.
        self._last_cells = np.cumsum([0, *self._words_reaching_column])[self._lengths] + np.arange(
            len(numbers)
        )
        first_row = np.repeat(
            np.arange(len(self._words_reaching_column)) * (edge - gap), self._words_reaching_column
        )
        self._first_row = first_row.astype(np.float32)
        self._rows = [self._new_row(), self._new_row()]

    def _new_row(self) -> tuple[Singles, list[Singles]]:
        row = np.empty_like(self._first_row)
        return row, np.split(row, np.cumsum(self._words_reaching_column)[:-1])

    def distances(self, word: Ints) -> Floats:
        """The distance to each word, in the order of `self.numbers`."""
        (finished_row, cells_above), (spare_row, cells_in_row) = self._rows
        finished_row[:] = self._first_row
        for i, symbol in enumerate(word.tolist(), 1):
            if symbol not in self._costs_of_symbol:
                self._costs_of_symbol[symbol] = [
                    self._substitution[symbol][c] for c in self._symbols_in_column
                ]
            cells_in_row[0][:] = i * (self._edge - self._gap)
            for j, costs in enumerate(self._costs_of_symbol[symbol]):
                cell, n = cells_in_row[j + 1], len(costs)
                np.add(cells_above[j][:n], costs, out=cell)
                np.minimum(cell, cells_above[j + 1], out=cell)
                np.minimum(cell, cells_in_row[j][:n], out=cell)
            finished_row, cells_above, spare_row, cells_in_row = (
                spare_row,
                cells_in_row,
                finished_row,
                cells_above,
            )
        distances: Floats = finished_row[self._last_cells] + (self._lengths + len(word)) * self._gap
        return np.maximum(distances, 0)  # Rounding may leave identical words just below 0.
