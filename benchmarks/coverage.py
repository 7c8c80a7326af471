"""Do 95% intervals cover 95%, and does a 5% test reject 5%? A seeded simulation.

    python -m benchmarks.coverage [--studies N]

Studies have the paper's shape: each onset has two of six tails. All data here is simulated.
"""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from wordlikeness.analysis.coding import Codes, Floats
from wordlikeness.analysis.comparison import compare_models
from wordlikeness.analysis.joint import regress_on_models
from wordlikeness.analysis.reliability import reliability
from wordlikeness.analysis.scores import compute_scores

Figures = dict[str, float]
THRESHOLDS = np.array([-1.2, -0.3, 0.4, 1.1, 2.0])  # between the six points of the scale
PEOPLE = 48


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


def by_onset(values: Floats) -> Floats:
    return (values[::2] + values[1::2]) / 2


def choice_study(rng: np.random.Generator, lists: int, design: str) -> Figures:
    items, onset, tail = layout(48)
    strength = 1.5 * effects(rng, onset, tail, np.array([0.85, 0.1, 0.05]))
    strength -= strength.mean()
    pairs = np.column_stack(np.triu_indices(96, 1))
    left, right = rng.permuted(rng.permutation(pairs)[: 95 * lists], axis=1).T
    who = np.arange(len(left)) // 95
    won = rng.random(len(left)) < expit(strength[left] - strength[right])
    chosen = np.where(won, left, right)
    responses = pd.DataFrame({"participant": who, "left": left, "right": right, "chosen": chosen})
    responses = responses.astype(str)
    truths = {
        "strength": strength,
        "proportion_won": (expit(strength[:, None] - strength).sum(axis=1) - 0.5) / 95,
    }
    figures = {}
    items["class"] = (by_onset(strength).argsort().argsort() // 16)[onset].astype(str)
    for name in ("item", "onset", "class"):
        scores = compute_scores(responses, items, design, by=None if name == "item" else name)
        for measure, prefix in ((scores.measure, ""), (scores.companion, f"{scores.companion}_")):
            truth = pd.Series(truths[measure]).groupby(items[name].astype(int)).mean().to_numpy()
            figures[f"{name} {measure}"] = covered(scores.table, truth, prefix)
    return figures


def rating_study(rng: np.random.Generator, people: int, shift: float) -> Figures:
    """People differ in their use of the scale and in their liking for each onset."""
    items, onset, tail = layout(48)
    goodness = effects(rng, onset, tail, np.array([0.85, 0.1, 0.05])) + shift
    person_sd, taste_sd, noise_sd = 0.5, 0.3, 0.9
    felt = goodness + rng.normal(0, person_sd, (people, 1)) + rng.normal(0, noise_sd, (people, 96))
    felt += rng.normal(0, taste_sd, (people, 48))[:, onset]
    spread = np.sqrt(person_sd**2 + taste_sd**2 + noise_sd**2)
    truth = 1 + ndtr((goodness[:, None] - THRESHOLDS) / spread).sum(axis=1)
    responses = pd.DataFrame(
        {
            "participant": np.repeat(np.arange(people), 96).astype(str),
            "item": np.tile(items["item"], people),
            "rating": 1 + np.searchsorted(THRESHOLDS, felt.ravel()),
        }
    )
    table = compute_scores(responses, items).table
    return {
        "item mean": covered(table, truth),
        "onset mean": covered(compute_scores(responses, items, by="onset").table, by_onset(truth)),
        "ceiling, estimated": reliability(responses, items)["ceiling"].iloc[0],
        "ceiling, true": np.corrcoef(table["score"], truth)[0, 1],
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


def scenarios(studies: int) -> Iterator[tuple[str, Iterator[Figures]]]:
    rng = np.random.default_rng(2011)
    few = range(max(studies // 10, 1))  # a study has 96 score intervals, but only one test
    for lists, design in ((48, "every_pair"), (16, "every_pair"), (8, "sampled_pairs")):
        yield f"{design}, {lists} lists", (choice_study(rng, lists, design) for _ in few)
    for people, shift in ((PEOPLE, 0.0), (PEOPLE // 3, 0.0), (PEOPLE, -1.5)):
        name = f"ratings, {people} people{', near the floor' if shift else ''}"
        yield name, (rating_study(rng, people, shift) for _ in few)
    for name, people_s, models_s in (
        ("no tail effects", [0.7, 0.0, 0.3], [0.9, 0.0, 0.1]),
        ("tail effects", [0.6, 0.15, 0.25], [0.6, 0.3, 0.1]),
        ("models mostly tail", [0.6, 0.15, 0.25], [0.2, 0.7, 0.1]),
    ):
        for onsets in (18, 48):
            shares = np.array(people_s), np.array(models_s)
            runs = (model_study(rng, onsets, *shares) for _ in range(studies))
            yield f"{onsets} onsets, {name}", runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    for name, runs in scenarios(parser.parse_args().studies):
        means = pd.DataFrame(list(runs)).mean()
        print(f"{name}: " + "; ".join(f"{k} {v:.3f}" for k, v in means.items()), flush=True)


if __name__ == "__main__":
    main()
