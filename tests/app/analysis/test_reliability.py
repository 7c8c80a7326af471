import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.needs import ROOT
from wordlikeness.analysis.comparison import compare_models
from wordlikeness.analysis.reliability import estimate_reliability
from wordlikeness.analysis.response_habits import measure_side_bias, warn_of_pile_ups
from wordlikeness.analysis.scores import compute_pair_shares, compute_scores

pytestmark = pytest.mark.filterwarnings("error")

PAIRS, LIKERT = (
    pd.read_csv(ROOT / "tests" / "data" / "regressions" / name)
    for name in ("pairs.csv", "likert.csv")
)
NAMES = LIKERT["item"].unique()
ITEMS = pd.DataFrame({"item": NAMES, "half": np.repeat(["a", "b"], 48)})


def test_reliability_of_ratings_is_the_share_of_true_variance():
    rng = np.random.default_rng(1)
    truth = stats.zscore(rng.normal(size=96))
    responses = pd.DataFrame(
        {
            "participant": np.repeat(np.arange(20), 96).astype(str),
            "item": np.tile(NAMES, 20),
            "rating": np.tile(truth, 20) + rng.normal(0, 2, 96 * 20),
        }
    )
    row = estimate_reliability(responses, ITEMS).loc[0]
    assert row["reliability"] == pytest.approx(1 / (1 + 4 / 20), abs=0.04)
    assert row["ceiling"] ** 2 == pytest.approx(row["reliability"])
    assert estimate_reliability(responses[::-1], ITEMS).loc[0, "ceiling"] == pytest.approx(
        row["ceiling"]
    )


def test_the_ceiling_of_choices_is_what_the_true_strengths_reach():
    rng = np.random.default_rng(2)
    truth = pd.Series(rng.normal(0, 0.6, 96), NAMES)
    lead = truth[PAIRS["left"]].to_numpy() - truth[PAIRS["right"]].to_numpy()
    responses = PAIRS.assign(
        chosen=PAIRS["left"].where(rng.logistic(size=4560) < lead, PAIRS["right"])
    )
    reached = stats.pearsonr(truth, compute_scores(responses, ITEMS).table["score"])[0]
    table = estimate_reliability(responses, ITEMS, by="half")
    assert table["subset"].tolist() == ["a", "b", "overall"]
    assert table["ceiling"][2] == pytest.approx(reached, abs=0.03)


def test_minimal_pairs_are_measured_by_their_shares():
    rng = np.random.default_rng(3)
    chance = rng.uniform(size=48)
    left, right = np.tile(NAMES[::2], 30), np.tile(NAMES[1::2], 30)
    chosen = np.where(rng.random(len(left)) < np.tile(chance, 30), left, right)
    who = np.repeat(np.arange(30), 48).astype(str)
    responses = pd.DataFrame({"participant": who, "left": left, "right": right, "chosen": chosen})
    perfect = ITEMS[["item"]].assign(truth=np.column_stack([chance, 1 - chance]).ravel())
    reached = compare_models(compute_pair_shares(responses, ITEMS), perfect, ITEMS).table["r"][0]
    row = estimate_reliability(responses, ITEMS, "given_pairs").loc[0]
    assert row["n"] == 48 and row["ceiling"] == pytest.approx(reached, abs=0.02)


@pytest.mark.parametrize(
    ("responses", "reason"),
    [
        (LIKERT[:0], "two participants"),
        (PAIRS[:0], "two participants"),
        (LIKERT[:96], "two participants"),
        (PAIRS[:95], "two participants"),
        (LIKERT.assign(rating=0.1), "do not vary"),
    ],
)
def test_too_little_has_a_reason(responses, reason):
    for design in ("every_pair", "unknown"):
        table = estimate_reliability(responses, ITEMS, design, by="half")
        assert table["ceiling"].isna().all() and table["reason"].str.contains(reason).all()


def test_side_bias_is_a_t_test_over_participants():
    shares = (PAIRS["chosen"] == PAIRS["left"]).groupby(PAIRS["participant"]).mean()
    expected, bias = stats.ttest_1samp(shares, 0.5), measure_side_bias(PAIRS)
    assert (bias.low, bias.high, bias.p) == pytest.approx(
        (*expected.confidence_interval(), expected.pvalue)
    )
    leaning = PAIRS.assign(chosen=PAIRS["chosen"].where(PAIRS.index % 3 > 0, PAIRS["right"]))
    assert "leaned to the right" in measure_side_bias(leaning).sentence
    assert "100.0%" in measure_side_bias(PAIRS.assign(chosen=PAIRS["left"])).sentence
    assert measure_side_bias(PAIRS[:0]).sentence == "There are no answers yet."


def test_ratings_that_pile_up_in_a_subset_are_warned_of():
    even = LIKERT.assign(rating=np.arange(len(LIKERT)) % 6 + 1)
    assert warn_of_pile_ups(even, ITEMS, by="half", scale=(1, 6)) == []
    assert warn_of_pile_ups(even.assign(rating=even["rating"] % 2), ITEMS) == []
    floor = even.assign(rating=even["rating"].mask(even["item"].isin(NAMES[:48]), 1))
    [warning] = warn_of_pile_ups(floor, ITEMS, by="half", scale=(1, 6))
    assert "bottom" in warning and "100% for “a”" in warning and "“b”" not in warning
    assert warn_of_pile_ups(even[:0], ITEMS) == []
    assert "Every rating is 3" in warn_of_pile_ups(even.assign(rating=3), ITEMS)[0]


def test_items_that_everyone_rates_do_not_lend_their_ceiling_to_those_rated_once():
    rng = np.random.default_rng(3)
    items, common = pd.DataFrame({"item": np.arange(2200)}), np.arange(200)
    item = np.concatenate([np.tile(common, 20), np.arange(200, 2200)])
    person = np.concatenate([np.repeat(np.arange(20), 200), np.repeat(np.arange(20), 100)])
    rating = stats.zscore(rng.normal(size=200)).tolist() + rng.normal(size=2000).tolist()
    responses = pd.DataFrame({"participant": person, "item": item})
    responses["rating"] = np.array(rating)[item] + rng.normal(0, 1.5, len(item))
    noise = 1.5**2 * (200 / 20 + 2000) / 2200
    ceiling = estimate_reliability(responses, items)["ceiling"][0]
    assert ceiling == pytest.approx((1 + noise) ** -0.5, abs=0.03)
