"""Choosing the next constraint: of those accurate enough, the shortest, then the most general.

Accuracy is an upper confidence limit U on observed over expected violations, and a candidate
passes if U is under the threshold a. Generality is the product of the sizes of its classes.

There are billions of trigram candidates, so the search is by branch and bound. A candidate can
pass only if its sum of D = aE − O exceeds a margin, and no part of that sum can exceed the sum of
D's positive cells. Classes are visited largest first, and a branch is dropped as soon as it
cannot reach the margin, or cannot be as general as what has been found.

U = p + t(0.975, E − 1)·√(p(1 − p)/E), with p = (O + 0.5)/(E + 1). The lowest U breaks a tie in
generality. The search finds what trying every candidate would.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import stdtrit

from wordlikeness.models.families.learner.constraints import (
    Constraint,
    SymbolClass,
    membership_matrix,
)
from wordlikeness.models.phonology.encoding import Floats, Ints

Singles = NDArray[np.float32]
BATCH = 32  # classes whose sums are taken together
MOST_CELLS = 2_000_000  # candidates tested together


class Choice(NamedTuple):
    constraint: Constraint
    observed: float
    expected: float
    numbers: tuple[int, ...]  # of its classes, in the search


def accuracy_limit(observed: Floats, expected: Floats) -> Floats:
    """U = p + t(0.975, E − 1)·√(p(1 − p)/E), where p = (O + 0.5)/(E + 1)."""
    share = np.minimum((observed + 0.5) / (expected + 1), 1)
    at_least_two = np.maximum(expected, 2)
    spread = stdtrit(at_least_two - 1, 0.975) * np.sqrt(share * (1 - share) / at_least_two)
    limit: Floats = share + spread
    return limit


@cache
def margin(threshold: float) -> float:
    """The least aE − O of any candidate that passes, less a little for rounding."""

    def least_expected(observed: float) -> float:
        def excess(expected: float) -> float:
            return float(accuracy_limit(np.array(observed), np.array(expected))) - threshold

        return float(brentq(excess, observed + 1, 100 * (observed + 1) / threshold))

    return 0.99 * min(threshold * least_expected(observed) - observed for observed in range(10))


class Search:
    def __init__(self, classes: Sequence[SymbolClass], sizes: Floats, observed: Floats) -> None:
        """`observed` is the lexicon's trigram counts. The classes are kept largest first."""
        order = np.argsort(-sizes, kind="stable")
        self.classes = [classes[number] for number in order]
        self.sizes = sizes[order]
        self.members = membership_matrix(self.classes, len(observed))
        self.members_single = self.members.astype(np.float32)
        self.is_natural = np.array([not found.is_complement for found in self.classes])
        self.observed = {1: observed.sum(axis=(0, 1)), 2: observed.sum(axis=0), 3: observed}
        self.used: set[tuple[int, ...]] = set()

    def choose(
        self, expected: Callable[[int], Floats], threshold: float, longest: int
    ) -> Choice | None:
        """The next constraint, which will not be offered again; None if no candidate passes.

        `expected` gives the table of expected counts for sequences of a length.
        """
        if choice := self.offer(expected, threshold, range(1, longest + 1)):
            self.used.add(choice.numbers)
        return choice

    def offer(
        self, expected: Callable[[int], Floats], threshold: float, lengths: Sequence[int]
    ) -> Choice | None:
        """The best constraint of these lengths whose numbers are not in `used`."""
        for length in lengths:
            table = expected(length)
            found = _Scan(self, table, threshold).most_general()
            if not len(found):
                continue
            # The scan works in single precision. Ties are settled in double, by the lowest U.
            counts = [self._sum_over(t, found) for t in (self.observed[length], table)]
            best = np.lexsort([*found.T[::-1], accuracy_limit(*counts).round(9)])[0]
            numbers = tuple(found[best].tolist())
            constraint = tuple(self.classes[number] for number in numbers)
            return Choice(constraint, float(counts[0][best]), float(counts[1][best]), numbers)
        return None

    def _sum_over(self, table: Floats, candidates: Ints) -> Floats:
        """Each candidate's sum over the table."""
        firsts, which = np.unique(candidates[:, 0], return_inverse=True)
        sums: Floats = np.tensordot(self.members[firsts], table, 1)[which]
        for place in candidates.T[1:]:
            sums = np.einsum("ns,ns...->n...", self.members[place], sums)
        return sums


class _Scan:
    """One search among the candidates of one length."""

    def __init__(self, search: Search, expected: Floats, threshold: float) -> None:
        self.search, self.threshold, self.margin = search, threshold, margin(threshold)
        self.members, self.sizes = search.members_single, search.sizes
        self.observed = search.observed[expected.ndim]
        self.slack: Singles = (threshold * expected - self.observed).astype(np.float32)
        self.generality = 0.0  # of the best so far
        self.best: list[Ints] = []

    @property
    def to_reach(self) -> float:
        """What a product of sizes must reach, in whichever order it was rounded."""
        return self.generality * (1 - 1e-9)

    def most_general(self) -> Ints:
        """The unused candidates that pass and tie for generality, as rows of class numbers."""
        length = self.slack.ndim
        if length == 1:
            everything = np.arange(len(self.sizes))
            self._keep_most_general(
                everything[:, None], self.members @ self.slack, self.members @ self.observed
            )
        elif length == 2:
            self._try_pairs(self.slack, self.observed)
        else:
            self._try_trigrams()
        return np.concatenate([np.zeros((0, length), np.intp), *self.best])

    def _try_trigrams(self) -> None:
        """Branch on a candidate's largest class, in each of the three places."""
        self.slack[:, -1] = 0  # # # c is the bigram # c
        tables = [np.moveaxis(self.slack, place, 0).copy() for place in range(3)]
        cells = np.array(np.nonzero(self.observed))
        cells = cells[:, cells[1] != len(self.slack) - 1]
        counts = self.observed[tuple(cells)]
        size = len(self.slack)
        for start in range(0, len(self.sizes), BATCH):
            if self.sizes[start] ** 3 < self.to_reach:
                return
            for place, table in enumerate(tables):
                sums = np.tensordot(self.members[start : start + BATCH], table, 1)
                may_reach_margin = np.maximum(sums, 0).sum(axis=(1, 2)) > self.margin
                y, z = np.delete(cells, place, axis=0)
                for largest in (start + np.flatnonzero(may_reach_margin)).tolist():
                    counts_in_class = counts * self.search.members[largest, cells[place]]
                    observed = np.bincount(y * size + z, counts_in_class, size**2).astype(float)
                    self._try_pairs(
                        sums[largest - start], observed.reshape(size, -1), largest, place
                    )

    def _try_pairs(
        self, slack: Singles, observed: Floats, largest: int | None = None, place: int = 0
    ) -> None:
        """Try the pairs of classes over this table: bigrams, or what completes a trigram."""
        first = largest or 0
        size = 1 if largest is None else self.sizes[largest]
        last = np.count_nonzero(self.sizes * self.sizes[first] * size >= self.to_reach)
        members, positive = self.members[first:last], np.maximum(slack, 0)
        rows = first + np.flatnonzero(members @ positive.sum(axis=1) > self.margin)
        columns = first + np.flatnonzero(members @ positive.sum(axis=0) > self.margin)
        natural = self.search.is_natural
        parts = [(rows[natural[rows]], columns[natural[columns]])]
        if largest is None or natural[largest]:  # there is room for one complement
            parts = [(rows[natural[rows]], columns), (rows[~natural[rows]], parts[0][1])]
        for rows, columns in parts:
            for pairs, sums, observed_sums in self._promising_pairs(
                slack, observed, rows, columns, size
            ):
                whole = pairs if largest is None else np.insert(pairs, place, largest, axis=1)
                self._keep_most_general(whole, sums, observed_sums)

    def _promising_pairs(
        self, slack: Singles, observed: Floats, rows: Ints, columns: Ints, size: float
    ) -> Iterator[tuple[Ints, Singles, Floats]]:
        """The pairs that reach the margin and are general enough, with their sums of D and O."""
        sizes, members = self.sizes, self.search.members
        if not len(rows) or not len(columns):
            return
        rows = rows[size * sizes[rows] * sizes[columns[0]] >= self.to_reach]
        slack_by_row = self.members[rows] @ slack
        may_reach_margin = np.maximum(slack_by_row, 0).sum(axis=1) > self.margin
        rows, slack_by_row = rows[may_reach_margin], slack_by_row[may_reach_margin]
        while len(rows):
            columns = columns[size * sizes[rows[0]] * sizes[columns] >= self.to_reach]
            if not len(columns):
                return
            # Rows of much the same size need much the same columns.
            alike = int(np.count_nonzero(sizes[rows] > sizes[rows[0]] / 2))
            count = min(max(alike, 16), MOST_CELLS // len(columns))
            sums = slack_by_row[:count] @ self.members[columns].T
            if (reaching := np.flatnonzero(sums.max(axis=1) > self.margin)).size:
                kept, sums = rows[reaching], sums[reaching]
                general = size * np.outer(sizes[kept], sizes[columns]) >= self.to_reach
                i, j = np.nonzero((sums > self.margin) & general)
                if len(i):
                    observed_sums = members[kept] @ observed @ members[columns].T
                    yield np.column_stack([kept[i], columns[j]]), sums[i, j], observed_sums[i, j]
            rows, slack_by_row = rows[count:], slack_by_row[count:]

    def _keep_most_general(self, candidates: Ints, slack: Singles, observed: Floats) -> None:
        """Keep the most general of these that pass, unless better are known."""
        generality = np.sort(self.sizes[candidates], axis=1).prod(axis=1)
        expected = np.maximum((slack + observed) / self.threshold, 1)
        share = np.minimum((observed + 0.5) / (expected + 1), 1)
        # 1.96 is below every t, and far quicker to come by.
        possible = share + 1.959 * np.sqrt(share * (1 - share) / expected) < self.threshold
        while (possible := possible & (generality >= self.generality)).any():
            level = generality[possible].max()
            tied = np.flatnonzero(possible & (generality == level))
            possible[tied] = False
            passing = tied[accuracy_limit(observed[tied], expected[tied]) < self.threshold]
            if fresh := _unused(candidates[passing], self.search.used):
                if level > self.generality:
                    self.generality, self.best = level, []
                self.best.append(np.array(fresh))


def _unused(candidates: Ints, used: Collection[tuple[int, ...]]) -> list[list[int]]:
    return [candidate for candidate in candidates.tolist() if tuple(candidate) not in used]
