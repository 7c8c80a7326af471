"""The one next step, at each stage and for each source."""

import pytest

from tests.actors import Person, open_study
from tests.needs import on_sqlite
from wordlikeness.launch.next_step import Situation, choose_next_step

FAULTS = {
    "files_fault": "No sound.",
    "consent_fault": "No consent.",
    "exits_fault": "No exit.",
}


@pytest.mark.parametrize(
    ("situation", "stage", "page"),
    [
        (Situation(**FAULTS), "Items", "recordings"),
        (Situation(**FAULTS, files="pictures"), "Items", "pictures"),
        (Situation(consent_fault="No consent.", exits_fault="No exit."), "Design", "texts"),
        (Situation(exits_fault="No exit.", rehearsed=True), "Recruit", "recruiters"),
        (Situation(), "Rehearse", "rehearsal"),
        (Situation(rehearsed=True), "Recruit", "launch"),
        (Situation(state="open", counted=1, wanted=2), "Recruit", "progress"),
        (Situation(state="open", counted=2, wanted=2), "Results", "scores"),
        (Situation(state="paused", counted=1, wanted=2), "Recruit", "progress"),
        (Situation(state="paused", counted=2, wanted=2), "Results", "scores"),
        (Situation(state="closed", counted=0, wanted=2), "Recruit", "progress"),
        (Situation(state="closed", counted=1, wanted=2), "Results", "scores"),
        (Situation(state="closed", is_pilot=True, wanted=2), "Results", "scores"),
        (Situation(state="closed", counted=1, wanted=2, unpaid=1), "Recruit", "recruiters"),
        (Situation("demonstration"), "Results", "scores"),
        (Situation("responses"), "Results", "scores"),
        (Situation("scores"), "Models", "comparison"),
        (Situation("scores", seen=["comparison"]), "Publish", "export"),
        (Situation("responses", seen=["scores"]), "Models", "comparison"),
        (Situation("responses", seen=["scores"], suits_models=False), "Publish", "export"),
        (Situation(state="open", counted=1, wanted=2, seen=["scores"]), "Recruit", "progress"),
    ],
)
def test_each_situation_has_its_step(situation, stage, page):
    step = choose_next_step(situation)
    assert (step.stage, step.page) == (stage, page)


@on_sqlite
def test_the_front_page_follows_a_study(app, session, researcher):
    researcher.get("/admin/").press("Set it up")
    assert "This is a draft" in researcher.text and "still the placeholder" in researcher.text
    assert researcher.follow("Write the consent text").url.endswith("/texts")

    open_study(session, participants=2)
    researcher.get("/admin/studies/words")
    assert "collecting answers" in researcher.text and "/s/words" in researcher.text
    researcher.get("/admin/studies/words/scores")  # too early to count as reading the results
    for _ in range(2):
        Person(app).start().finish()
    researcher.get("/admin/studies/words")
    assert "Every place is filled" in researcher.text and "2 of 2 participants" in researcher.text
    assert researcher.follow("See the results").url.endswith("/scores")
    researcher.get("/admin/studies/words").follow("Compare the models")
    assert researcher.get("/admin/studies/words").follow("Go to Downloads").url.endswith("/export")
