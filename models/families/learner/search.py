"""Choosing the next constraint: of those accurate enough, the shortest, then the most general.

Generality is the product of the sizes of a candidate's classes. A scan of all candidates is dear,
and one constraint changes the expected counts little. So a scan is made with counts that are too
high, and the few candidates that might then pass are all that need checking until the true counts
outgrow those. The choice is always the one that trying every candidate would give.
"""

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from wordlikeness.models.families.learner.accuracy import accuracy_limit, least_slack, may_pass
from wordlikeness.models.families.learner.constraints import Constraint, SymbolClass
from wordlikeness.models.families.learner.scan import Classes, Scan
from wordlikeness.models.phonology.encoding import Floats

# These change only the speed.
HEADROOM = 0.2  # by how much a scan overstates the expected counts
KEPT_FOR_EACH_CLASS = {1: 0.1, 2: 0.1, 3: 2.0}  # candidates from a scan, by their length
CHECKED_TOGETHER = 50


class Choice(NamedTuple):
    constraint: Constraint
    observed: float
    expected: float
    numbers: tuple[int, ...]  # of its classes, in the search


class Search:
    def __init__(self, classes: Sequence[SymbolClass], sizes: Floats, observed: Floats) -> None:
        """`observed` is the lexicon's trigram counts."""
        self.classes = Classes(classes, sizes, len(observed))
        self.observed = {1: observed.sum(axis=(0, 1)), 2: observed.sum(axis=0), 3: observed}
        self.used: set[tuple[int, ...]] = set()
        self._shortlists: dict[int, _Shortlist | None] = {}  # by length

    def choose(
        self, expected: Callable[[int], Floats], threshold: float, longest: int
    ) -> Choice | None:
        """The next constraint, which will not be offered again; None if no candidate passes.

        `expected` gives the table of expected counts for sequences of a length.
        """
        for length in range(1, longest + 1):
            if choice := self.offer(expected(length), threshold):
                self.used.add(choice.numbers)
                return choice
        return None

    def offer(self, expected: Floats, threshold: float) -> Choice | None:
        """The best constraint with a class for each of the table's axes, unless it is in `used`."""
        length, headroom = expected.ndim, HEADROOM
        shortlist = self._shortlists.get(length)
        if shortlist and shortlist.threshold == threshold:
            headroom = shortlist.headroom
            if shortlist.holds_for(expected):
                choice = shortlist.find_best(expected, self.used)
                if choice or shortlist.is_complete:
                    return choice
        while True:
            shortlist = self._shortlists[length] = None  # its ceiling may be large
            shortlist = _Shortlist(
                self.classes, self.observed[length], expected, threshold, headroom
            )
            self._shortlists[length] = shortlist
            choice = shortlist.find_best(expected, self.used)
            if choice or shortlist.is_complete:
                return choice
            headroom /= 2  # near misses filled it


class _Shortlist:
    """The most general candidates that could pass while the expected counts are under a ceiling.

    Small cells change by large factors, so all cells together may exceed it by `spare`.
    """

    def __init__(
        self,
        classes: Classes,
        observed: Floats,
        expected: Floats,
        threshold: float,
        headroom: float,
    ) -> None:
        """The less headroom, the more candidates are kept."""
        self.classes, self.threshold, self.headroom = classes, threshold, headroom
        self.observed, self.ceiling = observed, (1 + headroom) * expected
        self.spare = headroom * least_slack(threshold) / threshold
        most = KEPT_FOR_EACH_CLASS[expected.ndim] * len(classes.listed) * HEADROOM / headroom
        scan = Scan(classes, observed, self.ceiling, self.spare, threshold, math.ceil(most))
        self.candidates = scan.found  # the most general first
        self.is_complete = not scan.least_generality

    def holds_for(self, expected: Floats) -> bool:
        above = expected > self.ceiling
        return bool((expected[above] - self.ceiling[above]).sum() <= self.spare)

    def find_best(self, expected: Floats, used: Collection[tuple[int, ...]]) -> Choice | None:
        """Of the most general that pass, the most accurate."""
        candidates, growth = self.candidates, 1 + self.headroom
        hopeful = np.ones(len(candidates.numbers), np.bool_)
        passing: list[tuple[float, float, tuple[int, ...]]] = []  # −generality, U and classes
        for start in range(0, len(hopeful), CHECKED_TOGETHER):
            if passing and candidates.generality[start] < -passing[0][0]:
                break
            part = slice(start, start + CHECKED_TOGETHER)
            numbers, generality, observed = candidates.select(part)
            sums = self.classes.sum_over(expected, numbers)
            hopeful[part] = may_pass(observed, growth * sums + self.spare, self.threshold)
            limits = accuracy_limit(observed, sums)
            for n in np.flatnonzero(limits < self.threshold):
                if (own := tuple(numbers[n].tolist())) not in used:
                    passing.append((-generality[n], limits[n].round(9), own))
        if not hopeful.all():
            # Variants of constraints since added. They stay out as long as this ceiling holds.
            self.candidates = candidates.select(np.flatnonzero(hopeful))
            np.minimum(self.ceiling, growth * expected, out=self.ceiling)
        if not passing:
            return None
        *_, best = min(passing)
        constraint = tuple(self.classes.listed[number] for number in best)
        counts = [
            self.classes.sum_over(t, np.array([best])).item() for t in (self.observed, expected)
        ]
        return Choice(constraint, counts[0], counts[1], best)
