import pytest
from sqlalchemy import func, select

from tests.actors import PROFICIENCY, Person, open_study, small_definition
from tests.needs import on_sqlite
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Base, Participant, Recording
from wordlikeness.design.study_file import bundled_study, changed_definition
from wordlikeness.participants import entry
from wordlikeness.participants.sound_check import draw_beep_count
from wordlikeness.results.rows import free_text_rows, participant_rows, response_rows
from wordlikeness.studies.editing import revise_study
from wordlikeness.studies.manage import set_state

ENDINGS = ("completed", "declined", "screened_out", "sound_failed", "full")
PANEL = {
    "name": "Panel",
    "parameter": "PID",
    "exits": {ending: f"https://panel.example/{ending}?who={{id}}" for ending in ENDINGS},
}


def people(session):
    session.rollback()
    return session.scalar(select(func.count(Participant.id)))


def way_out(person):
    return person.page.select_one("a[rel=noreferrer]")["href"]


def test_get_and_head_change_nothing(app, session):
    open_study(session, recruiters=[PANEL])
    person = Person(app, query="?PID=a").consent()

    def everything():
        session.rollback()
        return [session.execute(table.select()).all() for table in Base.metadata.sorted_tables]

    before = everything()
    for url in ["/s/words", "/s/words?PID=a", "/s/words?PID=b", "/s/words/declined", person.link]:
        assert person.get(url).status == 200
        assert person.client.head(url, follow_redirects=True).status_code == 200
    assert everything() == before


def test_forms_sent_twice_make_one_participant_with_one_list(app, session):
    open_study(session, background=[PROFICIENCY])
    person = Person(app)
    for label, typed in [
        ("I agree to take part", {}),
        ("Continue", {"proficiency": "native"}),
        ("Start", {}),
    ]:
        url, fields = person.form(label)
        assert person.post(url, fields | typed).url == person.post(url, fields | typed).url
    assert people(session) == 1
    assert session.scalar(select(func.count(Participant.slot_id))) == 1


def test_a_recruiter_id_resumes_on_another_device_but_shows_and_changes_nothing(app, session):
    study = open_study(session, layout="page", recruiters=[PANEL])
    first = Person(app, query="?PID=123").start()
    first.send(1, "6")
    second = Person(app, query="?PID=123")
    second.link = second.response.request.path
    assert first.link not in second.link + second.response.text
    assert len(second.page.select("fieldset")) == 3 and not second.page.select("[checked]")
    second.send(1, "1"), second.send(2, "2"), second.send(2, "3")
    assert second.post(f"{second.link}/withdraw", {}).status == 403

    third = Person(app, query="?PID=123")
    third.link = third.response.request.path
    third.send(2, "1")
    assert len(third.page.select("fieldset")) == 2
    assert way_out(third.finish(lambda *_: "4")) == "https://panel.example/completed?who=123"
    assert way_out(Person(app, query="?PID=123")) == way_out(third)
    assert people(session) == 1
    assert [row[4] for row in response_rows(session, study).rows] == [6, 3, 4, 4]


def test_every_ending_has_its_own_exit_and_holds_no_place(app, session):
    screen = PROFICIENCY | {"otherwise": "screen_out"}
    study = open_study(session, participants=1, recruiters=[PANEL], background=[screen])
    declining = Person(app, query="?PID=a").press("I do not agree")
    assert way_out(declining) == "https://panel.example/declined?who=a"
    assert people(session) == 0 and study.declined == 1

    screened = Person(app, query="?PID=b").consent()
    url, fields = screened.form("Continue")
    screened.post(url, fields | {"proficiency": "low"}).post(
        url, fields | {"proficiency": "native"}
    )
    assert way_out(screened) == "https://panel.example/screened_out?who=b" and not screened.code

    Person(app, query="?PID=c").start().finish()
    assert way_out(Person(app, query="?PID=d%26e")) == "https://panel.example/full?who=d%26e"


def test_the_sound_check_allows_two_tries(app, session):
    study = open_study(session, recruiters=[PANEL])

    with writing(session):
        for name in ("blick", "bnick", "lbick", "plom"):
            session.add(
                Recording(
                    study_id=study.id, name=f"{name}.wav", media_type="audio/wav", content=b"x"
                )
            )
    revise_study(session, study, small_definition(recruiters=[PANEL], audio={}))
    deaf, hearing = Person(app, query="?PID=a").consent(), Person(app, query="?PID=b").consent()
    deaf.press("Continue", beeps="1").press("Continue", beeps="8")
    assert way_out(deaf) == "https://panel.example/sound_failed?who=a"

    url, fields = hearing.form("Continue")
    hearing.post(url, fields | {"beeps": "1"}).post(url, fields | {"beeps": "1"})
    hearing.press("Continue", beeps=draw_beep_count(hearing.row(session))).press("Start")
    assert "blick" not in hearing.response.text
    assert hearing.send(1, "3") == 400
    assert hearing.send(1, "3", **{"plays-1": "1"}) == 204


@pytest.mark.parametrize(
    "query", ["?PID=", "?PID={{%25PROLIFIC_PID%25}}", "?PID=%25SURVEY_CODE%25"]
)
def test_an_unfilled_placeholder_is_no_id(app, session, query):
    open_study(session, recruiters=[PANEL])
    assert "from the site that recruited you" in Person(app, query=query).text


def test_each_person_keeps_the_consent_text_that_they_saw(app, session):
    study = open_study(session, texts={"consent": "Old terms."})
    early, reading = Person(app).consent(), Person(app)
    revise_study(session, study, small_definition(texts={"consent": "New terms."}))
    assert "New terms." in reading.consent().text
    reading.consent()
    assert early.row(session).consent.text == "Old terms."
    assert reading.row(session).consent.text == "New terms."


def test_background_answers_are_checked_and_kept_as_text(app, session):
    other = {"name": "other", "label": "Other languages?", "required": False}
    study = open_study(session, background=[PROFICIENCY, other])
    person = Person(app).consent().press("Continue", proficiency="superb", other="=1+1 <b>")
    assert person.status == 400
    assert "Instructions" in person.press("Continue", proficiency="native").text
    assert participant_rows(session, study).rows[0][-1] == "native"
    assert free_text_rows(session, study).rows == [["P001", "other", "'=1+1 <b>"]]


@pytest.mark.parametrize("state", ["paused", "closed"])
def test_nobody_new_starts_unless_the_study_is_open(app, session, state):
    study = open_study(session)
    person = Person(app)
    set_state(session, study, state)
    assert "not taking participants" in person.press("I agree to take part").text
    assert people(session) == 0


def test_a_flood_of_empty_starts_is_capped_and_clears(app, session, monkeypatch):
    monkeypatch.setattr(entry, "MAX_EMPTY_STARTS", 3)
    open_study(session)
    real = Person(app).start()
    real.send(1, "3")
    flood = [Person(app).consent() for _ in range(3)]
    assert "try again" in Person(app).press("I agree to take part").text
    for person in [real, *flood]:
        person.idle(session, 61)
    assert Person(app).start().finish().code and real.finish().code
    assert people(session) == 2


@on_sqlite
@pytest.mark.parametrize("layout", ["page", "trial"])
@pytest.mark.parametrize("name", ["daland2011-likert", "daland2011-pairs"])
def test_the_task_page_declares_its_language_and_preselects_nothing(app, session, name, layout):
    open_study(session, changed_definition(bundled_study(name), {"layout": layout}))
    page = Person(app).start().page
    assert (page.html["lang"][:2], page.html["translate"]) == ("en", "no")
    assert page.select("[name^=trial-]") and not page.select("[checked], [autofocus]")


@on_sqlite
def test_an_id_is_found_under_a_parameter_in_another_case(app, session):
    open_study(session, recruiters=[{"name": "Lab", "parameter": "LAB_ID"}])
    assert Person(app, query="?lab_id=Ab12").consent().row(session).recruiter_id == "Ab12"
