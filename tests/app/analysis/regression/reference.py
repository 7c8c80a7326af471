"""The paper's items, simulated responses to them, and R's fits of those."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.needs import ROOT, SHARED_DATA

DATA = ROOT / "tests" / "data" / "regressions"


def read(path):
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return table.astype({"rating": float}) if "rating" in table else table


def paper_items():
    if not SHARED_DATA.is_dir():
        pytest.skip("the reference data in ../shared/data is missing")
    return read(SHARED_DATA / "daland2011" / "items.csv")


def fit_by_r(name):
    return json.loads((DATA / f"{name}.json").read_text())


AWKWARD = ["NA", "nan", "TRUE", "null", "-ossip", "pʰa", "ıslık", "<b>"]


def simulated(seed=1, people=24):
    """Ratings, pairs, items and participants, with awkward names and real slopes."""
    rng = np.random.default_rng(seed)
    names = np.array([*AWKWARD, *(f"w{n}" for n in range(10))])
    x, kind = rng.normal(size=18), np.arange(18) % 3
    items = pd.DataFrame(
        {"item": names, "bigram:syl": x, "kind": np.array(["b", "none", "ä"])[kind]}
        | {"onset": [f"o{n // 2}" for n in range(18)]}
    )
    who = np.array([f"p{n}" for n in range(people)])
    native = np.arange(people) % 2
    participants = pd.DataFrame(
        {"participant": who, "first language": np.array(["no", "yes"])[native]}
    )
    slope = 0.4 + 0.3 * native + rng.normal(0, 0.5, people)
    worth = slope[:, None] * x + 0.4 * kind + rng.normal(0, 0.6, 18)
    bias = rng.normal(0, 0.6, people)
    person, item = np.divmod(np.arange(people * 18), 18)
    latent = worth[person, item] + bias[person] + rng.logistic(size=len(item))
    rating = 1.0 + np.digitize(latent, [-1, 0.3, 1.5])
    ratings = pd.DataFrame({"participant": who[person], "item": names[item], "rating": rating})
    left, right = np.tile(np.nonzero(~np.eye(18, dtype=bool)), 2)
    person = rng.integers(people, size=len(left))
    won = worth[person, left] - worth[person, right] + bias[person] > rng.logistic(size=len(left))
    pairs = pd.DataFrame(
        {"participant": who[person], "left": names[left], "right": names[right]}
        | {"chosen": names[np.where(won, left, right)]}
    )
    return ratings, pairs, items, participants
