from sqlalchemy import func, select

from tests.actors import PROFICIENCY, Person, open_study
from wordlikeness.db.tables import Response, Study
from wordlikeness.results.rows import participant_rows, response_rows

PANEL = {"name": "Panel", "parameter": "PID"}


def test_an_exclusion_shows_its_reason_and_can_be_reversed(app, session, researcher):
    open_study(session, background=[PROFICIENCY])
    Person(app).start("low").finish()
    assert "0 of 2 participants counted" in researcher.get("/admin/studies/words").text
    assert "P001 excluded proficiency is “low”" in researcher.follow("Participants").text
    assert "P001 is now counted" in researcher.press("Include P001").text
    assert "1 of 2 participants counted" in researcher.follow("Progress").text
    researcher.follow("Participants").follow("P001").press("Let the study's rules decide")
    assert "P001 is now excluded" in researcher.text


def test_surplus_participants_are_analysed_only_on_request(app, session, researcher):
    study = open_study(session, participants=1)
    for person in [Person(app).start(), Person(app).start()]:
        person.finish()
    assert len(response_rows(session, study).rows) == 4
    researcher.get("/admin/studies/words/participants").press("Analyse surplus participants too")
    session.rollback()
    assert len(response_rows(session, study).rows) == 8


def test_erasing_leaves_nothing_of_a_person(app, session, researcher, settings):
    note = {"name": "note", "label": "Anything else?"}
    study = open_study(session, recruiters=[PANEL], background=[note])
    person = Person(app, query="?PID=recognisable-id").consent()
    person.press("Continue", note="recognisable words").press("Start").finish()
    session.rollback()
    researcher.get("/admin/studies/words/participants/1").press(
        "Erase this participant", sure="yes"
    )
    assert person.get(person.link).status == 404
    assert session.scalar(select(func.count(Response.answer))) == 0
    assert not participant_rows(session, study).rows
    for file in settings.data_folder.glob("*"):
        assert b"recognisable" not in file.read_bytes()


def test_recruiter_ids_are_erased_once_the_study_is_closed(app, session, researcher):
    open_study(session, recruiters=[PANEL])
    person = Person(app, query="?PID=123").start().finish()
    sharing = "/admin/studies/words/sharing"
    assert (
        "Close the study first" in researcher.get(sharing).press("Erase all IDs", sure="yes").text
    )
    researcher.get("/admin/studies/words").press("Close")
    researcher.get(sharing).press("Erase all IDs", sure="yes")
    row = person.row(session)
    assert (row.recruiter_id, row.code, row.counted) == (None, "", True)


def test_a_study_is_copied_without_people_and_deleted_only_when_closed(app, session, researcher):
    open_study(session)
    Person(app).start().finish()
    sharing = "/admin/studies/words/sharing"
    assert "0 of 2 participants" in researcher.get(sharing).press("Copy the study").text
    assert researcher.get(sharing).press("Delete the study", short_name="words").status == 400
    researcher.get("/admin/studies/words").press("Close")
    researcher.get(sharing).press("Delete the study", short_name="words")
    session.rollback()
    assert list(session.scalars(select(Study.slug))) == ["words-copy"]
    assert session.scalar(select(func.count(Response.answer))) == 0
