import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.needs import ROOT
from wordlikeness.analysis import bradley_terry
from wordlikeness.analysis.bradley_terry import Contests, fit_strengths
from wordlikeness.analysis.coding import attribute_codes, coded
from wordlikeness.analysis.scores import compute_scores, pair_shares
from wordlikeness.models.errors import UserError

pytestmark = pytest.mark.filterwarnings("error")

DATA = ROOT / "tests" / "data" / "regressions"
ITEMS = pd.DataFrame({"item": ["nan", "NA", "pʰa", "<b>"], "onset": ["n", "n", "p", ""]})


def ratings(*rows):
    return pd.DataFrame(list(rows), columns=["participant", "item", "rating"])


def choices(*rows):
    return pd.DataFrame(list(rows), columns=["participant", "left", "right", "chosen"])


@pytest.fixture(scope="module")
def round_robin():
    responses = pd.read_csv(DATA / "pairs.csv")
    items = pd.DataFrame({"item": sorted(set(responses["left"]))})
    return responses, items.assign(onset=items["item"].str[:2])


def contests_of(responses, items):
    answers = coded(responses, items)
    return Contests.tally(answers.left, answers.right, answers.left_won, len(items))


def test_strengths_under_a_flat_prior_are_those_of_glm_in_r(round_robin):
    reference = pd.DataFrame(json.loads((DATA / "bt_glm.json").read_text())["fixed"]).T
    fit = fit_strengths(contests_of(*round_robin), prior_sd=1000)
    rows = pd.Index(round_robin[1]["item"]).get_indexer(reference.index)
    assert fit.strength[rows] == pytest.approx(reference["estimate"].to_numpy(), abs=1e-4)
    assert np.sqrt(fit.variance[rows]) == pytest.approx(reference["se"].to_numpy(), rel=1e-3)


@pytest.mark.parametrize("true_sd", [0.5, 2.0])
def test_many_items_get_the_true_prior_sd_and_nearly_exact_variances(true_sd, monkeypatch):
    rng = np.random.default_rng(1)
    truth = rng.normal(0, true_sd, 600)
    left = rng.integers(600, size=18_000)
    right = (left + rng.integers(1, 600, size=len(left))) % 600
    won = (rng.logistic(size=len(left)) < truth[left] - truth[right]).astype(float)
    exact = fit_strengths(Contests.tally(left, right, won, 600))
    monkeypatch.setattr(bradley_terry, "DENSE_ITEMS", 0)
    approximate = fit_strengths(Contests.tally(left, right, won, 600))
    assert exact.prior_sd == pytest.approx(truth.std(), rel=0.1)
    assert np.sqrt(approximate.variance) == pytest.approx(np.sqrt(exact.variance), rel=0.01)


def test_a_round_robin_is_scored_by_proportion_won(round_robin):
    responses, items = round_robin
    scores = compute_scores(responses, items)
    wins = responses["chosen"].value_counts().reindex(items["item"], fill_value=0)
    assert (scores.measure, scores.notes) == ("proportion_won", [])
    assert list(scores.table.columns[:5]) == ["item", "n", "score", "low", "high"]
    assert scores.table["score"].tolist() == (wins / 95).tolist()
    assert scores.table["low"].min() >= 0 and scores.table["high"].max() <= 1


def test_a_level_has_its_items_wins_and_their_mean_strength(round_robin):
    by_item = compute_scores(*round_robin).table.groupby(round_robin[1]["onset"])
    by_onset = compute_scores(*round_robin, by="onset").table.set_index("level")
    assert by_onset["score"].to_dict() == pytest.approx(by_item["score"].mean().to_dict())
    unshrunk = pd.Series(fit_strengths(contests_of(*round_robin), prior_sd=1000).strength)
    expected = unshrunk.groupby(round_robin[1]["onset"]).mean()
    assert by_onset["strength"].to_dict() == pytest.approx(expected.to_dict(), abs=0.05)


@pytest.mark.parametrize(
    ("design", "measure"),
    [
        ("every_pair", "proportion_won"),
        ("sampled_pairs", "strength"),
        ("given_pairs", "strength"),
        ("unknown", "strength"),
    ],
)
def test_the_design_decides_the_score_when_pairs_are_missing(round_robin, design, measure):
    responses, items = round_robin
    assert compute_scores(responses[:1520], items, design).measure == measure


def test_choices_that_follow_one_ranking_keep_their_order_and_say_so(round_robin):
    responses, items = round_robin
    alphabetical = responses.assign(chosen=responses[["left", "right"]].min(axis=1))
    scores = compute_scores(alphabetical, items)
    assert scores.table["strength"].is_monotonic_decreasing
    assert "one ranking" in scores.notes[0]


def test_minimal_pairs_have_shares_and_no_scores():
    responses = choices(
        ("a", "nan", "NA", "nan"),
        ("b", "NA", "nan", "nan"),
        ("c", "NA", "nan", "NA"),
        ("a", "<b>", "pʰa", "<b>"),
    )
    scores = compute_scores(responses, ITEMS, "given_pairs")
    assert not scores.connected and scores.table["score"].isna().all()
    assert "2 groups" in scores.notes[0]
    shares = pair_shares(responses, ITEMS)
    assert shares.iloc[:, :4].to_numpy().tolist() == [["nan", "NA", 3, 2 / 3], ["pʰa", "<b>", 1, 0]]
    wilson = stats.binomtest(2, 3).proportion_ci(method="wilson")
    assert tuple(shares.loc[0, ["low", "high"]]) == pytest.approx(tuple(wilson))


def test_ratings_have_the_t_interval_and_z_scores():
    responses = pd.read_csv(DATA / "likert.csv")
    items = pd.DataFrame({"item": responses["item"].unique()})
    table = compute_scores(responses, items).table.set_index("item")
    responses["z"] = responses.groupby("participant")["rating"].transform(stats.zscore, ddof=1)
    one = responses[responses["item"] == "blezzig"]
    for column, names in [
        ("rating", ["score", "low", "high"]),
        ("z", ["z", "z_low", "z_high"]),
    ]:
        expected = (one[column].mean(), *stats.ttest_1samp(one[column], 0).confidence_interval())
        assert tuple(table.loc["blezzig", names]) == pytest.approx(expected)


def test_a_level_s_interval_is_over_participants_and_stays_on_the_scale():
    given_ratings = {"a": (1, 3), "b": (2, 4), "c": (6, 5)}
    responses = ratings(
        *[(who, "nan", pair[0]) for who, pair in given_ratings.items()],
        *[(who, "NA", pair[1]) for who, pair in given_ratings.items()],
    )
    table = compute_scores(responses, ITEMS, by="onset").table
    assert table[["level", "n"]].to_numpy().tolist() == [["n", 6], ["p", 0]]
    expected = stats.ttest_1samp([2, 3, 5.5], 0).confidence_interval()
    assert tuple(table.loc[0, ["low", "high"]]) == pytest.approx(tuple(expected))
    cut = compute_scores(responses, ITEMS, by="onset", scale=(1, 6)).table
    assert tuple(cut.loc[0, ["low", "high"]]) == (1, 6)


def test_levels_come_as_stated_or_by_size():
    items = pd.DataFrame({"size": ["10", "-1", "", "2"], "kind": ["b", "c", "a", "b"]})
    assert attribute_codes(items, "size")[0] == ["-1", "2", "10"]
    assert attribute_codes(items, "kind", {"kind": ["z", "a"]})[0] == ["a", "b", "c"]


def test_answers_that_do_not_fit_the_items_are_refused():
    with pytest.raises(UserError, match="“zog”, which is not among"):
        compute_scores(ratings(("a", "zog", 1)), ITEMS)
    with pytest.raises(UserError, match="“<b>” was chosen"):
        compute_scores(choices(("a", "nan", "NA", "<b>")), ITEMS)


people = st.sampled_from("abc")
any_ratings = st.lists(st.tuples(people, st.sampled_from(list(ITEMS["item"])), st.integers(1, 2)))
any_choices = st.lists(
    st.tuples(people, st.sampled_from(list(itertools.permutations(ITEMS["item"], 2)))).map(
        lambda row: (row[0], *row[1], row[1][0])
    )
)


@given(
    any_ratings.map(lambda rows: ratings(*rows)) | any_choices.map(lambda rows: choices(*rows)),
    st.sampled_from(["every_pair", "sampled_pairs", "unknown"]),
    st.sampled_from([None, "onset"]),
)
def test_a_score_lies_in_its_interval_and_a_gap_has_a_reason(responses, design, by):
    scores = compute_scores(responses, ITEMS, design, by=by)
    table = scores.table
    assert not ((table["low"] > table["score"]) | (table["score"] > table["high"])).any()
    assert table.loc[table["n"] == 0, "score"].isna().all()
    assert scores.notes or table.notna().all(axis=None)
    backwards = compute_scores(responses[::-1], ITEMS, design, by=by).table
    pd.testing.assert_frame_equal(table, backwards)
