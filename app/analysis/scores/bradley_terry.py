"""Bradley-Terry strengths: P(i is chosen over j) = logistic(strength[i] - strength[j]).

Strengths have a normal prior around zero, without which an item that always wins has no estimate.

A strength is the posterior mode; under a flat prior, it and its standard error are those of R's
`glm`. With many items the standard errors are approximated by belief propagation.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg
from scipy.special import expit

from wordlikeness.analysis.coding import Codes, Floats, Mask, code_pairs, totals

STARTING_SD = 1.5
# The starting SD counts as this many well-measured items, which steadies the first few lists.
STARTING_WEIGHT = 2.0
# Choices that never contradict one ranking would drive the SD to infinity.
LARGEST_SD = 6.0
# Up to this many items the precision matrix is inverted; beyond, its inverse is approximated.
DENSE_ITEMS = 1000
# With more items than that and more levels than this, levels are taken to be uncorrelated.
EXACT_LEVELS = 20
# A level with this many items has a prior of its own. A smaller one would overshoot.
LARGE_LEVEL = 50
MOST_REFITS = 8


@dataclass(frozen=True)
class Contests:
    """Each pair that was judged, once: `first` < `second`."""

    items: int
    first: Codes
    second: Codes
    trials: Floats
    first_wins: Floats
    head_start: Floats | float = 0.0  # the first item's prior mean less the second's

    @classmethod
    def tally(cls, left: Codes, right: Codes, left_won: Floats, items: int) -> "Contests":
        pairs, pair = np.unique(code_pairs(left, right, items), return_inverse=True)
        wins = totals(pair, len(pairs), np.where(left < right, left_won, 1 - left_won))
        return cls(items, pairs // items, pairs % items, totals(pair, len(pairs)), wins)

    def locate(self, left: Codes, right: Codes) -> Codes:
        """The pair of each trial."""
        known = code_pairs(self.first, self.second, self.items)
        return np.asarray(np.searchsorted(known, code_pairs(left, right, self.items)))

    def lead(self, strength: Floats) -> Floats:
        """The log odds that each pair's first item wins."""
        return strength[self.first] - strength[self.second] + self.head_start

    def by_item(self, for_first: Floats, for_second: Floats) -> Floats:
        size = self.items
        return totals(self.first, size, for_first) + totals(self.second, size, for_second)

    @property
    def opponents(self) -> Floats:
        return totals(self.first, self.items) + totals(self.second, self.items)

    def count_linked_sets(self) -> int:
        """Into how many sets, never compared with one another, the judged items fall."""
        graph = sparse.coo_array((self.trials, (self.first, self.second)), (self.items,) * 2)
        return int(connected_components(graph, directed=False)[0] - (self.opponents == 0).sum())

    def is_round_robin(self) -> bool:
        """Whether each judged item met every other, equally often."""
        judged = int((self.opponents > 0).sum())
        return len(self.trials) == judged * (judged - 1) // 2 and len(np.unique(self.trials)) < 2


@dataclass(frozen=True)
class Strengths:
    """`strength` sums to zero over the judged items; the others stay at the prior's zero."""

    strength: Floats
    variance: Floats
    prior_sd: float
    precision: sparse.csr_array

    def level_means(self, level: Codes, levels: int, judged: Mask) -> tuple[Floats, Floats]:
        """The mean strength of each level's judged items, and its variance.

        The prior pulls every item towards zero. Over many items noise averages out but that pull
        does not, so it is undone: the means are multiplied by I + S + S², where
        S = covariance · level size / SD² is the share that the prior took. The whole series would
        be infinite for a level that always wins.
        """
        members = totals(level[judged], levels)
        size = np.maximum(members, 1)
        means = totals(level, levels, self.strength) / size
        variances = totals(level[judged], levels, self.variance[judged]) / size**2
        if members.max() <= 1:
            return means, variances
        if len(level) > DENSE_ITEMS and levels > EXACT_LEVELS:
            covariance = sparse.diags_array(variances, format="csr")
        else:
            weights = (level[:, None] == np.arange(levels)) / size - (members > 0) / judged.sum()
            weights *= judged[:, None]
            if len(level) <= DENSE_ITEMS:
                solved = linalg.solve(self.precision.toarray(), weights, assume_a="pos")
            else:
                solved = np.column_stack([_solve(self.precision, each) for each in weights.T])
            covariance = weights.T @ solved
        pull = covariance * (members * (members > 1) / self.prior_sd**2)
        undo = sparse.eye_array(levels) + pull + pull @ pull
        return undo @ means, ((undo @ covariance) * undo).sum(axis=1)


def fit_strengths(contests: Contests, prior_sd: float | None = None) -> Strengths:
    """Without `prior_sd`, estimate it by empirical Bayes.

    At the estimate, SD² = Σ (posterior mean)² / Σ (1 - variance / SD²): the divisor counts how many
    of the strengths the data, rather than the prior, have determined.
    """
    sd = prior_sd or STARTING_SD
    strength = np.zeros(contests.items)
    judged = contests.opponents > 0
    for _ in range(100):
        strength = find_posterior_mode(contests, sd, strength)
        precision = _precision(contests, strength, sd)
        variance = _centred_variances(precision, sd, int(judged.sum()))
        fit = Strengths(strength, variance, sd, precision)
        determined = max(judged.sum() - 1 - variance[judged].sum() / sd**2, 0)
        mean = _posterior_mean(contests, fit)
        spread = mean @ mean + STARTING_WEIGHT * STARTING_SD**2
        sd = min(float(np.sqrt(spread / (determined + STARTING_WEIGHT))), LARGEST_SD)
        if prior_sd or abs(sd / fit.prior_sd - 1) < 1e-3:
            break
    return fit


def estimate_levels(
    contests: Contests, fit: Strengths, level: Codes, levels: int
) -> tuple[Floats, Floats]:
    """Each level's strength, and its variance.

    With few trials for each item, `level_means` leaves a tenth or more of the prior's pull, which
    the narrow interval of a large level would not cover. So such levels get priors of their own,
    whose centres move until their items' posterior means lie evenly about them.
    """
    judged = contests.opponents > 0
    means, variances = fit.level_means(level, levels, judged)
    is_large = totals(level[judged], levels) >= LARGE_LEVEL
    for _ in range(MOST_REFITS if is_large.any() else 0):
        centred = replace(contests, head_start=contests.lead(means[level]))
        fit = fit_strengths(centred)
        fit = replace(fit, strength=_posterior_mean(centred, fit))
        steps, found = (part[is_large] for part in fit.level_means(level, levels, judged))
        means[is_large], variances[is_large] = means[is_large] + steps, found
        if (np.abs(steps) <= 0.1 * np.sqrt(np.abs(found)) + 1e-6).all():
            break
    return means, variances


def find_posterior_mode(contests: Contests, prior_sd: float, start: Floats) -> Floats:
    """The posterior mode, by Newton's method with step halving. The problem is convex."""

    def cost(strength: Floats) -> float:
        lead = contests.lead(strength)
        misfit = contests.trials @ np.logaddexp(0, lead) - contests.first_wins @ lead
        return float(misfit + strength @ strength / (2 * prior_sd**2))

    strength, current = start, cost(start)
    for _ in range(200):
        surplus = contests.first_wins - contests.trials * expit(contests.lead(strength))
        gradient = contests.by_item(surplus, -surplus) - strength / prior_sd**2
        step = _solve(_precision(contests, strength, prior_sd), gradient)
        while np.abs(step).max(initial=0) > 1e-4 and (lower := cost(strength + step)) > current:
            step /= 2
        if np.abs(step).max(initial=0) <= 1e-4:
            return strength + step
        strength, current = strength + step, lower
    raise ArithmeticError("The Bradley-Terry strengths did not converge.")


def _posterior_mean(contests: Contests, fit: Strengths) -> Floats:
    """The mode, corrected for skew. With few trials the mode alone understates the SD."""
    chance = expit(contests.lead(fit.strength))
    # Capped, because the expansion behind the correction holds only for small variances.
    unsure = np.minimum(fit.variance[contests.first] + fit.variance[contests.second], 2)
    skew = contests.trials * chance * (1 - chance) * (chance - 0.5) * unsure
    return fit.strength + _solve(fit.precision, contests.by_item(skew, -skew))


def _precision(contests: Contests, strength: Floats, prior_sd: float) -> sparse.csr_array:
    chance = expit(contests.lead(strength))
    information = contests.trials * chance * (1 - chance)
    # Pairs are sorted by their first item, so they are already the rows of the upper triangle.
    starts = np.searchsorted(contests.first, np.arange(contests.items + 1))
    upper = sparse.csr_array((information, contests.second, starts), (contests.items,) * 2)
    own = contests.by_item(information, information) + 1 / prior_sd**2
    return sparse.diags_array(own, format="csr") - upper - upper.T


def _solve(precision: sparse.csr_array, target: Floats) -> Floats:
    scaling = sparse.diags_array(1 / precision.diagonal())
    solution: Floats = cg(precision, target, rtol=1e-8, atol=1e-12, M=scaling)[0]
    return solution


def _centred_variances(precision: sparse.csr_array, prior_sd: float, judged: int) -> Floats:
    """The variance of each strength's distance from the mean strength."""
    if precision.shape[0] <= DENSE_ITEMS:
        factor = linalg.cholesky(precision.toarray(), lower=True, overwrite_a=True)
        inverse = linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
        # Choices say nothing about the mean strength, so its variance is the prior's.
        return np.asarray((inverse**2).sum(axis=0) - prior_sd**2 / max(judged, 1))
    # Gaussian belief propagation: an opponent whose own strength is uncertain tells us less.
    # It is exact for pairs that form no cycle, and close when they are sampled at random.
    upper = sparse.triu(precision, k=1, format="coo")
    first, second, squared = upper.row, upper.col, upper.data**2
    own = sure = precision.diagonal()
    first_loses = second_loses = np.zeros(len(squared))
    for _ in range(200):
        first_loses, second_loses = (
            squared / (sure[second] + second_loses),
            squared / (sure[first] + first_loses),
        )
        before = sure
        sure = own - totals(first, len(own), first_loses) - totals(second, len(own), second_loses)
        if np.allclose(sure, before, rtol=1e-4):
            break
    return np.asarray(1 / sure)
