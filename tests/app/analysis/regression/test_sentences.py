"""Each sentence is read back as a claim, which is worked out from the simulation's truth."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.formula import parse
from wordlikeness.analysis.regression.specification import Specification

VALUES = {"a": ["p", "q", "r"], "b": ["u", "v"], "x": [-1, 0, 1, 2]}
ITEMS = pd.DataFrame(product(*VALUES.values()), columns=list(VALUES)).reset_index(names="item")
ITEMS["item"] = ITEMS["item"].astype(str)
ORDERS = [{}, {"a": ("r", "p", "q")}, {"a": ("r", "p", "q"), "b": ("v", "u")}]


def true_worth(fixed, items):
    """Each term adds a number of its own for each combination of its factors' levels."""
    rng, worth = np.random.default_rng(0), np.zeros(len(items))
    for term in parse(fixed).terms:
        factors = [name for name in term if name != "x"]
        cells = items.groupby(factors).ngroup() if factors else np.zeros(len(items), int)
        worth += rng.normal(0, 0.5, 6)[cells] * (items["x"] if "x" in term else 1)
    return worth


def claimed(sentence):
    """The number that a sentence gives, with the sign that its words give it."""
    if ratio := re.search(r"multiplied by ([\d.]+)", sentence):
        return np.log(float(ratio[1]))
    number = float(re.search(r"(?:is|are) (-?[\d.]+(?:e-\d+)?)", sentence)[1])
    return -number if " lower" in sentence else number


def worked_out(sentence, items, worth):
    """Every value of what the sentence describes: what it does not fix is left free."""
    table = items.assign(worth=worth)
    for name, level in re.findall(r"where (\w) is “?(\w)", sentence):
        table = table[table[name].astype(str) == level]
    changes = re.findall(r"(\w) (?:is )?“(\w)” rather than “(\w)”", sentence)
    changes += [("x", 1, 0)] if "unit more of x" in sentence else []
    worths = table.set_index(list(VALUES)).assign(whole=0).set_index("whole", append=True)["worth"]
    for name, new, old in changes:
        worths = worths.xs(new, level=name) - worths.xs(old, level=name)
    for name, level in re.findall(r"(\w) (?:is )?“(\w)” rather than the average", sentence):
        others = [other for other in worths.index.names if other != name]
        worths = worths.xs(level, level=name) - worths.groupby(others).mean()
    for name in re.findall(r"averaged over the levels of (\w)", sentence):
        worths = worths.groupby([other for other in worths.index.names if other != name]).mean()
    return worths.to_numpy()


def rate(items, worth, people, answer):
    person, item = np.divmod(np.arange(people * len(items)), len(items))
    names = items["item"].to_numpy()[item]
    return pd.DataFrame({"participant": person, "item": names, "rating": answer(worth[item])})


def fit_ratings(fixed, levels, items=ITEMS, sums=()):
    worth, rng = np.asarray(true_worth(fixed, items)), np.random.default_rng(1)
    ratings = rate(items, worth, 30, lambda felt: felt + rng.normal(0, 0.003, len(felt)))
    spec = Specification(
        method="linear",
        fixed=fixed,
        random=("participant",),
        levels=levels,
        sums=dict.fromkeys(sums, ()),
    )
    return fit_regression(ratings, items, spec).coefficients, worth


@pytest.mark.parametrize("levels", ORDERS)
@pytest.mark.parametrize(
    "fixed",
    ["a", "a + b + x", "x * a", "a * b", "a * b * x", "a + a:x", "b + a:b", "a:x", "a:x + b:x"],
)
def test_a_sentence_about_ratings_is_true(fixed, levels):
    coefficients, worth = fit_ratings(fixed, levels)
    for row in coefficients:
        values = worked_out(row.sentence, ITEMS, worth)
        assert len(values), row.sentence
        assert values == pytest.approx(claimed(row.sentence), abs=0.01), row.sentence
        assert f"interval {row.low:.3g} to {row.high:.3g}" in row.sentence


@pytest.mark.parametrize("levels", ORDERS)
@pytest.mark.parametrize(
    ("fixed", "items"),
    [("a:b", ITEMS), ("x + a:b:x", ITEMS), ("a * b + x", ITEMS.query("a != 'q' or b != 'u'"))],
)
def test_a_coefficient_with_no_plain_reading_is_given_none(fixed, items, levels):
    coefficients, worth = fit_ratings(fixed, levels, items)
    read = [row for row in coefficients if "cannot be read alone" not in row.sentence]
    assert len(read) < len(coefficients)
    for row in read:
        values = worked_out(row.sentence, items, worth)
        assert values[np.isfinite(values)] == pytest.approx(claimed(row.sentence), abs=0.01)


@pytest.mark.parametrize("method", ["ordinal", "paired"])
def test_a_sentence_about_log_odds_is_true(method):
    worth, rng = np.asarray(true_worth("x * a", ITEMS)), np.random.default_rng(2)
    if method == "ordinal":
        responses = rate(
            ITEMS, worth, 800, lambda felt: 1.0 + np.digitize(rng.logistic(felt), [-1, 1])
        )
        baselines = [-1 - worth, 1 - worth]
    else:
        left, right = rng.integers(len(ITEMS), size=(2, 20_000))
        won = rng.random(len(left)) < expit(0.5 + worth[left] - worth[right])
        sides = {"left": left, "right": right, "chosen": np.where(won, left, right)}
        responses = pd.DataFrame(sides).astype(str).assign(participant=np.arange(len(won)) % 20)
        baselines = [np.full(len(ITEMS), 0.5)]
    spec = Specification(method=method, fixed="x * a", random=("participant",), levels=ORDERS[1])
    rows = fit_regression(responses, ITEMS, spec).coefficients
    for row, truth in zip(rows, [*baselines, *[worth] * 5], strict=True):
        values = worked_out(row.sentence, ITEMS, truth)
        assert values == pytest.approx(claimed(row.sentence), abs=0.1), row.sentence
        if row.kind == "effect":
            assert ("consistent with no effect" in row.sentence) == (row.low < 0 < row.high)


@pytest.mark.parametrize("fixed", ["a + b", "a * b * x"])
def test_a_sentence_about_sum_coding_is_true(fixed):
    coefficients, worth = fit_ratings(fixed, {}, sums="ab")
    for row in coefficients:
        values = worked_out(row.sentence, ITEMS, worth)
        assert values == pytest.approx(claimed(row.sentence), abs=0.01), row.sentence
    assert any("when b is “u” rather than “v”" in row.sentence for row in coefficients)
