import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.conditions import measure_coverage, simulate
from wordlikeness import UserError
from wordlikeness.analysis.conditions import compare_conditions
from wordlikeness.analysis.outcomes import choose_outcome, list_outcomes
from wordlikeness.analysis.plots.charts import render
from wordlikeness.analysis.plots.conditions import plot_conditions
from wordlikeness.analysis.scores import compute_scores

pytestmark = pytest.mark.filterwarnings("error")

NUMBERS = np.arange(24)
ITEMS = pd.DataFrame(
    {"item": NUMBERS, "kind": np.array(["a<", 'b"'])[NUMBERS % 2], "size": NUMBERS % 3}
).astype(str)


def compare(responses, by, people=None, outcome=None, items=ITEMS, **more):
    chosen = choose_outcome(list_outcomes(responses), outcome)
    return compare_conditions(responses, items, by, people, outcome=chosen, **more)


def simulated(task, people=12, seed=1):
    return simulate(task, people, np.random.default_rng(seed))


@settings(max_examples=15)
@given(
    st.integers(0, 999),
    st.lists(st.sampled_from(["kind", "size", "group", "l1"]), min_size=1, max_size=3, unique=True),
)
def test_the_means_are_those_of_a_plain_group_by(seed, by):
    responses = simulated("likert", seed=seed).sample(frac=0.7, random_state=seed)
    people = pd.DataFrame({"participant": range(12), "l1": [*"xxxyyyzzzzz", ""]})
    joined = responses.merge(ITEMS).merge(people).replace("", None)
    expected = joined.groupby(by)["rating"].agg(["size", "mean", "std"])
    found = compare(responses, by, people)
    table = found.table.set_index(by).loc[expected.index]
    np.testing.assert_allclose(table[["responses", "mean", "sd"]], expected)
    assert len(found.table) == len(expected) and ("l1" in by) == ("blank" in str(found.notes))


@pytest.mark.parametrize(("task", "design"), [("likert", "every_item"), ("pairs", "every_pair")])
def test_one_attribute_gives_what_the_page_of_scores_gives(task, design):
    responses = simulated(task)
    scores = compute_scores(responses, ITEMS, design, by="kind").table
    table = compare(responses, ["KIND"]).table
    np.testing.assert_allclose(table[["mean", "low", "high"]], scores[["score", "low", "high"]])


def test_the_standard_error_is_that_of_a_two_way_anova():
    """For a complete table, the grand mean's variance is (MS people + MS items - MS rest) / n."""
    responses = simulated("magnitude", people=400).query("group == '0'")
    y = responses["rating"].to_numpy().reshape(200, 24)
    rest = y - y.mean(0) - y.mean(1)[:, None] + y.mean()
    squares = 24 * y.mean(1).var(ddof=1) + 200 * y.mean(0).var(ddof=1)
    error = np.sqrt((squares - (rest**2).sum() / (199 * 23)) / y.size)
    row = compare(responses, ["group"]).table.iloc[0]
    # Between the normal quantile and that of t on 23 degrees of freedom.
    assert 1.96 < (row["high"] - row["mean"]) / error < 2.07


@pytest.mark.slow
def test_intervals_hold_where_those_over_people_alone_do_not():
    ours, people_only = measure_coverage("two answers", 48, 50)
    assert ours > 0.9 > people_only


@pytest.mark.parametrize("task", ["likert", "magnitude", "two answers", "pairs"])
def test_the_sentence_and_the_plot_have_the_tables_numbers(task):
    found = compare(simulated(task), ["kind", "group"])
    said = re.findall(
        r"(\S+) \(95% CI \[(\S+), (\S+)\]\) for kind “(.*?)” with group “(.*?)”",
        found.sentence.replace("−", "-"),
    )
    assert [cells[3:] for cells in said] == list(found.table[["kind", "group"]].itertuples(False))
    figures = found.table[["mean", "low", "high"]].to_numpy()
    np.testing.assert_allclose(np.array(said)[:, :3].astype(float), figures, atol=0.00501)
    assert "12 participants and 24 items" in found.sentence
    drawn = json.loads(
        plot_conditions(found).vconcat[0]["hconcat"][0]["layer"][2]["data"]["values"]
    )
    np.testing.assert_allclose([[dot["y"], dot["low"], dot["high"]] for dot in drawn], figures)


def test_of_many_conditions_the_sentence_gives_the_ends_and_the_plot_has_panels():
    found = compare(simulated("slider"), ["size", "kind", "group"])
    means = found.table["mean"]
    assert re.search(
        rf"12 conditions.* from {means.min():.2f} .* to {means.max():.2f}", found.sentence
    )
    figure = plot_conditions(found, simulated=True)
    figure.to_dict(validate=True)
    svg = render(figure, "svg").decode()
    assert all(text in svg for text in ("group: 0", "group: 1", "a&lt;", "Simulated data"))


def test_a_share_stays_within_bounds_and_unanimity_has_an_interval():
    responses = simulated("two answers").rename(columns={"correct": "chosen"})
    responses["chosen"] = np.where(responses["chosen"] + (responses["group"] == "0"), "yes", "no")
    found = compare(responses, ["group"])
    assert found.outcome.label == "Proportion of “yes”"
    # Wilson's interval for 6 of 6.
    assert found.table.loc[0, ["mean", "low", "high"]].tolist() == pytest.approx(
        [1, 0.6097, 1], 1e-3
    )
    noes = compare(responses, ["group"], outcome="chosen=no").table
    np.testing.assert_allclose(noes["mean"], 1 - found.table["mean"])


def test_a_number_with_many_values_is_cut_and_stated_levels_keep_their_order():
    people = pd.DataFrame({"participant": range(16), "age": [str(20 + n) for n in range(16)]})
    found = compare(simulated("likert", 16), ["age", "group"], people, levels={"group": ["1", "0"]})
    assert found.levels == [["20 to 23", "24 to 27", "28 to 31", "32 to 35"], ["1", "0"]]
    assert set(found.table["participants"]) == {2}


def test_one_participant_has_means_without_intervals():
    found = compare(simulated("likert", people=1), ["kind"])
    assert found.table["low"].isna().all() and "CI" not in found.sentence and found.notes
    assert b"<svg" in render(plot_conditions(found), "svg")


@pytest.mark.parametrize(
    ("task", "by", "message"),
    [
        ("likert", ["colour"], "no column “colour”.*kind"),
        ("likert", ["kind", "Kind"], "different"),
        ("likert", [], "one to 3"),
        ("likert", ["item", "participant"], "288 conditions"),
        ("pairs", ["group"], "one winner"),
    ],
)
def test_a_mistake_is_named(task, by, message):
    with pytest.raises(UserError, match=message):
        compare(simulated(task), by)


def test_a_missing_code_is_in_no_quarter():
    items = ITEMS.assign(size=[*map(str, range(1, 21)), *["999"] * 4])
    table = compare(simulated("likert"), ["size"], items=items).table
    assert list(table["size"]) == ["1 to 5", "6 to 10", "11 to 15", "16 to 20", "999"]
    assert list(table["items"]) == [5, 5, 5, 5, 4]


@pytest.mark.parametrize("time", ["milliseconds", "RT"])
def test_a_pair_is_timed_once_in_each_condition_that_it_touches(time):
    # Even items are of the first kind, so each person has one pair within it and two across.
    trials = [("0", "2", 900), ("0", "1", 300), ("3", "2", 600)]
    rows = [(who, a, b, a, ms + 30 * who, "g") for who in range(3) for a, b, ms in trials]
    pairs = pd.DataFrame(rows, columns=["participant", "left", "right", "chosen", time, "group"])
    by_kind = compare(pairs, ["kind"], outcome=time).table
    assert by_kind[["responses", "mean"]].to_numpy().tolist() == [[9, 630], [6, 480]]
    assert list((by_kind["low"] + by_kind["high"]) / 2) == pytest.approx([630, 480])
    (whole,) = compare(pairs, ["group"], outcome=time).table.itertuples()
    assert (whole.responses, whole.items, whole.sd) == (9, 4, pytest.approx(pairs[time].std()))
