"""The five designs, simulated: each page of results, and the scores against their definitions."""

import subprocess

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from scipy.stats import binomtest

from tests.actors import rows_of, run_jobs
from tests.app.results.conftest import files_of
from tests.needs import needs_r, on_sqlite
from wordlikeness.csv_text import frame_of
from wordlikeness.db.stored_studies import definition_of, study_named
from wordlikeness.results.response_frame import frame_answers
from wordlikeness.results.rows import read_answers, response_rows

BASE = "/admin/studies/trial"
QUESTIONS = {
    ("slider", "main"): "Conditions: harmonic",
    ("magnitude", "test"): "Conditions: violates",
    ("artificial-grammar", "test"): "Conditions: group × voicing",
    ("syllable-count", "test"): "Conditions: syllables and sonority",
    ("wug", "choice"): "Overall",
}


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


@on_sqlite
def test_conditions_show_the_groups_apart_until_asked_not_to(researcher, demonstrate):
    demonstrate("artificial-grammar")
    assert len(researcher.get(f"{BASE}/conditions").page.select("main tbody tr")) == 4
    pooled = researcher.get(f"{BASE}/conditions?by=voicing&colour=")
    assert len(pooled.page.select("main tbody tr")) == 2


@on_sqlite
def test_missed_trials_are_counted_aloud_and_are_no_errors(researcher, demonstrate):
    study = demonstrate("syllable-count", 60)
    missed = study.responses()["missed"].sum()
    assert missed and study.scores()["n"].sum() == 240 - missed
    sentence = f"The deadline was missed on {missed} of 240 trials"
    assert sentence in researcher.get(f"{BASE}/scores").text
    assert sentence in study.scores().attrs["notes"]
    methods = files_of(researcher)["methods.md"]
    assert sentence in methods and "2500 ms" in methods
    assert "logistic method" in methods and "half of Satterthwaite's" in methods


@needs_r
@on_sqlite
@pytest.mark.parametrize("name", [name for name, _ in QUESTIONS])
def test_the_r_script_gives_each_blocks_estimates(name, researcher, demonstrate, app, tmp_path):
    blocks = demonstrate(name, 40).responses()["block"].unique()
    if name == "wug":
        researcher.get(f"{BASE}/typed").press("Save the categories")
    ours = []
    for block in blocks:
        researcher.get(f"{BASE}/regressions?block={block}")
        run_jobs(app, lambda job: "fit_job" in job.function)
        page = researcher.get(f"{BASE}/regressions?block={block}").page
        ours += researcher.csv(page.find("a", string="CSV")["href"])
    for path, text in files_of(researcher).items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    script = """source("analysis.R")
    row <- function(x) data.frame(estimate = x[, 1], se = x[, 2])
    write.csv(do.call(rbind, lapply(fits, function(fit) row(fit$coefficients))), "r.csv")"""
    ran = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    for mine, r in zip(ours, rows_of((tmp_path / "r.csv").read_text()), strict=True):
        error = float(r["se"])
        assert float(mine["estimate"]) == pytest.approx(float(r["estimate"]), abs=0.02 * error)
        assert float(mine["se"]) == pytest.approx(error, rel=0.03)


@on_sqlite
@pytest.mark.parametrize("name", ["syllable-count", "wug"])
def test_the_analyses_frame_has_the_rows_of_the_download(name, demonstrate, session):
    demonstrate(name, 8)
    study = study_named(session, "trial")
    for block in definition_of(study).analysed_blocks:
        frame = frame_answers(read_answers(session, study, [block]))
        assert_frame_equal(frame, frame_of(response_rows(session, study, block=block.name)))
