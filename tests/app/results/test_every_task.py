"""The five designs, simulated: each page of results, and the scores against their definitions."""

import numpy as np
import pytest
from scipy.stats import binomtest

import wordlikeness as wl
from tests.actors import rows_of, run_jobs
from tests.needs import ROOT, on_sqlite

STUDIES = ROOT / "tests/data/studies"
BASE = "/admin/studies/trial"
QUESTIONS = {
    ("slider", "main"): "Conditions: harmonic",
    ("magnitude", "test"): "Conditions: violates",
    ("artificial-grammar", "test"): "Conditions: group × voicing",
    ("syllable-count", "test"): "Conditions: syllables and sonority",
    ("wug", "choice"): "Overall",
}


@pytest.fixture
def demonstrate(command, settings, tmp_path):
    def make(name, people=24):
        lines = (STUDIES / f"{name}.toml").read_text().splitlines()
        lines = [f"participants = {people}" if x.startswith("participants") else x for x in lines]
        (tmp_path / "study.toml").write_text("\n".join(lines))
        command("study", "create", "trial", "--from", tmp_path / "study.toml")
        command("study", "simulate", "trial")
        return wl.study("trial", data=settings.data_folder)

    return make


@on_sqlite
@pytest.mark.parametrize(("name", "block"), QUESTIONS)
def test_every_page_opens_and_the_design_is_fitted_unasked(
    name, block, researcher, demonstrate, app
):
    demonstrate(name)
    page = researcher.get(f"{BASE}/scores?block={block}").page
    assert "Reliability" in researcher.text
    assert "Simulated data" in researcher.get(page.select_one(".plot img")["src"]).response.text
    for path in ("conditions", "figures", "comparison", "together", "typed", "regressions"):
        assert researcher.get(f"{BASE}/{path}").status == 200, path
    run_jobs(app, lambda job: "fit_job" in job.function)
    researcher.get(f"{BASE}/regressions")
    assert QUESTIONS[name, block] in researcher.text and "Standard deviations" in researcher.text


@on_sqlite
@pytest.mark.parametrize(
    ("name", "block", "value"),
    [
        ("slider", "main", lambda rows: rows["rating"]),
        ("magnitude", "test", lambda rows: np.log(rows["rating"] / 100)),
        ("artificial-grammar", "test", lambda rows: rows["chosen"] == "yes"),
        ("syllable-count", "test", lambda rows: rows["chosen"] == rows["syllables"]),
        ("wug", "choice", lambda rows: rows["chosen"] == "regular"),
    ],
)
def test_a_score_is_the_mean_of_what_its_task_counts(name, block, value, demonstrate):
    study = demonstrate(name)
    rows = study.responses(block=block).merge(study.items())
    rows = rows[rows["missed"] == 0] if "missed" in rows else rows
    scores = study.scores(block=block).set_index("item")
    assert scores["score"].to_dict() == pytest.approx(
        value(rows).groupby(rows["item"]).mean().to_dict()
    )
    for item, own in rows.groupby("item") if "chosen" in rows else ():
        exact = binomtest(int(value(own).sum()), len(own)).proportion_ci(method="wilson")
        assert scores.loc[item, ["low", "high"]].tolist() == pytest.approx(list(exact))
        for option, share in own["chosen"].value_counts(normalize=True).items():
            assert scores.loc[item, f"share_{option}"] == pytest.approx(share)


@on_sqlite
def test_groups_are_scored_apart(researcher, demonstrate):
    study = demonstrate("artificial-grammar")
    rows = study.responses().merge(study.participants()[["participant", "group"]])
    yes = rows["chosen"] == "yes"
    assert len(rows) == 24 * 4
    assert study.scores("group")["score"].tolist() == yes.groupby(rows["group"]).mean().tolist()
    researcher.get(f"{BASE}/scores").follow("Group voiced").follow("CSV")
    own = yes[rows["group"] == "voiced"].groupby(rows["item"]).mean()
    assert {
        r["item"]: float(r["score"]) for r in rows_of(researcher.response.text)
    } == own.to_dict()
    page = researcher.get(f"{BASE}/scores").follow("By group").page
    assert researcher.get(page.select_one(".plot img")["src"]).status == 200


@on_sqlite
def test_the_chosen_block_is_kept_from_page_to_page(researcher, demonstrate):
    demonstrate("wug", 4)
    page = researcher.get(f"{BASE}/scores").page
    assert "The forms given" in researcher.text
    assert "spling: splinged" in researcher.get(page.select_one(".plot img")["src"]).response.text
    for path in ("regressions", "conditions", "figures", "comparison", "together"):
        assert researcher.get(f"{BASE}/{path}").status == 200, path
    assert "typed forms of their own" in researcher.text
    researcher.follow("Block choice")
    assert "chose among other forms" in researcher.text
    researcher.follow("Items").follow("Results")
    assert "Share of “regular”" in researcher.text
