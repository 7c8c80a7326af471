import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.regression.mixed_linear_model import MixedLM

from tests.needs import ROOT
from wordlikeness.analysis.coding import attribute_codes, code_responses
from wordlikeness.analysis.scores import bradley_terry, compute_pair_shares, compute_scores
from wordlikeness.analysis.scores.bradley_terry import Contests, fit_strengths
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
    answers = code_responses(responses, items)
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
    shares = compute_pair_shares(responses, ITEMS)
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


def test_a_level_of_like_items_has_the_interval_over_participants_and_stays_on_the_scale():
    given_ratings = {"a": (1, 3), "b": (4, 2), "c": (6, 5)}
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


def crossed(table):
    """Responses from an array of participants by items."""
    who, item = np.nonzero(np.isfinite(table))
    return pd.DataFrame({"participant": who, "item": item.astype(str), "rating": table[who, item]})


def numbered_items(count, **attributes):
    return pd.DataFrame({"item": np.arange(count), **attributes}).astype(str)


def test_a_level_s_interval_is_that_of_the_two_way_analysis_of_variance():
    rng = np.random.default_rng(1)
    table = rng.normal(size=(10, 1)) + rng.normal(size=8) + rng.normal(size=(10, 8))
    people, items = table.mean(axis=1).var(ddof=1) / 10, table.mean(axis=0).var(ddof=1) / 8
    rest = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True) + table.mean()
    variance = people + items - (rest**2).sum() / (9 * 7) / 80
    freedom = variance**2 / (people**2 / 9 + items**2 / 7)
    row = compute_scores(crossed(table), numbered_items(8, kind="a"), by="kind").table.loc[0]
    expected = stats.t.interval(0.95, freedom, table.mean(), np.sqrt(variance))
    assert (row["low"], row["high"]) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("cluster", ["Onset", "stem"])
@pytest.mark.parametrize("task", ["ratings", "choices"])
def test_classes_that_differ_only_by_the_luck_of_their_clusters_are_covered(task, cluster):
    rng, onset = np.random.default_rng(2), np.arange(48) // 4
    items = numbered_items(48, kind=onset % 2, **{cluster: onset})
    left, right = np.triu_indices(48, 1)
    covered = []
    for _ in range(40):
        goodness = rng.normal(size=12)[onset]
        if task == "ratings":
            responses, truth = crossed(goodness + rng.normal(size=(12, 48))), 0
        else:
            won = rng.logistic(size=len(left)) < goodness[left] - goodness[right]
            trials = zip(left % 12, left, right, np.where(won, left, right), strict=True)
            responses, truth = choices(*trials).astype(str), 0.5
        row = compute_scores(responses, items, by="kind").table.loc[0]
        covered.append([row["low"] < truth < row["high"], row.iloc[6] < 0 < row.iloc[7]])
    assert np.mean(covered, axis=0).min() >= 0.85


def test_onsets_of_two_items_borrow_the_variance_between_items_and_are_covered():
    rng, onset = np.random.default_rng(6), np.arange(600) // 2
    truth = rng.normal(size=300)
    table = truth[onset] + rng.normal(0, 0.5, 600) + rng.normal(size=(20, 600))
    scored = compute_scores(crossed(table), numbered_items(600, onset=onset), by="onset").table
    assert ((scored["low"] < truth) & (truth < scored["high"])).mean() == pytest.approx(
        0.95, abs=0.03
    )
    assert (scored["high"] - scored["low"]).max() < 2  # on one degree of freedom it would be 8


def subset_ratings(rng, people, trials=12, items=48):
    truth, table = rng.normal(size=items), np.full((people, items), np.nan)
    seen = np.concatenate([rng.permutation(items) for _ in range(people * trials // items)])
    who = np.arange(len(seen)) // trials
    leniency = rng.normal(size=people)
    table[who, seen] = truth[seen] + leniency[who] + rng.normal(0, 0.7, len(seen))
    return truth, table


def test_subsets_lose_the_leniency_that_a_mixed_model_finds():
    _, table = subset_ratings(np.random.default_rng(3), 16)
    responses = crossed(table).assign(everyone=1)
    effects = {"rater": "0 + C(participant)", "word": "0 + C(item)"}
    fit = MixedLM.from_formula("rating ~ 1", responses, groups="everyone", vc_formula=effects)
    leniency = fit.fit(method="powell").random_effects[1].filter(like="rater").to_numpy()
    scores = compute_scores(responses, numbered_items(48), "subsets")
    expected = np.nanmean(table - leniency[:, None], axis=0)
    assert scores.table["score"].to_numpy() == pytest.approx(expected, abs=0.01)
    assert scores.table["mean"].to_numpy() == pytest.approx(np.nanmean(table, axis=0))


@pytest.mark.parametrize("people", [4, 12])
def test_subsets_score_nearer_the_truth_than_plain_means_even_if_nobody_shares_an_item(people):
    rng, gains = np.random.default_rng(4), []
    for _ in range(10):
        truth, table = subset_ratings(rng, people)
        scored = compute_scores(crossed(table), numbered_items(48), "subsets").table
        gains.append(scored["score"].corr(pd.Series(truth)) - scored["mean"].corr(pd.Series(truth)))
    assert np.mean(gains) > 0.05


def test_only_subsets_are_adjusted_and_an_upload_must_show_that_it_has_them():
    rng, items = np.random.default_rng(5), numbered_items(48)
    subsets, whole = subset_ratings(rng, 12)[1], rng.normal(size=(12, 48))
    in_list = np.arange(48) % 3 == np.arange(12)[:, None] % 3
    assert compute_scores(crossed(subsets), items).measure == "adjusted_mean"
    for table, design in [
        (subsets, "latin_square"),
        (np.where(rng.random((12, 48)) < 0.05, np.nan, whole), "unknown"),
        (np.where(in_list, whole, np.nan), "unknown"),
        (np.where(in_list | (np.arange(48) < 6), whole, np.nan), "unknown"),
    ]:
        scores = compute_scores(crossed(table), items, design)
        assert scores.table["score"].to_numpy() == pytest.approx(np.nanmean(table, axis=0))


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
    st.sampled_from(["every_pair", "sampled_pairs", "subsets", "unknown"]),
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


def test_a_large_level_of_items_with_few_trials_keeps_its_true_strength():
    rng, item = np.random.default_rng(1), np.arange(3000)
    items, truth = pd.DataFrame({"item": item, "kind": item % 3}), np.array([-1, 0, 1])
    worth = truth[item % 3] + rng.normal(size=3000)
    left, right = np.tile(item, 3), np.concatenate([rng.permutation(3000) for _ in range(3)])
    chosen = np.where(worth[left] - worth[right] > rng.logistic(size=9000), left, right)
    pairs = {"participant": np.arange(9000) % 90, "left": left, "right": right, "chosen": chosen}
    table = compute_scores(pd.DataFrame(pairs), items, "sampled_pairs", by="kind").table
    assert table["score"].tolist() == pytest.approx(truth, abs=0.08)
    assert ((table["low"] < truth) & (truth < table["high"])).all()
    always = pairs | {"chosen": np.where(left % 3 > right % 3, left, right)}
    ordered = compute_scores(pd.DataFrame(always), items, "sampled_pairs", by="kind").table
    assert ordered["score"].is_monotonic_increasing and ordered.notna().all(axis=None)
