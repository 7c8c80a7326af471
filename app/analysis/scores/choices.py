"""Scores from head-to-head choices: proportion won, and Bradley-Terry strength."""

import numpy as np
import pandas as pd
from scipy.special import expit

from wordlikeness.analysis.coding import Choices, Floats, code_responses, ratio, totals
from wordlikeness.analysis.intervals import NORMAL_QUANTILE, Estimate, t_margin, wilson_interval
from wordlikeness.analysis.scores.bradley_terry import (
    LARGEST_SD,
    Contests,
    Strengths,
    estimate_levels,
    fit_strengths,
)
from wordlikeness.analysis.scores.item_sampling import (
    Variance,
    pull_on_difference,
    pull_on_proportion_won,
)
from wordlikeness.analysis.scores.table import (
    Groups,
    Measure,
    Scores,
    describe_unanswered,
    variance_over_participants,
)

STRONGEST_SHRINKAGE = 0.2


def score_choices(choices: Choices, groups: Groups, design: str) -> Scores:
    contests = Contests.tally(choices.left, choices.right, choices.left_won, len(groups.of_item))
    n = groups.sum_items(contests.by_item(contests.trials, contests.trials))
    fair = design == "every_pair" or (design != "sampled_pairs" and contests.is_round_robin())
    measure: Measure = "proportion_won" if fair else "strength"
    companion: Measure = "strength" if fair else "proportion_won"

    # A round robin's first lists may leave items unlinked too, but its opponents are still fair.
    linked_sets = contests.count_linked_sets() if n.any() and design != "every_pair" else 1
    if linked_sets > 1 or not n.any():
        nothing = np.full(groups.count, np.nan)
        table = groups.tabulate(n, (nothing,) * 3, companion, (nothing,) * 3)
        apart = (
            f"The pairs judged so far split the items into {linked_sets:,} groups that never meet, "
            "so the items have no common scale and no scores. Each pair's share of choices "
            "stands in their place."
        )
        notes = [apart] if linked_sets > 1 else describe_unanswered(table)
        return Scores(table, measure, companion, choices.people, notes, connected=linked_sets == 1)

    fit = fit_strengths(contests)
    disagreement = _estimate_disagreement(choices, fit, groups)
    estimates = {
        "proportion_won": _estimate_proportion_won(contests, fit, groups, n, disagreement),
        "strength": _estimate_strength(contests, fit, groups, disagreement),
    }
    table = groups.tabulate(n, estimates[measure], companion, estimates[companion])
    notes = describe_unanswered(table)
    if not fair:
        notes.append(
            "Items met different opponents, so the score is the Bradley-Terry strength, "
            "which allows for that."
        )
    elif not contests.is_round_robin():
        notes.append(
            "Not every pair has been judged equally often, so proportion won partly reflects whom "
            "an item has met. The Bradley-Terry strength allows for that."
        )
    if fit.prior_sd == LARGEST_SD:
        notes.append(
            "The choices hardly ever contradict one ranking, so they fix the order of the "
            "strengths but not the distances between them."
        )
    if choices.people == 1:
        notes.append("With one participant, the intervals describe that person alone.")
    return Scores(table, measure, companion, choices.people, notes)


def compute_pair_shares(responses: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """`first,second,n,share,low,high`: how often each judged pair's first item was chosen."""
    choices = code_responses(responses, items)
    assert isinstance(choices, Choices), "only head-to-head responses have pairs"
    contests = Contests.tally(choices.left, choices.right, choices.left_won, len(items))
    share, low, high = wilson_interval(contests.first_wins / contests.trials, contests.trials)
    names = items["item"].array
    pairs = {"first": names[contests.first], "second": names[contests.second]}
    return pd.DataFrame(pairs).assign(
        n=contests.trials.astype(int), share=share, low=low, high=high
    )


def _estimate_disagreement(choices: Choices, fit: Strengths, groups: Groups) -> Floats:
    """How many times more a group's wins vary between people than independent trials would.

    At least 1. Single items have too few trials for a figure each, so theirs is pooled.
    """
    size, left, right = groups.count, groups.of_item[choices.left], groups.of_item[choices.right]
    chance = expit(fit.strength[choices.left] - fit.strength[choices.right])
    # A trial within a group is one win and one loss for it, whatever is chosen.
    surprise = (choices.left_won - chance) * (left != right)
    noise = chance * (1 - chance) * (left != right)
    observed, _ = variance_over_participants(
        np.concatenate([left, right], dtype=np.int32),
        size,
        np.tile(choices.participant.astype(np.int32), 2),
        np.concatenate([surprise, -surprise]),
    )
    expected = totals(left, size, noise) + totals(right, size, noise)
    if groups.sample is None:
        observed, expected = np.full(size, np.nansum(observed)), np.full(size, expected.sum())
    return np.fmax(ratio(observed, expected), 1)


def _estimate_proportion_won(
    contests: Contests, fit: Strengths, groups: Groups, n: Floats, disagreement: Floats
) -> Estimate:
    """Wilson's interval, on the number of coin tosses that would be as informative.

    Wins vary by chance, Σ p(1 - p) with p from Bradley-Terry, and by the luck of the draw, which
    vanishes as an item comes to have met every other.
    """
    size, group_of, trials = groups.count, groups.of_item, contests.trials
    chance = expit(contests.lead(fit.strength))

    def summed(for_first: Floats, for_second: Floats) -> Floats:
        return groups.sum_items(contests.by_item(for_first, for_second))

    won = ratio(summed(contests.first_wins, trials - contests.first_wins), n)
    expected = ratio(summed(trials * chance, trials * (1 - chance)), n)
    coin_tosses = n * expected * (1 - expected)
    noise = trials * chance * (1 - chance)
    between = noise * (group_of[contests.first] != group_of[contests.second])
    judged = contests.opponents > 0
    possible = totals(group_of[judged], size) * (judged.sum() - 1)
    unmet = 1 - ratio(groups.sum_items(contests.opponents), possible)
    draw = unmet * (coin_tosses - summed(noise, noise))
    variance = summed(between, between) * disagreement + draw
    if groups.sample:
        played = contests.by_item(trials, trials)
        wins = contests.by_item(contests.first_wins, trials - contests.first_wins)
        of_items = groups.sample.variance(ratio(wins, played), played, pull_on_proportion_won)
        variance = n**2 * _add_item_variance(ratio(variance, n**2), disagreement, of_items)
        coin_tosses = np.where(won * (1 - won) > 0, n * won * (1 - won), coin_tosses)
    # A level that holds every item wins exactly half of its trials.
    return wilson_interval(won, n * ratio(coin_tosses, np.maximum(variance, 1e-12)))


def _estimate_strength(
    contests: Contests, fit: Strengths, groups: Groups, disagreement: Floats
) -> Estimate:
    """Wald's interval."""
    strength, variance = estimate_levels(contests, fit, groups.of_item, groups.count)
    variance = np.maximum(variance, 0) * disagreement
    if groups.sample:
        # The prior has drawn the items together, and by this factor hides how much they differ.
        shrinkage = np.maximum(1 - fit.variance / fit.prior_sd**2, STRONGEST_SHRINKAGE)
        judged = (contests.opponents > 0).astype(float)
        of_items = groups.sample.variance(fit.strength / shrinkage, judged, pull_on_difference)
        variance = _add_item_variance(variance, disagreement, of_items)
    margin = NORMAL_QUANTILE * np.sqrt(variance)
    return strength, strength - margin, strength + margin


def _add_item_variance(of_trials: Floats, disagreement: Floats, of_items: Variance) -> Floats:
    """Add the items' variance, and scale so that a normal interval is as wide as the t interval."""
    known = Variance(of_trials, np.full(len(of_trials), np.inf))
    both = known.widened(of_items, of_trials / disagreement)
    return (t_margin(np.sqrt(both.value), both.freedom) / NORMAL_QUANTILE) ** 2
