"""Whoever did the work has their exit, and nobody else has it."""

import pytest
from sqlalchemy import select

from tests.actors import PROFICIENCY, Person, open_study, small_definition
from tests.needs import on_sqlite
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Participant
from wordlikeness.models.errors import UserError
from wordlikeness.participants.standing import status_of
from wordlikeness.studies.editing import change_study, definition_columns
from wordlikeness.studies.erasure import erase_participant
from wordlikeness.studies.manage import set_state

pytestmark = on_sqlite

DONE = "https://app.prolific.com/submissions/complete?cc=DONE"
PROLIFIC = {"name": "Prolific", "parameter": "PROLIFIC_PID", "exits": {"completed": DONE}}
A = "?PROLIFIC_PID=a"


def ids(session):
    session.rollback()
    return session.scalars(select(Participant.recruiter_id)).all()


def test_every_answer_stored_is_finished_without_finish(app, session):
    study = open_study(session, layout="page", recruiters=[PROLIFIC])
    person = Person(app, query=A).start()
    assert [person.send(number, "3") for number in (1, 2, 3, 4, 4)] == [204] * 5
    assert status_of(person.row(session)) == "counted"
    assert Person(app, query=A).code == "DONE"
    set_state(session, study, "closed")
    assert person.get(person.link).code == "DONE"


def test_a_change_before_finish_is_judged_anew(app, session):
    open_study(session, layout="page", rules={"same_answer_share": 0.8})
    person = Person(app).start()
    for number in (1, 2, 3, 4):
        person.send(number, "3", sequence=1)
    assert status_of(person.row(session)) == "excluded"
    assert person.send(1, "5", sequence=2) == 204
    assert status_of(person.row(session)) == "counted"


def test_a_plain_page_sent_whole_after_closing_is_taken(app, session):
    study = open_study(session, layout="page")
    whole, part = Person(app).start(), Person(app).start()
    set_state(session, study, "closed")
    assert whole.press("Finish", **{f"trial-{number}": "2" for number in range(1, 5)}).code
    assert "was not saved" in part.press("Finish", **{"trial-1": "2"}).text


def test_pausing_lets_someone_at_the_instructions_start(app, session):
    study = open_study(session)
    person = Person(app).consent()
    set_state(session, study, "paused")
    assert person.press("Start").finish().code


def test_an_answer_that_a_second_device_cannot_change_is_not_called_saved(app, session):
    open_study(session, layout="page", recruiters=[PROLIFIC])
    first, second = Person(app, query=A).start(), Person(app, query=A)
    second.link, key = second.response.request.path, first.page.select_one("#visit")["data-key"]
    assert [first.send(1, "6"), second.send(1, "1"), second.send(1, "6")] == [204, 409, 204]
    assert second.send(1, "2", visit=key) == 204  # queued under the personal link
    assert key not in second.response.text


def test_withdrawal_and_erasure_leave_the_exit(app, session):
    open_study(session, recruiters=[PROLIFIC])
    person = Person(app, query=A).start().finish()
    assert person.follow("Withdraw from the study").press("Withdraw from the study").code == "DONE"
    erase_participant(session, person.row(session))
    back = Person(app, query=A)
    assert back.code == "DONE" and "have been erased" in back.text and "withdrawn" not in back.text
    early = Person(app, query="?PROLIFIC_PID=b").start()
    assert not early.follow("Withdraw from the study").press("Withdraw from the study").code


def test_someone_screened_out_at_prolific_can_submit(app, session):
    screen = PROFICIENCY | {"otherwise": "screen_out"}
    open_study(session, recruiters=[PROLIFIC], background=[screen])
    person = Person(app, query=A).consent().press("Continue", proficiency="low")
    link = person.page.select_one("a[rel=noreferrer]")["href"]
    assert link == DONE.replace("DONE", person.row(session).code)
    assert "completion code" not in person.text


@pytest.mark.parametrize("shared", [DONE, "DONE", "done"])
def test_no_other_ending_gets_the_completion_code(app, session, shared):
    recruiters = [PROLIFIC | {"exits": {"completed": DONE, "declined": shared}}]
    with pytest.raises(UserError, match="Only those who finish"):
        open_study(session, recruiters=recruiters)
    study = open_study(session)
    with writing(session):  # as release 0.1.0 would have stored it
        for name, value in definition_columns(small_definition(recruiters=recruiters)).items():
            setattr(study, name, value)
    change_study(session, study, title="Still open to edits")
    assert "cc=" not in Person(app, query=A).press("I do not agree").response.text
    assert not Person(app, query=A).press("I do not agree").code


@pytest.mark.parametrize(
    ("cookies", "started", "kept"), [(True, False, []), (True, True, ["a"]), (False, False, ["a"])]
)
def test_declining_in_a_second_tab_says_what_is_true(app, session, cookies, started, kept):
    open_study(session, recruiters=[PROLIFIC])
    person = Person(app, query=A, cookies=cookies)
    second_tab = person.form("I do not agree")
    person.get(f"/s/words{A}").consent()
    if started:
        person.press("Start")
    person.post(*second_tab)
    assert ids(session) == kept
    assert ("Nothing about you has been kept" in person.text) == (not kept)


def test_the_next_person_at_a_browser_gets_no_code_and_cannot_withdraw_the_last(app, session):
    open_study(session)
    person = Person(app, cookies=True)
    old_form = person.form("I agree to take part")
    person.start().send(1, "3")
    assert "only way to withdraw" in person.text and person.link in person.text
    resumed = person.get("/s/words").follow("Continue where I left off")
    assert "2 of 4" in resumed.text and person.link not in resumed.response.text
    assert "Withdraw" not in resumed.text
    code = person.finish().code
    for arrive in (lambda: person.get("/s/words"), lambda: person.post(*old_form)):
        page = arrive().response.text
        assert code not in page and "/p/" not in page
    assert person.follow("I am someone else").start().finish().code != code
    assert len(ids(session)) == 2


def test_the_open_link_gives_the_code_once_if_finish_never_arrived(app, session):
    open_study(session, layout="page")
    person = Person(app, cookies=True).start()
    for number in (1, 2, 3, 4):
        person.send(number, "3")
    assert person.get("/s/words").follow("Continue where I left off").code
    assert "/p/" not in person.get("/s/words").response.text
