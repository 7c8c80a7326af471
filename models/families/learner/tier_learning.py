"""One grammar over the whole word and its tiers, from the grammar that was learned without them.

Shorter constraints come first, as ever. So the tiers' bigrams are chosen before the word's
trigrams are let back in, or *[+back][][-back] would hide *[+back][-back] on the vowels. Then come
the tiers' trigrams. All the weights are fitted together.

Among tiers, the constraint that promises most likelihood wins. A trigram of the word returns unless
a tier has taken over its work. Constraints whose weight falls to 0 are removed, and if none on a
tier is accurate enough, the result is the plain grammar.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from wordlikeness.models.base import Progress, no_progress
from wordlikeness.models.families.learner.accuracy import accuracy_limit
from wordlikeness.models.families.learner.constraints import Constraint, candidate_classes
from wordlikeness.models.families.learner.grammar import Grammar, Stage
from wordlikeness.models.families.learner.learning import class_sizes, weigh_constraints
from wordlikeness.models.families.learner.sample import (
    Sample,
    find_trigram_cells,
    tabulate_trigrams,
)
from wordlikeness.models.families.learner.search import Choice, Search
from wordlikeness.models.families.learner.settings import Settings
from wordlikeness.models.families.learner.tiers import Tier, count_violations, whole_word
from wordlikeness.models.families.learner.weights import fit_weights, guess_weight
from wordlikeness.models.phonology.chart import natural_classes
from wordlikeness.models.phonology.encoding import Encoding, Floats

MOST_BIGRAMS, MOST_TRIGRAMS = 100, 20  # on all the tiers together
# Words drawn for each of the lexicon's, and at most.
DRAWS_ON_THE_WAY, DRAWS_AT_THE_END = (15, 30_000), (50, 100_000)
TOLERANCE_AT_THE_END, TOLERANCE_ON_THE_WAY = 0.01, 0.5  # in standard errors
# With tiers many constraints overlap, and a Gaussian prior shares a weight out among them. So the
# last fit widens it, and makes each unit of a weight w cost 5·exp(−w/2) instead: an accidental gap
# gets little weight and a well-founded constraint all of its own. Held-out words chose the figures.
WIDENING, FIRST_COST, COST_DECAY = 100.0, 5.0, 2.0


def add_tiers(
    plain: Grammar, tiers: Sequence[Tier], settings: Settings, progress: Progress = no_progress
) -> Grammar:
    """If no constraint on a tier is accurate enough, the weights stay just as they were."""
    whole = whole_word(plain.encoding)
    unchanged = replace(plain, stages=plain.stages[-1:], tiers=[whole] * len(plain.constraints))
    tiers = [tier for tier in tiers if tier.members != whole.members]
    if not tiers or settings.longest < 2:
        return unchanged
    with threadpool_limits(1):
        learner = _TierLearner(plain, tiers, settings)
        learner.learn(2, MOST_BIGRAMS, lambda share, doing: progress(0.5 * share, doing))
        learner.restore_trigrams()
        if settings.longest > 2:
            learner.learn(3, MOST_TRIGRAMS, lambda s, doing: progress(0.5 + 0.3 * s, doing))
        progress(0.8, "Fitting the weights on all tiers")
        grammar = learner.grammar()
    return grammar if grammar.projections else unchanged


class _TierLearner:
    def __init__(self, plain: Grammar, tiers: Sequence[Tier], settings: Settings) -> None:
        self.plain, self.encoding, self.settings = plain, plain.encoding, settings
        self.whole = whole_word(self.encoding)
        self.variance = settings.variance
        self.cost_of_weight: Floats | float = 0.0
        self.searches = {tier: _search_on(tier, self.encoding, settings) for tier in tiers}
        short = [constraint for constraint in plain.constraints if len(constraint) < 3]
        start = weigh_constraints(self.encoding, short, settings.variance)
        self.constraints, self.tiers = short, [self.whole] * len(short)
        self.observed, self.weights = np.array(start.observed), np.array(start.stage().weights)
        self._draw(DRAWS_ON_THE_WAY)
        self.expected_without_tiers = self._expect_plain()

    def learn(self, length: int, most: int, progress: Progress) -> None:
        """Each tier offers its next constraint, and the one that promises most is taken."""
        added, most = 0, min(most, self.settings.size)
        for threshold in self.settings.accuracy:
            offering = list(self.searches)
            while added < most and (offers := self._gather_offers(offering, threshold, length)):
                progress(added / most, f"Constraint {len(self.constraints) + 1}, on a tier")
                offering = list(offers)
                tier = max(offers, key=lambda tier: _likelihood_gain(offers[tier]))
                self._add(offers[tier], tier)
                added += 1

    def restore_trigrams(self) -> None:
        """Bring back the word's trigrams, but for those whose work the tiers have taken over."""
        plain, with_tiers = self.plain, self._expect_plain()
        inaccurate = (
            accuracy_limit(np.array(plain.observed), with_tiers) >= self.settings.accuracy[-1]
        )
        replaced = inaccurate & (with_tiers < self.expected_without_tiers / 3)
        kept = [n for n, c in enumerate(plain.constraints) if len(c) < 3 or not replaced[n]]
        first = self.tiers.count(self.whole)
        self.constraints = [plain.constraints[n] for n in kept] + self.constraints[first:]
        self.tiers = [self.whole] * len(kept) + self.tiers[first:]
        self.observed = np.append(np.take(plain.observed, kept), self.observed[first:])
        self.weights = np.append(np.take(plain.stage().weights, kept), self.weights[first:])
        for _ in range(2):
            self._draw(DRAWS_ON_THE_WAY)
            self._fit(TOLERANCE_ON_THE_WAY)

    def grammar(self) -> Grammar:
        """Without the constraints whose weight falls to 0."""
        self.variance *= WIDENING
        for _ in range(3):
            self.cost_of_weight = FIRST_COST * np.exp(-self.weights / COST_DECAY)
            self._fit(TOLERANCE_ON_THE_WAY / 5)
        self._draw(DRAWS_AT_THE_END)
        self._fit(TOLERANCE_AT_THE_END)
        kept = np.flatnonzero(self.weights).tolist()
        expected = self.sample.expect(self.weights)[1]
        return Grammar(
            self.encoding,
            [self.constraints[n] for n in kept],
            self.observed[kept].tolist(),
            [Stage(self.weights[kept].tolist(), expected[kept].tolist())],
            [self.tiers[n] for n in kept],
        )

    def _expect_plain(self) -> Floats:
        """The violations of the plain grammar's constraints that the present one expects."""
        constraints = self.plain.constraints
        violations = count_violations(
            self.sample.words, constraints, [self.whole] * len(constraints), self.encoding.boundary
        )
        expected: Floats = self.sample.weigh_words(self.weights)[1] @ violations
        return expected

    def _gather_offers(
        self, tiers: Sequence[Tier], threshold: float, length: int
    ) -> dict[Tier, Choice]:
        _, stands_for = self.sample.weigh_words(self.weights)
        offers = {}
        for tier in tiers:
            trigrams = self.sample.expected_trigrams(tier, stands_for)
            expected = trigrams if length == 3 else trigrams.sum(axis=0)
            if choice := self.searches[tier].offer(expected, threshold):
                offers[tier] = choice
        return offers

    def _add(self, choice: Choice, tier: Tier) -> None:
        self.searches[tier].used.add(choice.numbers)
        symbols = (*tier.members, self.encoding.boundary)
        constraint: Constraint = tuple(
            part._replace(members=tuple(symbols[place] for place in part.members))
            for part in choice.constraint
        )
        guess = guess_weight(choice.observed, choice.expected, self.settings.variance)
        self.constraints, self.tiers = [*self.constraints, constraint], [*self.tiers, tier]
        self.observed = np.append(self.observed, choice.observed)
        self.weights = np.append(self.weights, guess)
        self.sample.add(constraint, tier)
        if self.sample.effective_size(self.weights) < self.effective_when_drawn / 2:
            self._draw(DRAWS_ON_THE_WAY)
        self._fit(TOLERANCE_ON_THE_WAY)

    def _fit(self, tolerance: float) -> None:
        if self.constraints:
            charged = self.observed + self.cost_of_weight
            self.weights = fit_weights(
                self.sample.expect, charged, self.weights, self.variance, tolerance
            )

    def _draw(self, draws: tuple[int, int]) -> None:
        """The heaviest weights are eased for the draw, so that every constraint is violated often
        enough to be weighed, however large the lexicon. Together they get half a violation a word.
        """
        encoding, total = self.encoding, self.encoding.counts.sum()
        expected = self.observed + self.cost_of_weight + (self.weights + 1e-9) / self.variance
        ease = np.log(total / (2 * max(len(expected), 50)) / expected)
        self.sample = Sample(
            self.constraints,
            self.tiers,
            self.weights - np.clip(ease, 0, self.weights),
            encoding.words_of_length,
            encoding.boundary,
            int(min(draws[0] * total, draws[1])),
        )
        self.effective_when_drawn = self.sample.effective_size(self.weights)


def _search_on(tier: Tier, encoding: Encoding, settings: Settings) -> Search:
    """Its symbols are places on the tier, and a class is described as against the tier's others."""
    cells, owners = find_trigram_cells(encoding.words, tier, encoding.boundary)
    observed = tabulate_trigrams(cells, encoding.counts[owners], tier)
    features, rows = encoding.feature_table
    natural = natural_classes(features, [rows[member] for member in tier.members])
    classes = candidate_classes(natural, len(tier.members), settings.complements)
    return Search(classes, class_sizes(classes, observed, settings.generality), observed)


def _likelihood_gain(choice: Choice) -> float:
    """What the constraint would add if its violations were Poisson and the others stood still."""
    observed, expected = choice.observed, choice.expected
    return expected - observed - observed * math.log(expected / max(observed, 1))
