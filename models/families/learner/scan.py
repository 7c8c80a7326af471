"""Finding the most general candidates that may pass a threshold, by branch and bound.

There are billions of trigram candidates. One can pass only if its sum of the slack D = aE − O
exceeds a margin, and no part of that sum can exceed the sum of D's positive cells. Classes are
visited largest first, and a branch is dropped as soon as it cannot reach the margin, or cannot be
as general as those already found.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordlikeness.models.families.learner.accuracy import least_slack, may_pass
from wordlikeness.models.families.learner.constraints import SymbolClass
from wordlikeness.models.phonology.encoding import Floats, Ints, Singles, membership_matrix

BATCH = 32  # classes whose sums are taken together
MOST_CELLS = 2_000_000  # candidates tested together

PairSums = tuple[Ints, Singles, Singles]  # pairs of classes, and their sums of D and of O


class Classes:
    """What candidates are made of, numbered from the largest."""

    def __init__(self, classes: Sequence[SymbolClass], sizes: Floats, symbols: int) -> None:
        order = np.argsort(-sizes, kind="stable")
        self.listed = [classes[number] for number in order]
        self.sizes = sizes[order]
        self.members = membership_matrix(self.listed, symbols)
        self.members_single = self.members.astype(np.float32)
        self.is_natural = np.array([not found.is_complement for found in self.listed])
        self._member_counts = self.members.sum(axis=1)
        # As `np.ix_` would shape them, once for all, for each of three places.
        shapes = [(-1, 1, 1), (-1, 1), (-1,)]
        self._as_index = [[np.reshape(c.members, shape) for c in self.listed] for shape in shapes]

    def sum_over(self, table: Floats, candidates: Ints) -> Floats:
        """Each candidate's sum over a table that has an axis for each of its classes."""
        if self._member_counts[candidates].prod(axis=1).sum() < table.size:  # few cells
            places = self._as_index[-table.ndim :]
            cells = (tuple(map(list.__getitem__, places, own)) for own in candidates.tolist())
            return np.array([table[own].sum() for own in cells])
        firsts, which = np.unique(candidates[:, 0], return_inverse=True)
        sums: Floats = np.tensordot(self.members[firsts], table, 1)[which]
        for place in candidates.T[1:]:
            sums = np.einsum("ns,ns...->n...", self.members[place], sums)
        return sums


class Candidates(NamedTuple):
    numbers: Ints  # candidates × places: their classes
    generality: Floats
    observed: Floats  # summed in single precision, which is exact up to 16 million

    def select(self, which: Ints | slice) -> "Candidates":
        return Candidates(self.numbers[which], self.generality[which], self.observed[which])


class Scan:
    """Keeps the `most` most general that may pass, and any that tie with the last of them.

    Each is credited with `spare` violations more than the table expects.
    """

    def __init__(
        self,
        classes: Classes,
        observed: Floats,
        expected: Floats,
        spare: float,
        threshold: float,
        most: int,
    ) -> None:
        self.classes, self.members, self.sizes = classes, classes.members_single, classes.sizes
        self.spare, self.threshold, self.most = spare, threshold, most
        self.margin = least_slack(threshold) - threshold * spare
        self.least_generality = 0.0  # that is still of interest
        self._found = [Candidates(np.zeros((0, observed.ndim), np.intp), np.zeros(0), np.zeros(0))]
        self._unsorted = 0
        counts = observed.astype(np.float32)
        slack = np.multiply(expected, threshold, dtype=np.float32)
        slack -= counts
        if observed.ndim == 1:
            everything = np.arange(len(self.sizes))[:, None]
            self._keep(everything, self.members @ slack, self.members @ counts)
        elif observed.ndim == 2:
            for found in self._find_pairs(slack, counts):
                self._keep(*found)
        else:
            self._try_trigrams(slack, counts)
        self.found = self._sort_and_trim()

    @property
    def to_reach(self) -> float:
        """What a product of sizes must reach, in whichever order it was rounded."""
        return self.least_generality * (1 - 1e-9)

    def _try_trigrams(self, slack: Singles, observed: Singles) -> None:
        """Branch on a candidate's largest class, in each of the three places."""
        slack[:, -1] = 0  # # # c is the bigram # c
        size, cells = len(slack), np.array(np.nonzero(observed))
        counts, by_place = observed[tuple(cells)], []
        for place in range(3):
            y, z = np.delete(cells, place, axis=0)
            attested = csr_array((counts, (cells[place], y * size + z)), (size, size**2))
            by_place.append((np.ascontiguousarray(np.moveaxis(slack, place, 0)), attested))
        for start in range(0, len(self.sizes), BATCH):
            if self.sizes[start] ** 3 < self.to_reach:
                return
            batch = self.members[start : start + BATCH]
            for place, (table, attested) in enumerate(by_place):
                slices, observed_slices = np.tensordot(batch, table, 1), batch @ attested
                may_reach_margin = np.maximum(slices, 0).sum(axis=(1, 2)) > self.margin
                for largest in (start + np.flatnonzero(may_reach_margin)).tolist():
                    own_slack = slices[largest - start]
                    own_observed = observed_slices[largest - start].reshape(size, size).copy()
                    for pairs, *sums in self._find_pairs(own_slack, own_observed, largest):
                        self._keep(np.insert(pairs, place, largest, axis=1), *sums)

    def _find_pairs(
        self, slack: Singles, observed: Singles, largest: int | None = None
    ) -> Iterator[PairSums]:
        """Pairs of classes over these tables: bigrams, or what completes a trigram."""
        first = largest or 0
        size = 1 if largest is None else self.sizes[largest]
        last = np.count_nonzero(self.sizes * self.sizes[first] * size >= self.to_reach)
        members, positive = self.members[first:last], np.maximum(slack, 0)
        rows = first + np.flatnonzero(members @ positive.sum(axis=1) > self.margin)
        columns = first + np.flatnonzero(members @ positive.sum(axis=0) > self.margin)
        natural = self.classes.is_natural
        parts = [(rows[natural[rows]], columns[natural[columns]])]
        if largest is None or natural[largest]:  # there is room for one complement
            parts = [(rows[natural[rows]], columns), (rows[~natural[rows]], parts[0][1])]
        for rows, columns in parts:
            if len(rows) and len(columns):
                yield from self._cross(slack, observed, rows, columns, size)

    def _cross(
        self, slack: Singles, observed: Singles, rows: Ints, columns: Ints, size: float
    ) -> Iterator[PairSums]:
        """The pairs of a row and a column that reach the margin and are general enough."""
        sizes, members = self.sizes, self.members
        rows = rows[size * sizes[rows] * sizes[columns[0]] >= self.to_reach]
        rows, slack_by_row = self._sum_and_prune(slack, rows)
        if len(rows) > len(slack):  # or it would cost more than it saves
            columns, _ = self._sum_and_prune(slack.T, columns)
        column_members, column_sizes = members[columns], sizes[columns]
        while len(rows):
            wide = np.count_nonzero(size * sizes[rows[0]] * column_sizes >= self.to_reach)
            if not wide:
                return
            # Rows of much the same size need much the same columns.
            alike = np.count_nonzero(sizes[rows] > sizes[rows[0]] / 2)
            count = min(max(alike, 16), MOST_CELLS // wide)
            sums = slack_by_row[:count] @ column_members[:wide].T
            if sums.max() > self.margin:
                i, j = np.divmod(np.flatnonzero(sums > self.margin), wide)
                general = size * sizes[rows[i]] * column_sizes[j] >= self.to_reach
                if general.any():
                    i, j = i[general], j[general]
                    kept, which = np.unique(rows[i], return_inverse=True)
                    counts = members[kept] @ observed @ column_members[:wide].T
                    yield np.column_stack([rows[i], columns[j]]), sums[i, j], counts[which, j]
            rows, slack_by_row = rows[count:], slack_by_row[count:]

    def _sum_and_prune(self, slack: Singles, numbers: Ints) -> tuple[Ints, Singles]:
        """Of these classes, those that may reach the margin, and their sums of the table's rows."""
        sums = self.members[numbers] @ slack
        may_reach_margin = np.maximum(sums, 0) @ np.ones(len(slack), np.float32) > self.margin
        return numbers[may_reach_margin], sums[may_reach_margin]

    def _keep(self, numbers: Ints, slack: Singles, counts: Singles) -> None:
        observed = counts.astype(np.float64)
        expected = np.maximum((slack + observed) / self.threshold, 0) + self.spare
        hopeful = np.flatnonzero(may_pass(observed, expected, self.threshold))
        generality = np.sort(self.sizes[numbers[hopeful]], axis=1).prod(axis=1)
        self._found.append(Candidates(numbers[hopeful], generality, observed[hopeful]))
        self._unsorted += len(hopeful)
        if self._unsorted > self.most / 4:
            self._found, self._unsorted = [self._sort_and_trim()], 0

    def _sort_and_trim(self) -> Candidates:
        found = Candidates(*map(np.concatenate, zip(*self._found, strict=True)))
        order = np.argsort(-found.generality, kind="stable")
        if len(order) >= self.most:
            self.least_generality = found.generality[order[self.most - 1]]
        return found.select(order[found.generality[order] >= self.least_generality])
