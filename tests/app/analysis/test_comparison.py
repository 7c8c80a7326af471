import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wordlikeness.analysis.comparison import compare_models, find_worst_items
from wordlikeness.analysis.joint import regress_on_models

pytestmark = pytest.mark.filterwarnings("error")

N = 36
ONSET, TAIL = np.arange(N) // 3, np.arange(N) % 4
ITEMS = pd.DataFrame(
    {"item": np.arange(N), "onset": ONSET, "tail": TAIL, "class": np.where(ONSET < 6, "b", "a")}
).astype(str)
rng = np.random.default_rng(5)
HUMAN = rng.normal(size=12)[ONSET] + rng.normal(size=4)[TAIL] / 2 + rng.normal(size=N) / 2
GOOD, FAIR, POOR = (HUMAN + sd * rng.normal(size=N) for sd in (0.4, 0.45, 4))


def frame(**columns):
    return ITEMS[["item"]].assign(**columns)


def compared(human=HUMAN, options=None, **models):
    return compare_models(frame(score=human), frame(**models), ITEMS, **options or {}).table


def z(x, rows=slice(None)):
    return np.arctanh(stats.pearsonr(x[rows], HUMAN[rows])[0])


def jackknife(statistic, cluster):
    values = [statistic(cluster != each) for each in np.unique(cluster)]
    return (len(values) - 1) * np.var(values, axis=0)


def test_correlations_are_scipy_s_in_each_subset_whatever_the_order_of_rows():
    result = compare_models(
        frame(score=HUMAN)[::-1],
        frame(good=GOOD, poor=POOR).sample(frac=1, random_state=1),
        ITEMS,
        by="class",
        levels={"class": ["a", "b"]},
    )
    assert list(result.pivot().columns) == ["model", "a", "b", "overall"]
    row = result.table.set_index(["model", "subset"]).loc["poor", "b"]
    assert row["n"] == 18
    assert row["r"] == pytest.approx(stats.pearsonr(POOR[:18], HUMAN[:18])[0])
    assert row["rho"] == pytest.approx(stats.spearmanr(POOR[:18], HUMAN[:18])[0])
    assert "“onset” (6 here)" in result.generalises["b"]


def test_the_interval_is_the_two_way_jackknife_done_by_brute_force():
    onsets, tails, cells = (jackknife(lambda k: z(POOR, k), c) for c in (ONSET, TAIL, np.arange(N)))
    variance = max(onsets + tails - cells, min(onsets, tails))
    freedom = np.clip(variance**2 / (onsets**2 / 11 + tails**2 / 3), 3, 11)
    expected = np.tanh(stats.t.interval(0.95, freedom, z(POOR), np.sqrt(variance)))
    assert compared(poor=POOR).loc[0, ["low", "high"]].tolist() == pytest.approx(expected)


def test_models_are_tested_against_the_best_with_a_correction():
    table = compared(options={"clusters": ["onset"]}, good=GOOD, poor=POOR, same=GOOD * 1e-200)
    error = np.sqrt(jackknife(lambda k: z(GOOD, k) - z(POOR, k), ONSET))
    uncorrected = 2 * stats.t.sf((z(GOOD) - z(POOR)) / error, 11)
    assert table.loc[1, "p_vs_best"] == pytest.approx(2 * uncorrected)
    assert sorted(table["standing"]) == ["best", "tied", "worse"]
    assert sorted(compared(good=GOOD, fair=FAIR)["standing"]) == ["best", "tied"]


@pytest.mark.parametrize("flat", [np.zeros(N), np.where(TAIL, 0.1 + 0.2, 0.3)])
def test_a_constant_prediction_has_no_r_and_says_why(flat):
    row = compared(flat=flat, good=GOOD).loc[0]
    assert row[["r", "rho", "low", "p_vs_best"]].isna().all()
    assert "predicts the same" in row["reason"]


def test_an_r_that_rests_on_one_onset_has_no_interval():
    row = compared(one=(ONSET == 0) * 1.0).loc[0]
    assert np.isfinite(row["r"]) and np.isnan(row["low"]) and "single" in row["reason"]


def test_an_infinite_prediction_costs_only_that_model_that_item():
    table = compared(gap=np.where(np.arange(N) == 0, -np.inf, GOOD), good=GOOD)
    assert table["n"].tolist() == [35, 36]
    assert table.loc[0, "r"] == pytest.approx(np.tanh(z(GOOD, slice(1, None))))
    assert table["standing"].tolist() == ["", "best"]


@given(st.sets(st.integers(0, N - 1), max_size=N - 1))
def test_a_model_with_gaps_changes_nothing_for_the_others(covered):
    perfect = np.where(np.isin(np.arange(N), list(covered)), HUMAN, np.nan)
    alone = compared(good=GOOD, fair=FAIR, poor=POOR)
    beside = compared(good=GOOD, fair=FAIR, poor=POOR, perfect=perfect)
    pd.testing.assert_frame_equal(beside[:3], alone)
    assert beside.loc[3, "standing"] == "" and beside.loc[3, "reason"]


def test_a_model_is_ranked_in_the_subsets_that_it_covers():
    models = frame(half=np.where(ONSET < 6, HUMAN, np.nan), good=GOOD)
    result = compare_models(frame(score=HUMAN), models, ITEMS, by="class")
    half = result.table.set_index(["model", "subset"]).loc["half"]
    assert half["standing"].to_dict() == {"b": "best", "a": "", "overall": ""}
    rival = np.tanh(z(GOOD, ONSET < 6))
    assert (
        f"18 of the 36 items here. On those, good has r = {rival:.2f}" in half["reason"]["overall"]
    )
    assert result.pivot().loc[0].isna().tolist() == [False, False, True, True]


@pytest.mark.parametrize(("covered", "fitted"), [(5, 36), (35, 35)])
def test_a_model_of_few_items_is_left_out_of_the_joint_regression(covered, fitted):
    models = frame(gaps=np.where(np.arange(N) < covered, FAIR, np.nan), good=GOOD, poor=POOR)
    fit = regress_on_models(frame(score=HUMAN), models, ITEMS)
    assert fit.n == fitted and fit.table["beta"].notna().tolist() == [covered > 5, True, True]


def test_taking_out_tails_leaves_nothing_of_a_model_that_knows_only_tails_in_a_subset():
    blind = np.where(ONSET < 6, 0.1 * TAIL, GOOD)
    table = compared(options={"by": "class", "without": "tail"}, blind=blind).set_index("subset")
    assert np.isnan(table.loc["b", "r"]) and "apart from “tail”" in table.loc["b", "reason"]
    rest = blind - np.array([blind[tail == TAIL].mean() for tail in TAIL])
    assert table.loc["overall", "r"] == pytest.approx(np.tanh(z(rest)))


@given(st.lists(st.booleans(), min_size=18, max_size=18))
def test_pairs_are_compared_as_if_entered_both_ways_round(flipped):
    first, second = np.arange(18) + np.array([flipped, np.logical_not(flipped)]) * 18
    share = stats.logistic.cdf(HUMAN[first] - HUMAN[second])
    shares = pd.DataFrame(
        {"first": first.astype(str), "second": second.astype(str), "share": share}
    )
    row = compare_models(shares, frame(poor=POOR), ITEMS).table.loc[0]
    lead = POOR[first] - POOR[second]
    assert row["r"] == pytest.approx(stats.pearsonr([*lead, *-lead], [*share, *1 - share])[0])
    assert row["n"] == 18 and row["low"] < row["r"] < row["high"]


def test_the_worst_items_are_those_furthest_from_the_scores():
    wrong = HUMAN.copy()
    wrong[[7, 20]] += [-5, 3]
    worst = find_worst_items(frame(score=HUMAN), frame(wrong=wrong, flat=1.0), ITEMS, count=2)
    assert worst["item"].tolist() == ["7", "20"]
    expected = stats.zscore(wrong, ddof=1) - stats.zscore(HUMAN, ddof=1)
    assert worst["error"].tolist() == pytest.approx(expected[[7, 20]])


def test_the_joint_regression_is_least_squares_with_jackknife_errors():
    x = sm.add_constant(stats.zscore(np.column_stack([GOOD, POOR])))
    y = stats.zscore(HUMAN)
    models = frame(good=GOOD, poor=POOR, copy=2 * GOOD - POOR, flat=1.0)
    fit = regress_on_models(frame(score=HUMAN), models, ITEMS, clusters=["onset"])
    errors = np.sqrt(jackknife(lambda k: sm.OLS(y[k], x[k]).fit().params, ONSET))
    assert fit.table["beta"][:2].tolist() == pytest.approx(sm.OLS(y, x).fit().params[1:])
    assert fit.table["se"][:2].tolist() == pytest.approx(errors[1:])
    assert fit.table["added_r2"][0] == pytest.approx(fit.r2 - np.tanh(z(POOR)) ** 2)
    assert "repeats" in fit.table["reason"][2] and "the same" in fit.table["reason"][3]


def test_collinear_models_are_named():
    fit = regress_on_models(frame(score=HUMAN), frame(a=GOOD, b=GOOD + POOR / 50), ITEMS)
    assert any("shared with other models: a, b" in note for note in fit.notes)


few_values = st.lists(st.sampled_from([np.nan, 0.0, 1.0, 2.0]), max_size=N).map(
    lambda values: np.array(values + [np.nan] * (N - len(values)))
)


@pytest.mark.slow
@given(few_values, few_values, st.sampled_from([None, "tail"]))
def test_with_any_scraps_of_data_every_gap_has_a_reason(human, scrappy, without):
    models = {"good": GOOD, "scrappy": scrappy, "flat": 0.0}
    table = compared(human, {"by": "class", "without": without}, **models)
    gaps = table[["r", "low", "high", "rho"]].isna().any(axis=1) | (table["standing"] == "")
    assert (gaps == (table["reason"] != "")).all()
    joint = regress_on_models(frame(score=human), frame(**models), ITEMS).table
    assert (joint.isna().any(axis=1) == (joint["reason"] != "")).all()
    assert find_worst_items(frame(score=human), frame(**models), ITEMS).notna().all(axis=None)
