"""How often the default regression gives p < .05 for an effect that is not there.

python -m benchmarks.false_positives [STUDIES] [METHOD ...]    (200; linear and paired)

Each design has a source of variation that its predictor could be mistaken for. The last column is
the rate with intercepts for participant and item alone, on the same simulated studies.

benchmarks/results/error_rates.md has the results.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from wordlikeness.analysis.coding import Codes, Floats
from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.specification import Method, Specification

PEOPLE, ITEMS, PAIRS_EACH = 20, 48, 60
ITEM, PERSON = np.arange(ITEMS), np.arange(PEOPLE)
ONSET, TAIL = ITEM // 3, ITEM % 6
CLASSES = ("unattested", "marginal", "attested")


@dataclass(frozen=True)
class Design:
    fixed: str  # the last coefficient is tested
    columns: dict[str, object]  # of the items
    worth: Floats  # of each item to each person, beyond the item's own effect
    seen: Floats | None = None  # 1 where a person's list has an item; None: every item


def effects(rng: Generator, groups: Codes, sd: float) -> Floats:
    return rng.normal(0, sd, groups.max() + 1)[groups]


def letters(codes: Codes) -> list[str]:
    return [f"x{code:02}" for code in codes]


def blank_onset(rng: Generator) -> Design:
    columns = {"kind": letters(ONSET % 2), "onset": ["", *letters(ONSET)[1:]]}
    return Design("kind", dict(columns), effects(rng, ONSET, 0.8))


def by_tail(rng: Generator) -> Design:
    columns = {"kind": letters(TAIL % 2), "onset": letters(ONSET), "rime": letters(TAIL)}
    return Design("kind", dict(columns), effects(rng, TAIL, 0.5) + effects(rng, ONSET, 0.4))


def background(rng: Generator) -> Design:
    worth = np.outer(PERSON % 2 - 0.5, effects(rng, ITEM, 1.0))
    return Design("condition * l1", {"condition": letters(ITEM % 2)}, worth)


def between_sets(rng: Generator) -> Design:
    """A Latin square of 12 numbered sets in 4 conditions. The predictor describes whole sets."""
    sets = ITEM // 4
    columns = {"set": sets + 1, "condition": letters(ITEM % 4), "kind": letters(sets % 2)}
    seen = (PERSON[:, None] + sets) % 4 == ITEM % 4
    return Design("kind", columns, effects(rng, sets, 0.8), seen.astype(float))


def people_differ(rng: Generator) -> Design:
    """The paper's attestedness question, with people who differ in how much it sways them."""
    step = np.minimum(ONSET // 5, 2)
    columns = {"attestedness": np.array(CLASSES)[step], "onset": letters(ONSET)}
    worth = np.outer(effects(rng, PERSON, 0.7), step - 1) + effects(rng, ONSET, 0.3)
    return Design("attestedness", columns | {"tail": letters(TAIL)}, worth)


def far_from_zero(rng: Generator) -> Design:
    """People differ in their slopes for a predictor such as a log probability."""
    scores = rng.normal(size=ITEMS)
    return Design("model", {"model": scores - 10}, np.outer(effects(rng, PERSON, 0.4), scores))


def clusters_differ(rng: Generator) -> Design:
    """The effect of a condition differs among 8 frames, with 3 items in each cell."""
    frames, condition = ITEM // 6, ITEM % 2
    columns = {"frame": letters(frames), "condition": letters(condition)}
    return Design("condition", dict(columns), effects(rng, frames, 1.0) * (condition - 0.5))


DESIGNS = (
    *(blank_onset, by_tail, background, between_sets),
    *(people_differ, far_from_zero, clusters_differ),
)


def simulate_responses(rng: Generator, design: Design, method: Method) -> pd.DataFrame:
    worth = np.broadcast_to(design.worth + effects(rng, ITEM, 0.3), (PEOPLE, ITEMS))
    seen = np.ones(worth.shape) if design.seen is None else design.seen
    names, bias = np.array(letters(ITEM)), effects(rng, PERSON, 0.6)
    if method == "paired":
        person = np.repeat(PERSON, PAIRS_EACH)
        left, right = np.argsort(-seen[person] * rng.random((len(person), ITEMS)))[:, :2].T
        lead = worth[person, left] - worth[person, right] + bias[person] / 2
        chosen = np.where(lead > rng.logistic(size=len(lead)), left, right)
        answers = {"left": names[left], "right": names[right], "chosen": names[chosen]}
    else:
        person, item = np.nonzero(seen)
        felt = worth[person, item] + bias[person] + rng.normal(size=len(item))
        answers = {"item": names[item], "rating": 1.0 + np.digitize(felt, [-2, -1, 0, 1, 2])}
    return pd.DataFrame({"participant": letters(person), **answers})


def count_rejections(
    make: Callable[[Generator], Design], method: Method, studies: int
) -> tuple[int, int, int]:
    """Studies with no estimate, and with p < .05 by default and with the two intercepts alone."""
    rng, unfitted, by_default, by_intercepts = np.random.default_rng(2011), 0, 0, 0
    people = pd.DataFrame({"participant": letters(PERSON), "l1": letters(PERSON % 2)})
    for _ in range(studies):
        design = make(rng)
        items = pd.DataFrame({"item": letters(ITEM)} | design.columns)
        responses = simulate_responses(rng, design, method)
        spec = Specification(method=method, fixed=design.fixed, levels={"attestedness": CLASSES})
        plain = spec.model_copy(update={"random": ("participant", "item")})
        default, intercepts = (fit_regression(responses, items, s, people) for s in (spec, plain))
        unfitted += not default.coefficients
        by_default += any(row.p < 0.05 for row in default.coefficients[-1:])
        by_intercepts += any(row.p < 0.05 for row in intercepts.coefficients[-1:])
    return unfitted, by_default, by_intercepts


def main(studies: int, methods: list[str]) -> None:
    print("method,design,studies,no_estimate,default,intercepts_only")
    for method in methods:
        for make in DESIGNS:
            unfitted, *rejected = count_rejections(make, cast(Method, method), studies)
            rates = ",".join(f"{count / studies:.3f}" for count in rejected)
            print(f"{method},{make.__name__},{studies},{unfitted},{rates}", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(int(sys.argv[1]) if sys.argv[1:] else 200, sys.argv[2:] or ["linear", "paired"])
