import numpy as np
import pandas as pd
import pytest

from benchmarks.rehearsal import SQUARE, TASKS, ask, compare_with_lmer, compute_power, make_stage
from tests.needs import needs_r
from wordlikeness import UserError
from wordlikeness.analysis.regression.fitter import Fitter
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.regress import regress
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.analysis.rehearsal.assumptions import (
    Variation,
    find_usual_variation,
    read_question,
)
from wordlikeness.analysis.rehearsal.power import choose_term, find_p, rehearse
from wordlikeness.analysis.rehearsal.simulation import Simulator, measure_variation

STILL = {"participant_sd": 0, "item_sd": 0, "slope_sd": 0, "item_slope_sd": 0, "cluster_sd": 0}


class Scene:
    def __init__(self, task="magnitude", people=20, fixed="kind", stated=None, **design):
        question = ask(0, fixed=fixed)
        self.stage = stage = make_stage(task, question, **design)
        self.fitter, self.term = stage.prepare(people), choose_term(stage, question)
        variation = Variation(**stated or {}).filled_from(find_usual_variation(stage.block))
        self.simulator = Simulator(self.fitter.model, self.term, stage.block.task, variation)
        self.rows = self.fitter.model.trials.responses

    def draw(self, effect, run=0):
        rows = self.rows.assign(rating=self.simulator.draw(effect, 1, run))
        return rows.merge(self.stage.items, "left")

    def find_change(self, effect, *by):
        """The mean that the effect adds, in residual SDs."""
        with_it = self.draw(effect)
        added = (with_it["rating"] - self.draw(0)["rating"]) / self.simulator.variation.residual_sd
        return added.groupby([with_it[name] for name in by]).mean()


def test_the_effect_is_from_the_first_level_to_the_last_or_for_one_sd():
    assert Scene().find_change(0.4, "kind").tolist() == pytest.approx([-0.2, 0.2])
    places = Scene(fixed="place + kind").find_change(0.4, "place")
    assert places.to_dict() == pytest.approx({"k": -0.2, "p": 0, "t": 0.2})
    sizes = Scene(fixed="size").find_change(0.4, "size")
    values = sizes.index.astype(float).to_numpy()
    assert np.polyfit(values, sizes, 1)[0] * values.std() == pytest.approx(0.4)


def test_an_interaction_is_a_difference_of_differences():
    cells = Scene(fixed="kind * group", groups=["x", "y"]).find_change(0.4, "kind", "group")
    assert cells.tolist() == pytest.approx([0.1, -0.1, -0.1, 0.1])


def test_lists_are_no_cluster_of_people_in_a_test_of_groups():
    fitter = Scene(fixed="group", groups=["x", "y"]).fitter
    assert {term.group for term in fitter.terms} == {"participant", "item"}


def test_for_choices_the_effect_is_in_logits():
    rows = Scene("yes_no", 1000, stated=STILL | {"baseline": 0.7}).draw(1.0)
    shares = rows.groupby("kind")["rating"].mean()
    expected = np.log(0.7 / 0.3) + np.array([-0.5, 0.5])
    np.testing.assert_allclose(np.log(shares / (1 - shares)), expected, atol=0.05)


def test_the_slope_sd_is_that_of_a_persons_difference_between_any_two_levels():
    stated = STILL | {"slope_sd": 3, "residual_sd": 1}
    rows = Scene(people=1500, fixed="place", stated=stated).draw(0)
    means = rows.pivot_table("rating", "participant", "place")
    for a, b in ["pt", "pk", "tk"]:
        assert (means[a] - means[b]).std() == pytest.approx(np.sqrt(9 + 2 / 16), rel=0.05)


def test_a_scale_rounds_and_bounds_and_a_floor_costs_power():
    assert set(Scene("likert").draw(0.4)["rating"]) == {1, 2, 3, 4, 5, 6}
    middle, floor = (
        Scene("likert", 200, stated={"baseline": at}).find_change(0.4, "kind").diff().iloc[1]
        for at in (3.5, 1.1)
    )
    assert 0.36 < middle < 0.41 and floor < 0.25


def test_people_get_the_real_lists_in_their_turn():
    scene = Scene("likert", 8, groups=["x", "y"], design=SQUARE)
    rows = scene.draw(0)
    assert set(rows.groupby(["participant", "set"]).size()) == {1}
    assert rows.groupby("group")["participant"].nunique().tolist() == [4, 4]
    for (_, number), own in rows.groupby(["participant", "list"]):
        assert list(own["item"]) == [trial.stimuli[0] for trial in scene.stage.lists[number - 1]]


@pytest.mark.parametrize("task", TASKS)
def test_a_simulated_study_gets_the_p_that_regress_gives_it(task):
    scene = Scene(task, 12, size=16)
    answers, rows = scene.simulator.draw(0.5, 1, 0), scene.rows
    own = {
        "pairs": lambda: {"chosen": np.where(answers, rows["left"], rows["right"])},
        "yes_no": lambda: {"chosen": np.where(answers, "yes", "no")},
        "choice": lambda: {"chosen": np.where(answers, "a", np.resize(["b", "c"], len(rows)))},
        "typed": lambda: {"correct": answers},
    }.get(task, lambda: {"rating": answers})()
    response = 'I(chosen == "a")' if task == "choice" else ""
    result = regress(rows.assign(**own), scene.stage.items, "kind", response=response)
    assert find_p(scene.fitter, scene.term, answers) == pytest.approx(result.tests[0].p, rel=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("effect", [0, 0.35])
def test_power_and_reliability_agree_with_closed_forms(effect):
    question = ask(effect, 16, runs=300, minutes=9, hourly_pay=10, fee=50)
    found = rehearse(make_stage("magnitude", question), question)
    (size,) = found.sizes
    assert size.low < compute_power(effect, 16, 48, found.variation) < size.high
    true = 0.4**2 + effect**2 / 4
    assert size.reliability == pytest.approx(true / (true + 1 / 16), abs=0.06)
    assert (size.minutes, size.cost) == (144, 36)


@needs_r
def test_lmer_gives_the_same_simulated_studies_the_same_p():
    np.testing.assert_allclose(*compare_with_lmer(5), rtol=0.01)


def test_without_sizes_it_closes_in_on_the_smallest_that_is_enough():
    question = ask(0.3, runs=30, variation=STILL)
    found = rehearse(make_stage("magnitude", question, size=16), question)
    powers = {size.participants: size.power for size in found.sizes}
    enough = min(people for people in powers if powers[people] >= 0.8)
    assert len(powers) == 6 and f"reaches 80% is {enough}:" in found.verdict
    assert enough - max(people for people in powers if people < enough) <= 5


def test_a_pilot_gives_back_the_variation_that_made_it():
    stated = {"participant_sd": 0.9, "item_sd": 0.5, "slope_sd": 0.7, "residual_sd": 2}
    scene = Scene(people=300, fixed="place", stated=stated, size=300)
    rows = scene.draw(0.4)[["participant", "item", "rating"]]
    spec = scene.stage.specification.model_copy(update={"response": ""})
    found = measure_variation(Fitter(Model(Trials(rows, scene.stage.items, None), spec)))
    assert found.model_dump(include=set(stated)) == pytest.approx(stated, rel=0.12)


def test_runs_without_estimates_find_nothing_and_are_counted():
    question = ask(20, 6, runs=10)
    found = rehearse(make_stage("yes_no", question, size=8), question)
    assert (found.sizes[0].power, found.sizes[0].failed) == (0, 10)
    assert "no estimates" in found.notes[-1] and pd.notna(found.sizes[0].reliability)


@pytest.mark.parametrize(
    ("task", "asked", "message"),
    [
        ("likert", {"fixed": "colour"}, "no column “colour”"),
        ("likert", {"fixed": "rating ~ kind + (1 | item)"}, "only the predictors"),
        ("likert", {"term": "place"}, "not one of the terms"),
        ("likert", {"baseline": 7}, "between 1 and 6"),
        ("likert", {"participants": [1]}, "Participants: .*2"),
        ("likert", {"effect": float("nan")}, "Effect: "),
        ("likert", {"item_sd": -1}, "Item sd: "),
        ("likert", {"only": {"kind": ["a"]}}, "no effect to estimate"),
        ("yes_no", {"method": "ordinal"}, "is logistic"),
        ("pairs", {"fixed": "group + kind"}, "no test of “group”"),
    ],
)
def test_a_mistake_is_named(task, asked, message):
    with pytest.raises(UserError, match=message):
        question = read_question({"fixed": "kind", "effect": 0.4, "participants": [8]} | asked)
        rehearse(make_stage(task, question, ["x", "y"]), question)
