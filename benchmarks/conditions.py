"""How often a condition's 95% interval holds its true mean, in simulated studies of each task.

    python -m benchmarks.conditions [STUDIES]

Two groups of people judge 24 items of two kinds. People differ in level and in how the kinds affect
them, and items in level and in how the groups take them. A true mean is that of fresh people and
fresh items without number. "People only" is the t interval of the participants' means.

benchmarks/results/error_rates.md has the results.
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats

from wordlikeness.analysis.coding import Floats
from wordlikeness.analysis.conditions import compare_conditions
from wordlikeness.analysis.outcomes import list_outcomes

ITEMS = 24
PERSON_SD, ITEM_SD, SLOPE_SD = 0.7, 0.6, 0.3
MEANS = np.array([[0.0, 0.8], [0.3, 0.4]])  # by group and kind
Answer = Callable[[Floats, np.random.Generator], Floats]


def draw_choice(log_odds: Floats, rng: np.random.Generator) -> Floats:
    return 1.0 * (log_odds + rng.logistic(size=log_odds.shape) > 0)


TASKS: dict[str, tuple[str, Answer]] = {
    "likert": ("rating", lambda x, rng: np.clip(np.round(rng.normal(3.5 + x)), 1, 6)),
    "slider": ("rating", lambda x, rng: np.clip(np.round(20 * rng.normal(2.5 + x)), 0, 100)),
    "magnitude": ("rating", lambda x, rng: 0.4 * rng.normal(x)),
    "two answers": ("correct", lambda x, rng: draw_choice(1.5 * x, rng)),
    "two answers, near ceiling": ("correct", lambda x, rng: draw_choice(3 + 1.5 * x, rng)),
    "pairs": ("chosen", lambda x, rng: draw_choice(1.5 * x, rng)),
}


def simulate(task: str, people: int, rng: np.random.Generator) -> pd.DataFrame:
    group, kind = np.arange(people)[:, None] % 2, np.arange(ITEMS) % 2
    liking = MEANS[group, kind] + rng.normal(0, PERSON_SD, (people, 1))
    liking += rng.normal(0, ITEM_SD, ITEMS) + rng.normal(0, SLOPE_SD, (people, 2))[:, kind]
    liking += rng.normal(0, SLOPE_SD, (2, ITEMS))[group[:, 0]]
    person, item = np.divmod(np.arange(people * ITEMS), ITEMS)
    rows = pd.DataFrame({"participant": person, "group": (person % 2).astype(str)})
    column, answer = TASKS[task]
    if task != "pairs":
        return rows.assign(item=item.astype(str), **{column: answer(liking.ravel(), rng)})
    other = (item + rng.integers(1, ITEMS, len(item))) % ITEMS
    won = answer(liking[person, item] - liking[person, other], rng)
    sides = {"left": item, "right": other, "chosen": np.where(won, item, other)}
    return rows.assign(**{side: items.astype(str) for side, items in sides.items()})


def find_truth(task: str, rng: np.random.Generator, draws: int = 1_000_000) -> Floats:
    answer = TASKS[task][1]
    truth = []
    for means in MEANS:
        for kind in (0, 1):
            if task != "pairs":
                sd = np.sqrt(PERSON_SD**2 + ITEM_SD**2 + 2 * SLOPE_SD**2)
                truth.append(answer(rng.normal(means[kind], sd, draws), rng).mean())
                continue
            sd = np.sqrt(2 * ITEM_SD**2 + 4 * SLOPE_SD**2)
            won = answer(rng.normal(means[kind] - means[1 - kind], sd, draws), rng).mean()
            unlike = ITEMS / 2 / (ITEMS - 1)
            truth.append(unlike * won + (1 - unlike) / 2)
    return np.array(truth)


def measure_coverage(task: str, people: int, studies: int) -> tuple[float, float]:
    rng = np.random.default_rng(people)
    items = pd.DataFrame({"item": np.arange(ITEMS), "kind": np.arange(ITEMS) % 2}).astype(str)
    truth, ours, plain = find_truth(task, rng), [], []
    for _ in range(studies):
        responses = simulate(task, people, rng)
        outcome = list_outcomes(responses)[0]
        found = compare_conditions(responses, items, ["group", "kind"], outcome=outcome)
        ours.append((found.table["low"] <= truth) & (truth <= found.table["high"]))
        own = found.answers.groupby(["row", "participant"])["value"].mean().groupby("row")
        margin = stats.t.ppf(0.975, own.size() - 1) * own.sem()
        plain.append((own.mean() - truth).abs() <= margin)
    return float(np.mean(ours)), float(np.mean(plain))


def main(studies: int) -> None:
    print("| Task | 6 people a group | 24 a group | People only, 24 a group |\n|---|--:|--:|--:|")
    for task in TASKS:
        (few, _), (many, plain) = (measure_coverage(task, people, studies) for people in (12, 48))
        print(f"| {task} | {few:.1%} | {many:.1%} | {plain:.1%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 250)
