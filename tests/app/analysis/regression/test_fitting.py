import numpy as np
import pandas as pd
import pytest

from tests.app.analysis.regression.reference import simulated
from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.random_effects import Factor, RandomTerm, Structure
from wordlikeness.analysis.regression.specification import Slope, Specification
from wordlikeness.models.errors import UserError

RATINGS, PAIRS, ITEMS, PEOPLE = simulated()
KIND = dict(zip(ITEMS["item"], ITEMS["kind"], strict=True))


def fit(responses, method, fixed="kind", items=ITEMS, random=("participant", "item"), **more):
    spec = Specification(method=method, fixed=fixed, random=random, **more)
    return fit_regression(responses, items, spec, PEOPLE)


B_WINS = PAIRS["chosen"].mask(PAIRS["left"].map(KIND) == "b", PAIRS["left"])
B_WINS = B_WINS.mask(PAIRS["right"].map(KIND) == "b", PAIRS["right"])
B_LOWEST = RATINGS["rating"].mask(RATINGS["item"].map(KIND) == "b", 1.0)
OWN_RATING = RATINGS["participant"].str[1:].astype(float) % 4


@pytest.mark.parametrize(
    ("responses", "method", "status"),
    [
        (RATINGS[:0], "linear", "no_data"),
        (PAIRS[:0], "split", "no_data"),
        (RATINGS[:18], "linear", "too_little_data"),
        (RATINGS[:18], "ordinal", "too_little_data"),
        (RATINGS[RATINGS["item"].isin(["NA", "nan"])], "linear", "too_little_data"),
        (RATINGS.assign(rating=3.0), "linear", "constant"),
        (RATINGS.assign(rating=3.0), "ordinal", "constant"),
        (RATINGS.assign(rating=OWN_RATING), "linear", "constant"),
        (RATINGS.assign(rating=OWN_RATING), "ordinal", "separation"),
        (PAIRS.assign(chosen=PAIRS["left"]), "paired", "constant"),
        (PAIRS.assign(chosen=B_WINS), "paired", "separation"),
        (PAIRS.assign(chosen=B_WINS), "split", "separation"),
        (RATINGS.assign(rating=B_LOWEST), "ordinal", "separation"),
        (PAIRS[:100], "split", "not_round_robin"),
    ],
)
def test_hopeless_data_get_words_and_no_numbers(responses, method, status):
    result = fit(responses, method)
    assert (result.status, result.coefficients, result.random) == (status, (), ())
    assert result.notes


def test_failure_to_converge_is_said(monkeypatch):
    monkeypatch.setattr("wordlikeness.analysis.regression.optimiser.MAX_ITERATIONS", 1)
    monkeypatch.setattr("wordlikeness.analysis.regression.engine.START_FIRST", 30.0)
    assert fit(RATINGS, "linear").status == "not_converged"


def test_a_singular_fit_is_the_fit_without_that_term():
    level = RATINGS["rating"] - RATINGS.groupby("participant")["rating"].transform("mean")
    result = fit(RATINGS.assign(rating=level), "linear")
    assert result.status == "singular" and "by participant" in result.notes[0]
    without = fit(RATINGS.assign(rating=level), "linear", random=("item",))
    assert result.coefficients[1].se == pytest.approx(without.coefficients[1].se, rel=1e-4)


def test_an_unused_scale_point():
    result = fit(RATINGS.replace({"rating": {4.0: 5.0}}), "ordinal")
    assert [c.term for c in result.coefficients[:3]] == ["1|2", "2|3", "3|5"]
    assert "Nobody gave the rating 4" in result.notes[0]


def test_a_redundant_predictor_is_dropped_and_named():
    items = ITEMS.assign(twice=ITEMS["bigram:syl"] * 2)
    result = fit(RATINGS, "linear", "`bigram:syl` + twice", items)
    assert len(result.coefficients) == 2 and "“twice” has no estimate" in result.notes[0]


def test_in_pairs_a_participants_answer_acts_only_through_interactions():
    result = fit(PAIRS, "paired", "`bigram:syl` * `first language`")
    assert [c.term for c in result.coefficients][2:] == ["`bigram:syl`:`first language`yes"]
    assert "same for both items" in result.notes[0]


@pytest.mark.parametrize(("responses", "method"), [(RATINGS, "linear"), (PAIRS, "paired")])
def test_units_and_row_order_change_nothing(responses, method):
    slopes = (Slope(group="participant", term="x"),)
    small = fit(responses, method, "x", ITEMS.assign(x=ITEMS["bigram:syl"] * 1e-9), slopes=slopes)
    commas = ITEMS.assign(x=[str(x).replace(".", ",") for x in ITEMS["bigram:syl"]])
    usual = fit(responses[::-1], method, "x", commas, slopes=slopes)
    assert small.coefficients[1].statistic == pytest.approx(usual.coefficients[1].statistic, 1e-4)


def test_what_is_left_out_is_counted():
    items = ITEMS.assign(x=["NA", "", *map(str, range(16))])
    counts = fit(RATINGS, "linear", "x", items, subset={"kind": ("b", "none")}).counts
    assert (counts.responses, counts.incomplete) == (240, 48)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fixed": "colour"}, "no column “colour”"),
        ({"levels": {"kind": ("b", "none")}}, "leaves out the level “ä”"),
        ({"slopes": (Slope(group="participant", term="onset"),)}, "in the formula too"),
        ({"fixed": "x", "items": ITEMS.assign(x=["l2", *map(str, range(17))])}, "also “l2”"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(UserError, match=message):
        fit(RATINGS, "linear", **arguments)


def terms(result):
    return [row.term for row in result.coefficients[1:]]


@pytest.mark.parametrize("mark", ["NA", "n/a", "#N/A", "NaN", "null", "."])
def test_a_missing_value_among_words_is_no_level_unless_it_is_named(mark):
    items = ITEMS.replace({"kind": {"none": mark}})
    result = fit(RATINGS, "linear", items=items)
    assert (terms(result), result.counts.incomplete) == (["kindb"], 144)
    assert f"“{mark}” is read as a missing value" in result.notes[1]
    named = fit(RATINGS, "linear", items=items, factors={"kind": ("ä", "b", mark)})
    expected = [row.estimate for row in fit(RATINGS, "linear").coefficients]
    assert [row.estimate for row in named.coefficients] == pytest.approx(expected)


def test_stimuli_and_groups_that_look_missing_are_kept():
    items = ITEMS.assign(text=["nan", "na", "ta"] * 6).replace({"onset": {"o1": "na"}})
    result = fit(RATINGS, "linear", "text", items, random=("participant", "onset"))
    assert (terms(result), result.counts.incomplete) == (["textnan", "textta"], 0)


def test_numbers_as_a_factor():
    items = ITEMS.assign(code=ITEMS["kind"].map({"ä": "2", "b": "10", "none": "30.0"}))
    words = [row.estimate for row in fit(RATINGS, "linear").coefficients[1:]]
    plain = fit(RATINGS, "linear", "code", items, factors={"code": ()})
    assert terms(plain) == ["code10", "code30.0"]
    assert [row.estimate for row in plain.coefficients[1:]] == pytest.approx(words)
    steps = fit(RATINGS, "linear", "code", items, levels={"code": ("2", "10", "30")})
    assert terms(steps) == ["code10-2", "code30-10"]
    assert steps.coefficients[2].estimate == pytest.approx(words[1] - words[0])


def test_columns_of_the_responses_are_predictors():
    formula = "kind * `first language`"
    wide = RATINGS.merge(ITEMS[["item", "kind", "onset"]]).merge(PEOPLE)
    spec = Specification(method="linear", fixed=formula)
    assert fit_regression(wide, ITEMS[["item"]], spec) == fit_regression(
        RATINGS, ITEMS, spec, PEOPLE
    )
    late = np.random.default_rng(0).integers(10, size=len(RATINGS))
    tired = RATINGS.assign(position=late.astype(str), rating=RATINGS["rating"] - late)
    result = fit(tired, "linear", "position", random=None)
    assert result.coefficients[1].estimate == pytest.approx(-1, abs=0.05)


@pytest.mark.parametrize("levels", [6, 400])  # dense and sparse
def test_block_elimination_equals_dense_algebra(levels):
    rng, n = np.random.default_rng(0), 500
    person, left, right = rng.integers(levels, size=(3, n))
    names, (a, b, c, d) = [str(k) for k in range(levels)], rng.normal(size=(4, n, 2))
    structure = Structure(
        [
            RandomTerm("item", ["a", "b"], names, [(left, a), (right, b)]),
            RandomTerm("participant", ["a", "b"], names, [(person, c)]),
            RandomTerm("participant", ["c"], names, [(person, d[:, :1])]),
        ]
    )
    theta, weights = rng.normal(size=7), rng.random(n)
    cells = structure.add_up(weights)
    factor = Factor(structure, theta, cells)
    z = structure.z @ structure.load(theta, np.eye(structure.size))
    h = z.T * weights @ z + np.eye(structure.size)
    assert factor.log_det == pytest.approx(np.linalg.slogdet(h)[1])
    assert factor.solve(h[0]) == pytest.approx(np.eye(len(h))[0], abs=1e-9)
    leverage = (z @ np.linalg.inv(h) * z).sum(axis=1)
    assert factor.leverage(factor.invert()) == pytest.approx(leverage)
    rises = [Factor(structure, theta + d, cells).log_det - factor.log_det for d in np.eye(7) / 1e7]
    assert factor.log_det_gradient(factor.invert()) / 1e7 == pytest.approx(rises, rel=1e-3)


def test_pairs_of_too_many_items_are_told_what_is_left_to_them():
    rng, names = np.random.default_rng(1), np.arange(7000).astype(str)
    left, right = np.tile(names, 2), np.concatenate([np.roll(names, 1), np.roll(names, 2)])
    pairs = pd.DataFrame({"participant": np.arange(14_000) % 50, "left": left, "right": right})
    pairs["chosen"] = np.where(rng.random(14_000) < 0.5, left, right)
    items = pd.DataFrame({"item": names, "x": rng.normal(size=7000)})
    result = fit_regression(pairs, items, Specification(method="paired", fixed="x"))
    assert result.status == "too_large" and "6,000 items at most" in result.notes[0]
