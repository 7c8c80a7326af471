"""Expected counts under a grammar with tiers, by importance sampling.

Exact counts would need a state for every context on every tier at once. So words are drawn a
symbol at a time: exactly as the constraints on the whole word would have it, times what the
tiers' constraints say of that symbol. Each word's chance q of being drawn is known, so for any
weights Z_L is the mean of exp(harmony)/q over the words of length L.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from wordlikeness.models.families.learner.constraints import Constraint, as_trigrams
from wordlikeness.models.families.learner.tiers import Tier, count_violations
from wordlikeness.models.phonology.encoding import EncodedWords, Floats, Ints, Singles

FEWEST_OF_A_LENGTH = 50
BATCH = 2000  # words drawn together, which then stay in the processor's cache
LEAST_LOG_POTENTIAL = -12.0  # so that products stay within single precision


class Sample:
    """About `size` words, with the lexicon's lengths. The same arguments give the same words."""

    def __init__(
        self,
        constraints: Sequence[Constraint],
        tiers: Sequence[Tier],
        weights: Floats,
        words_of_length: Floats,
        boundary: int,
        size: int,
    ) -> None:
        self.boundary = boundary
        lengths = np.flatnonzero(words_of_length)[::-1]
        self._words_of_length = words_of_length[lengths]
        shares = self._words_of_length / words_of_length.sum()
        self._drawn = np.maximum(np.ceil(size * shares), FEWEST_OF_A_LENGTH).astype(np.intp)
        self._starts = np.cumsum(self._drawn) - self._drawn
        places = as_trigrams(constraints, boundary + 1)
        tables = {}
        for tier in dict.fromkeys([Tier("", tuple(range(boundary))), *tiers]):
            on_tier = np.array([other.members == tier.members for other in tiers], np.bool_)
            tables[tier.members] = _potentials(places[:, on_tier], weights[on_tier], tier.members)
        self.words, self._log_chances = _draw_words(tables, np.repeat(lengths, self._drawn))
        self.violations = count_violations(self.words, constraints, tiers, boundary)
        self._cells: dict[Tier, tuple[Ints, Ints]] = {}

    def add(self, constraint: Constraint, tier: Tier) -> None:
        """Count one more constraint's violations in the same words."""
        cells, owners = self._trigram_cells(tier)
        a, b, c = as_trigrams([constraint], self.boundary + 1)[:, 0, [*tier.members, -1]] > 0
        violates = (a[:, None, None] & b[:, None] & c).ravel()
        column = np.bincount(owners[violates[cells]], None, len(self.words)).astype(np.float64)
        self.violations = hstack([self.violations, csr_array(column[:, None])], "csr")

    def weigh_words(self, weights: Floats) -> tuple[float, Floats]:
        """Σ_L N_L ln Z_L, and how many of the lexicon's words each word drawn stands for."""
        logs = -(self.violations @ weights) - self._log_chances
        highest = np.maximum.reduceat(logs, self._starts)
        masses = np.exp(logs - np.repeat(highest, self._drawn))
        totals = np.add.reduceat(masses, self._starts)
        log_partition = self._words_of_length @ (highest + np.log(totals / self._drawn))
        return float(log_partition), masses * np.repeat(self._words_of_length / totals, self._drawn)

    def expect(self, weights: Floats) -> tuple[float, Floats]:
        log_partition, stands_for = self.weigh_words(weights)
        return log_partition, stands_for @ self.violations

    def effective_size(self, weights: Floats) -> float:
        _, stands_for = self.weigh_words(weights)
        return float(stands_for.sum() ** 2 / (stands_for @ stands_for))

    def expected_trigrams(self, tier: Tier, stands_for: Floats) -> Floats:
        cells, owners = self._trigram_cells(tier)
        return tabulate_trigrams(cells, stands_for[owners], tier)

    def _trigram_cells(self, tier: Tier) -> tuple[Ints, Ints]:
        if tier not in self._cells:
            self._cells[tier] = find_trigram_cells(self.words, tier, self.boundary)
        return self._cells[tier]


def find_trigram_cells(words: EncodedWords, tier: Tier, boundary: int) -> tuple[Ints, Ints]:
    """Each trigram's cell in a table over the tier's members and #, and its word."""
    trigrams, owners = tier.project(words).ngrams(3, boundary)
    places = tier.number_symbols(boundary)[trigrams]
    return np.asarray(np.ravel_multi_index(tuple(places), (len(tier.members) + 1,) * 3)), owners


def tabulate_trigrams(cells: Ints, counts: Floats, tier: Tier) -> Floats:
    size = len(tier.members) + 1
    return np.bincount(cells, counts, size**3).astype(np.float64).reshape(size, size, size)


def _potentials(places: Floats, weights: Floats, members: tuple[int, ...]) -> Singles:
    """ψ[a,b,c], where a and b are places on the tier, and c is any symbol: 1 if it is off it."""
    own = [*members, -1]
    first, second, third = places[:, :, own]
    table = np.ones((len(own), len(own), places.shape[2]), np.float32)
    for a, begun in enumerate(first.T > 0):
        harmonies = -(second[begun].T * weights[begun]) @ third[begun]
        table[a][:, own] = np.exp(np.maximum(harmonies, LEAST_LOG_POTENTIAL))
    return table


def _draw_words(
    tables: dict[tuple[int, ...], Singles], lengths: Ints
) -> tuple[EncodedWords, Floats]:
    """Words of these lengths, which fall, and each one's ln q. The first table is the word's."""
    whole, *on_tiers = tables.values()
    boundary, longest = len(whole) - 1, int(lengths[0])
    # onward[r][a,b]: the weight of all the ways to end a word r symbols after ab.
    onward = [whole[:, :, -1] / whole[:, :, -1].max()]
    for _ in range(longest - 1):
        sums = np.einsum("abc,bc->ab", whole[:, :, :-1], onward[-1][:, :-1])
        onward.append(np.maximum(sums / sums.max(), 1e-10))
    numbers = np.array([Tier("", members).number_symbols(boundary) for members in tables])
    edges = numbers[:, -1:]
    random = np.random.default_rng(0)
    symbols, log_chances = [], np.zeros(len(lengths))
    for start in range(0, len(lengths), BATCH):
        batch = lengths[start : start + BATCH]
        drawn = np.full((len(batch), batch[0]), -1)
        a, b = np.repeat(edges, len(batch), axis=1), np.repeat(edges, len(batch), axis=1)
        for left in range(batch[0], 0, -1):  # the words end together, so the longest begin first
            n = np.count_nonzero(batch >= left)
            odds = whole[a[0, :n], b[0, :n]] * onward[left - 1][b[0, :n]]
            for tier, table in enumerate(on_tiers, 1):
                odds *= table[a[tier, :n], b[tier, :n]]
            running = np.cumsum(odds[:, :-1] + np.float32(1e-30), axis=1)
            targets = (1 - random.random(n, np.float32)) * running[:, -1]
            chosen = (running >= targets[:, None]).argmax(axis=1)
            chances = (odds[np.arange(n), chosen] + 1e-30) / running[:, -1]
            log_chances[start : start + n] += np.log(chances)
            drawn[:n, -left] = chosen
            moves = numbers[:, chosen] < edges
            a[:, :n] = np.where(moves, b[:, :n], a[:, :n])
            b[:, :n] = np.where(moves, numbers[:, chosen], b[:, :n])
        symbols.append(drawn[drawn >= 0])
    return EncodedWords(np.concatenate(symbols), lengths), log_chances
