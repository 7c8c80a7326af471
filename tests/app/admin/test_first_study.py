"""What a newcomer needs to be told, from a spreadsheet to a verdict."""

import numpy as np
import pandas as pd
import pytest

from tests.actors import Person, open_study, run_jobs, upload
from tests.app.analysis.regression.reference import paper_items
from tests.needs import on_sqlite

pytestmark = on_sqlite


def test_a_spreadsheet_of_spellings_leads_on_to_the_models(researcher):
    text = "Word,Condition\nblick,Legal\nplom,legal\nfrope,legal\nbnick,illegal\n"
    researcher.get("/admin/new").press("Read the items", items=upload(text))
    assert "“ Legal ” as “ legal ” in Condition" in researcher.text
    researcher.press("Make the study", title="Mine")
    assert "Legal" not in researcher.text
    researcher.get("/admin/studies/mine/comparison").follow("Transcribe the spellings")
    assert "IH bit" in researcher.text
    researcher.get("/admin/studies/mine").follow("Copy or delete it")
    assert researcher.url.endswith("/sharing")


def test_a_study_that_will_not_fill_leads_on_to_its_results(app, session, researcher):
    open_study(session, participants=4)
    assert "results so far" not in researcher.get("/admin/studies/words").text
    Person(app).start().finish()
    assert "If nobody else is coming, close it" in researcher.get("/admin/studies/words").text
    assert researcher.follow("see the results so far").url.endswith("/scores")


def upload_class(researcher, slope):
    """Marginal and attested words are alike, and sonority has this slope among the rest."""
    items = paper_items()[["item", "onset", "tail", "attestedness", "sonority"]]
    rows = items.merge(pd.DataFrame({"participant": list("abcdefgh")}), how="cross")
    rise = 2 + slope * rows["sonority"].astype(float)
    rows["rating"] = rise.where(rows["attestedness"] == "unattested", 5)
    noise = pd.Series(np.random.default_rng(1).normal(size=len(rows)))
    rows["rating"] += noise - noise.groupby(rows["attestedness"]).transform("mean")
    files = {"responses": upload(rows[["participant", "item", "rating"]].to_csv(index=False))}
    files["items"] = upload(items.to_csv(index=False))
    researcher.get("/admin/import").press("Read the responses", **files)
    researcher.press("Check").press("Save and see the scores", title="Class")


@pytest.mark.parametrize(
    ("slope", "verdict", "found"),
    [(0.4, "Found", 2), (-0.4, "The opposite was found", 1)],
)
def test_each_finding_of_the_paper_gets_a_verdict(app, researcher, slope, verdict, found):
    upload_class(researcher, slope)
    assert "Did anyone answer at random?" in researcher.text
    researcher.follow("whether they replicate Daland et al. (2011)")
    assert "Does it replicate" not in researcher.text
    run_jobs(app)
    text = researcher.get(researcher.url).text
    assert f"show {found} of the 3 effects" in text
    assert "Found: Words with marginal onsets are judged better than words with unattested" in text
    assert "Not shown: Words with attested onsets" in text
    assert f"{verdict}: Among unattested onsets" in text
    assert "the slope of attestedness " in text and "attestednessm" not in text


def test_the_first_figure_can_be_fitted_again_after_an_exclusion(app, researcher):
    study = "/admin/studies/demo-pairs"

    def fit():
        run_jobs(app, lambda job: "fit_job" in job.function)
        return researcher.get(f"{study}/figures")

    researcher.get("/admin/").press("See a demonstration").get(f"{study}/figures")
    assert "a rising line" in fit().text
    researcher.get(f"{study}/participants").press("Exclude simulated001")
    fit().press("Fit again")
    assert "a rising line" in fit().text
