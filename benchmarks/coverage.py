"""Do 95% intervals cover 95%, and does a 5% test reject 5%? A seeded simulation.

    python -m benchmarks.coverage [--studies N] [--only WORD]

Studies have the paper's shape: each onset has two of six tails. All data here is simulated.

benchmarks/results/error_rates.md has the results.
"""

import argparse
from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, ndtri
from scipy.stats import zscore

from wordlikeness.analysis.coding import Codes, Floats
from wordlikeness.analysis.comparison import compare_models
from wordlikeness.analysis.joint import regress_on_models
from wordlikeness.analysis.reliability import estimate_reliability
from wordlikeness.analysis.scores import compute_scores
from wordlikeness.analysis.scores.shares import Tally

Figures = dict[str, float]
THRESHOLDS = np.array([-1.2, -0.3, 0.4, 1.1, 2.0])  # between the six points of the scale
PERSON_SD, TASTE_SD, NOISE_SD = 0.5, 0.3, 0.9
CLASS_MEANS, WITHIN_SD = np.array([-0.9, 0.0, 0.9]), 0.65
# Of the variance within a class: the shares of onsets, tails and single items.
SHARES = {"clustered": np.array([0.75, 0.15, 0.1]), "independent": np.array([0.0, 0.0, 1.0])}


def layout(onsets: int, tails: int = 6) -> tuple[pd.DataFrame, Codes, Codes]:
    onset = np.repeat(np.arange(onsets), 2)
    step = 1 + onset // tails % (tails - 1)
    tail = (onset + np.tile([0, 1], onsets) * step) % tails
    items = pd.DataFrame({"item": np.arange(2 * onsets), "onset": onset, "tail": tail})
    return items.astype(str), onset, tail


def effects(rng: np.random.Generator, onset: Codes, tail: Codes, shares: Floats) -> Floats:
    """A variable of variance 1, with these shares of it from onsets, tails and single items."""
    parts = [rng.normal(size=len(onset))[codes] for codes in (onset, tail, np.arange(len(onset)))]
    variable: Floats = np.sqrt(shares) @ np.array(parts)
    return variable


def covered(table: pd.DataFrame, truth: Floats, prefix: str = "") -> float:
    """Among the rows that have an interval."""
    low, high = table[f"{prefix}low"], table[f"{prefix}high"]
    return float(((low <= truth) & (truth <= high))[low.notna()].mean())


def draw_goodness(rng: np.random.Generator, onset: Codes, tail: Codes, shares: Floats) -> Floats:
    """Fresh onsets, tails and items about the means of three classes, which are the truth."""
    goodness: Floats = CLASS_MEANS[onset % 3] + WITHIN_SD * effects(rng, onset, tail, shares)
    return goodness


def class_population() -> Floats:
    """A row for each class: evenly spaced quantiles of the goodness of all its possible items."""
    quantiles: Floats = CLASS_MEANS[:, None] + WITHIN_SD * ndtri((np.arange(100) + 0.5) / 100)
    return quantiles


def choice_study(rng: np.random.Generator, lists: int, design: str, shares: Floats) -> Figures:
    items, onset, tail = layout(48)
    items["class"] = (onset % 3).astype(str)
    strength = 1.5 * draw_goodness(rng, onset, tail, shares)
    strength -= strength.mean()
    pairs = np.column_stack(np.triu_indices(96, 1))
    left, right = rng.permuted(rng.permutation(pairs)[: 95 * lists], axis=1).T
    who = np.arange(len(left)) // 95
    won = rng.random(len(left)) < expit(strength[left] - strength[right])
    chosen = np.where(won, left, right)
    responses = pd.DataFrame({"participant": who, "left": left, "right": right, "chosen": chosen})
    responses = responses.astype(str)
    population = 1.5 * class_population()
    truths = {
        ("item", "strength"): strength,
        ("item", "proportion_won"): (expit(strength[:, None] - strength).sum(axis=1) - 0.5) / 95,
        ("class", "strength"): population.mean(axis=1),
        ("class", "proportion_won"): expit(population[..., None] - population.ravel()).mean((1, 2)),
    }
    figures = {}
    for name in ("item", "class"):
        scores = compute_scores(responses, items, design, by=None if name == "item" else name)
        for measure, prefix in ((scores.measure, ""), (scores.companion, f"{scores.companion}_")):
            figures[f"{name} {measure}"] = covered(scores.table, truths[name, measure], prefix)
    return figures


def rate(rng: np.random.Generator, goodness: Floats, onset: Codes, people: int) -> Codes:
    """A row for each person. People differ in leniency and in their liking for each onset."""
    felt = goodness + rng.normal(0, PERSON_SD, (people, 1))
    felt += rng.normal(0, NOISE_SD, felt.shape) + rng.normal(0, TASTE_SD, felt.shape)[:, onset]
    return 1 + np.searchsorted(THRESHOLDS, felt)


def expected_rating(goodness: Floats) -> Floats:
    spread = np.sqrt(PERSON_SD**2 + TASTE_SD**2 + NOISE_SD**2)
    expected: Floats = 1 + ndtr((goodness[..., None] - THRESHOLDS) / spread).sum(axis=-1)
    return expected


@cache
def expected_z(shift: float) -> Floats:
    """Each class's mean z-score, from many people who rate its whole population."""
    goodness = class_population().ravel() + shift
    ratings = rate(np.random.default_rng(1), goodness, np.arange(len(goodness)), 2000)
    means: Floats = zscore(ratings, axis=1).mean(axis=0).reshape(3, -1).mean(axis=1)
    return means


def share_study(
    rng: np.random.Generator, people: int, repeats: int, shift: float, shares: Floats
) -> Figures:
    """Yes or no: a yes is a rating in the upper half of the scale."""
    items, onset, tail = layout(48)
    items["class"] = (onset % 3).astype(str)
    goodness = draw_goodness(rng, onset, tail, shares) + shift
    yes = rate(rng, np.tile(goodness, repeats), np.tile(onset, repeats), people) > 3
    who, trial = np.indices(yes.shape).reshape(2, -1)
    chosen = np.where(yes.ravel(), "yes", "no")
    responses = pd.DataFrame({"participant": who, "item": trial % 96, "chosen": chosen}).astype(str)
    spread, tally = np.sqrt(PERSON_SD**2 + TASTE_SD**2 + NOISE_SD**2), Tally("chosen", (), "yes")
    truths = {
        None: ndtr((goodness - THRESHOLDS[2]) / spread),
        "class": ndtr((class_population() + shift - THRESHOLDS[2]) / spread).mean(axis=1),
    }
    return {
        f"{by or 'item'} share": covered(
            compute_scores(responses, items, by=by, tally=tally).table, truth
        )
        for by, truth in truths.items()
    }


def rating_study(
    rng: np.random.Generator, people: int, trials: int, shift: float, shares: Floats
) -> Figures:
    items, onset, tail = layout(48)
    items["class"] = (onset % 3).astype(str)
    goodness = draw_goodness(rng, onset, tail, shares) + shift
    # Each run of raters shares out one shuffled pack of the items.
    seen = np.concatenate([rng.permutation(96) for _ in range(people * trials // 96)])
    who = np.arange(len(seen)) // trials
    rating = rate(rng, goodness, onset, people)[who, seen]
    responses = pd.DataFrame({"participant": who, "item": seen.astype(str), "rating": rating})
    design, truth = "subsets" if trials < 96 else "every_item", expected_rating(goodness)
    table = compute_scores(responses, items, design).table
    classes = compute_scores(responses, items, design, by="class").table
    return {
        "item mean": covered(table, truth),
        "class mean": covered(classes, expected_rating(class_population() + shift).mean(axis=1)),
        "class z": covered(classes, expected_z(shift), "z_"),
        "ceiling, estimated": estimate_reliability(responses, items, design)["ceiling"].iloc[0],
        "ceiling, true": np.corrcoef(table["score"], truth)[0, 1],
        "r of plain means": np.corrcoef(table.get("mean", table["score"]), truth)[0, 1],
    }


def model_study(
    rng: np.random.Generator, onsets: int, in_people: Floats, in_models: Floats
) -> Figures:
    """Two equally good models: each of their three parts correlates 0.6 with people's."""
    items, onset, tail = layout(onsets)
    parts = np.array([effects(rng, onset, tail, only) for only in np.eye(3)])
    scores = items[["item"]].assign(score=np.sqrt(in_people) @ parts)
    predictions = items[["item"]].assign(
        **{
            model: 0.6 * np.sqrt(in_models) @ parts + 0.8 * effects(rng, onset, tail, in_models)
            for model in "ab"
        }
    )
    r = 0.6 * np.sqrt(in_people * in_models).sum()
    table = compare_models(scores, predictions, items).table
    onsets_only = compare_models(scores, predictions, items, clusters=["onset"]).table
    weights = regress_on_models(scores, predictions, items).table
    # The weights are standardised, and the two models correlate 0.6² with each other.
    return {
        "r covered": covered(table, np.full(2, r)),
        "rejected": (table["standing"] == "worse").any(),
        "rejected, onsets only": (onsets_only["standing"] == "worse").any(),
        "weight covered": covered(weights, np.full(2, r / (1 + 0.6**2))),
    }


def seeded(studies: int) -> Iterator[np.random.Generator]:
    return map(np.random.default_rng, range(studies))


def scenarios(studies: int) -> Iterator[tuple[str, Iterator[Figures]]]:
    few = max(studies // 5, 1)  # a study has several score intervals, but only one test
    for kind, shares in SHARES.items():
        for lists, design in ((48, "every_pair"), (16, "every_pair"), (8, "sampled_pairs")):
            runs = (choice_study(rng, lists, design, shares) for rng in seeded(few))
            yield f"scores, {kind}: {design}, {lists} lists", runs
        for people, trials, shift in ((48, 96, 0), (16, 96, 0), (48, 96, -1.5), (24, 24, 0)):
            runs = (rating_study(rng, people, trials, shift, shares) for rng in seeded(few))
            yield f"scores, {kind}: {people} people rate {trials}, shifted {shift}", runs
    for people, repeats, shift in ((12, 1, 0.0), (40, 1, 0.0), (40, 1, 2.0), (20, 3, 0.0)):
        for kind, shares in SHARES.items():
            runs = (
                share_study(rng, people, repeats, shift, shares) for rng in seeded(studies // 5)
            )
            yield (
                f"scores, yes or no, {people} people, {repeats} times, shift {shift}, {kind}",
                runs,
            )
    for name, people_s, models_s in (
        ("no tail effects", [0.7, 0.0, 0.3], [0.9, 0.0, 0.1]),
        ("tail effects", [0.6, 0.15, 0.25], [0.6, 0.3, 0.1]),
        ("models mostly tail", [0.6, 0.15, 0.25], [0.2, 0.7, 0.1]),
    ):
        for onsets in (18, 48):
            both = np.array(people_s), np.array(models_s)
            runs = (model_study(rng, onsets, *both) for rng in seeded(studies))
            yield f"models, {onsets} onsets, {name}", runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--only", default="", help="only the rows with this in their names")
    arguments = parser.parse_args()
    for name, runs in scenarios(arguments.studies):
        if arguments.only not in name:
            continue
        means = pd.DataFrame(list(runs)).mean()
        print(f"{name}: " + "; ".join(f"{k} {v:.3f}" for k, v in means.items()), flush=True)


if __name__ == "__main__":
    main()
