"""The random effects that each design gets. `benchmarks/false_positives.py` has their rates."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import false_positives as designs
from tests.app.analysis.regression.reference import DATA, paper_items, read
from wordlikeness.analysis.regression.defaults import paper_questions
from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.offer import derive_structure
from wordlikeness.analysis.regression.specification import Specification
from wordlikeness.analysis.regression.trials import Trials

PEOPLE = pd.DataFrame({"participant": designs.letters(designs.PERSON)}).assign(
    l1=designs.letters(designs.PERSON % 2),
    school=designs.letters(designs.PERSON // 4),
)


def study(make, method="linear", **columns):
    rng = np.random.default_rng(0)
    design = make(rng)
    items = pd.DataFrame({"item": designs.letters(designs.ITEM)} | design.columns | columns)
    return designs.simulate_responses(rng, design, method), items


def derived(make, fixed, method="linear", people=PEOPLE, **columns):
    trials = Trials(*study(make, method, **columns), people)
    found = derive_structure(Model(trials, Specification(method=method, fixed=fixed)))
    return found.intercepts[2:], {f"{':'.join(term)}|{group}" for group, term in found.slopes}


@pytest.mark.parametrize("method", ["linear", "ordinal", "paired"])
@pytest.mark.parametrize(
    ("make", "fixed", "clusters", "slopes"),
    [
        (designs.blank_onset, "kind", ["onset"], "kind|participant"),
        (designs.by_tail, "kind", ["onset", "rime"], "kind|participant kind|onset"),
        (designs.background, "condition * l1", [], "condition|participant l1|item"),
        (designs.background, "condition:l1", [], "condition|participant l1|item"),
        (designs.between_sets, "kind", ["set"], "kind|participant"),
        # A set has one item in each condition, so the item's intercept is the set's slope.
        (designs.between_sets, "condition", ["set"], "condition|participant"),
        (designs.between_sets, "condition + l1", ["set"], "condition|participant l1|set"),
        (designs.clusters_differ, "condition", ["frame"], "condition|participant condition|frame"),
    ],
)
def test_each_design_gets_its_terms(make, fixed, clusters, slopes, method):
    assert derived(make, fixed, method) == (clusters, set(slopes.split()))


@pytest.mark.parametrize(
    ("column", "clusters"),
    [
        (designs.ITEM // 4 + 101, True),
        (np.sqrt(designs.ITEM).astype(int) + 1.0, True),  # uneven, but counted from 1
        ([*designs.letters(designs.ITEM[:24] // 4), *[""] * 24], True),  # fillers have none
        (designs.ITEM % 8 - 3, False),  # a sonority rise
        (designs.ITEM % 8 / 3, False),
        (np.maximum(designs.ITEM // 3 - 8, 0), False),  # a count of neighbours
        (designs.letters(designs.ITEM % 3), False),
        (designs.letters(designs.ITEM), False),
    ],
)
def test_labels_are_clusters_and_measures_are_not(column, clusters):
    assert derived(designs.background, "condition", x=column)[0] == (["x"] if clusters else [])


def test_a_cluster_enters_once_and_not_if_a_predictor_is_that_cluster():
    twin = designs.ONSET + 1
    assert derived(designs.blank_onset, "kind", onset=designs.letters(twin), x=twin)[0] == ["onset"]
    assert derived(designs.by_tail, "rime", x=designs.TAIL + 1)[0] == ["onset"]


def test_people_are_clustered_where_a_predictor_goes_with_the_cluster():
    people = PEOPLE.assign(l1=designs.letters(designs.PERSON // 4 % 2))
    assert derived(designs.background, "condition * l1", people=people)[0] == ["school"]


def test_a_blank_in_a_cluster_costs_no_response_unless_the_cluster_was_asked_for():
    responses, items = study(designs.blank_onset)
    spec = Specification(method="linear", fixed="kind")
    assert fit_regression(responses, items, spec).counts.incomplete == 0
    explicit = fit_regression(responses, items, spec.model_copy(update={"random": ("onset",)}))
    assert explicit.counts.incomplete == 20
    assert "also calls for an intercept by participant" in explicit.notes[-1]


@pytest.mark.parametrize("method", ["linear", "paired"])
def test_where_a_predictor_has_its_zero_does_not_change_its_test(method):
    responses, items = study(designs.far_from_zero, method)
    spec = Specification(method=method, fixed="model")
    far, near = (
        fit_regression(responses, items.assign(model=items["model"] + x), spec) for x in (0, 10)
    )
    assert far.coefficients[1].p == pytest.approx(near.coefficients[1].p, rel=1e-3)


def test_a_logit_among_six_clusters_has_about_three_degrees_of_freedom():
    responses, items = study(designs.by_tail, "paired")
    result = fit_regression(responses, items, Specification(method="paired", fixed="kind"))
    assert 2 < result.coefficients[1].df < 6


def test_the_papers_questions_in_any_spelling():
    items, ratings = paper_items(), read(DATA / "likert.csv")
    respelled = items.rename(columns={"attestedness": "Attestedness", "onset": "Onset"})
    respelled.loc[::2, "Attestedness"] = respelled["Attestedness"].str.title()
    fits = [
        [fit_regression(ratings, table, spec) for spec in paper_questions(table, "linear")]
        for table in (items, respelled)
    ]
    assert {effect.group for effect in fits[0][0].random} == {
        "participant",
        "item",
        "onset",
        "tail",
    }
    assert [len(fit.coefficients) for fit in fits[1]] == [3, 2]
    for plain, other in zip(*fits, strict=True):
        assert [c.se for c in other.coefficients] == pytest.approx(
            [c.se for c in plain.coefficients]
        )
