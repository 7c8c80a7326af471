"""A pilot is kept and paid, and takes no part in the study that follows it."""

import pytest
from sqlalchemy import func, select

from tests.actors import Person, Researcher, open_study
from tests.app.admin.test_editing import STUDY, tab
from tests.needs import on_sqlite
from wordlikeness.db.tables import Participant, Response, Study

PILOT = f"{STUDY}-pilot"
PROLIFIC = {"name": "Prolific", "parameter": "PROLIFIC_PID", "exits": {"completed": "C0DE"}}


@pytest.fixture
def pilots(app, researcher, session):
    """One who has finished, and one at work, both set aside."""
    open_study(session, recruiters=[PROLIFIC])
    people = [Person(app, query="?PROLIFIC_PID=a").start().finish(), Person(app).start()]
    tab(researcher, "texts").press("Save", **{"text-question": "Is it a word?"})
    tab(researcher, "progress").press("Preview the survey").press("I agree to take part")
    page = tab(researcher, "versions").press("Set the pilot aside", sure="y")
    assert "set aside as words-pilot" in page.text
    return people


def reopen(researcher):
    page = tab(researcher, "items").press("Read the items", items_text="wug\ntob\ndax")
    assert "3 added, 4 removed" in page.press("Save the items").text
    assert "0 of 2 participants" in tab(researcher, "progress").press("Open the study").text


def test_a_piloted_study_is_corrected_and_run_at_the_same_link(app, researcher, pilots):
    before = researcher.csv(f"{PILOT}/export/responses.csv")
    assert {row["item"] for row in before} == {"blick", "bnick", "lbick", "plom"}
    reopen(researcher)
    assert pilots[1].finish().code
    assert all(Person(app).start().finish().code for _ in range(2))

    rows = researcher.csv(f"{STUDY}/export/all-responses.csv")
    assert {(row["participant"], row["item"]) for row in rows} == {
        (person, item) for person in ("P003", "P004") for item in ("wug", "tob", "dax")
    }
    assert "version" not in rows[0]
    assert researcher.csv(f"{PILOT}/export/responses.csv")[:4] == before
    assert [
        (row["participant"], row["status"], row["pay"])
        for row in researcher.csv(f"{STUDY}/export/payment.csv")
    ] == [
        ("P001", "pilot", "yes"),
        ("P002", "pilot", "yes"),
        ("P003", "counted", "yes"),
        ("P004", "counted", "yes"),
    ]


@on_sqlite
def test_a_pilots_people_keep_their_links_and_cannot_enter_again(app, researcher, pilots):
    reopen(researcher)
    assert "C0DE" in Person(app, query="?PROLIFIC_PID=a").text
    assert "not taking participants" in Person(app, "words-pilot").text
    assert (
        researcher.post(f"{PILOT}/state/open", researcher.get(STUDY).form("Pause")[1]).status == 400
    )
    pilots[0].follow("Withdraw from the study").press("Withdraw from the study")
    assert researcher.csv(f"{PILOT}/export/responses.csv") == []


@on_sqlite
def test_an_old_page_does_not_set_the_real_participants_aside(app, researcher, session):
    open_study(session)
    Person(app).start().finish()
    url, fields = tab(researcher, "versions").form("Set the pilot aside")
    assert researcher.post(url, fields).status == 400
    researcher.post(url, fields | {"sure": "y"})
    reopen(researcher)
    Person(app).start().finish()
    researcher.post(url, fields | {"sure": "y"})
    assert len(researcher.csv(f"{STUDY}/export/responses.csv")) == 3


def test_a_pilot_is_shared_and_deleted_with_its_study(app, researcher, session, pilots):
    colleague = Researcher(app, "second")
    tab(researcher, "sharing").press("Share", colleague="second")
    assert colleague.get(f"{PILOT}/versions").status == 200
    tab(researcher, "sharing").press("Stop sharing")
    assert colleague.get(f"{PILOT}/versions").status == 404
    tab(researcher, "sharing").press("Delete the study", short_name="words")
    session.rollback()
    for table in (Study, Participant, Response):
        assert session.scalar(select(func.count()).select_from(table)) == 0
