from tests.actors import PROFICIENCY, Person, open_study, upload
from wordlikeness.db.stored_studies import definition_of, is_frozen, study_named
from wordlikeness.studies.editing import change_study
from wordlikeness.studies.erasure import erase_participant
from wordlikeness.studies.manage import set_state

STUDY = "/admin/studies/words"
EXITS = {"completed": "DONE", "declined": "NOPE"}
PROLIFIC = {"name": "Prolific", "parameter": "PROLIFIC_PID", "exits": EXITS}
EXPORT = """Participant id,Status,Completion code
waiting,AWAITING-REVIEW,DONE
late,timed_out,
rejected,REJECTED,DONE
erased,Awaiting Review,DONE
screened,AWAITING REVIEW,XYZ
decliner,AWAITING REVIEW,NOPE
stranger,AWAITING REVIEW,DONE
"""


def advice(researcher):
    rows = researcher.csv(f"{STUDY}/export/payment.csv")
    return {row["recruiter_id"] or row["status"]: row["pay"] for row in rows}


def test_prolifics_export_approves_only_what_awaits_review(app, session, researcher):
    screen = PROFICIENCY | {"otherwise": "screen_out"}
    open_study(session, participants=9, recruiters=[PROLIFIC], background=[screen])
    for name in ("rejected", "waiting", "late", "absent", "erased"):
        person = Person(app, query=f"?PROLIFIC_PID={name}").start().finish()
    erase_participant(session, person.row(session))
    Person(app, query="?PROLIFIC_PID=screened").consent().press("Continue", proficiency="low")
    Person(app, query="?PROLIFIC_PID=decliner").press("I do not agree")
    researcher.get(f"{STUDY}/recruiters").press("Read the export", export=upload(EXPORT))
    assert researcher.page.select_one("[name=owed]").text.split() == ["waiting", "erased"]
    assert "never came here: stranger." in researcher.text
    assert "ask them to return it: decliner." in researcher.text
    assert advice(researcher) == {
        "waiting": "yes",
        "late": "check: finished but timed out",
        "rejected": "check: finished but rejected",
        "absent": "check: not in Prolific's export",
        "erased": "yes",
        "screened": "yes: screen-out payment",
    }
    assert "To be paid check: finished but" in researcher.get(f"{STUDY}/participants/1").text


def test_erasing_the_only_participant_thaws_the_study_and_keeps_the_debt(app, session, researcher):
    study = open_study(session)
    person = Person(app).start().finish()
    erase_participant(session, person.row(session))
    assert not is_frozen(session, study)
    change_study(session, study, items=[{"name": "wug"}, {"name": "tob"}])
    assert f"{person.code} erased yes" in researcher.get(f"{STUDY}/recruiters").text
    assert Person(app).start().finish().row(session).counted
    assert "P001 erased" in researcher.get(f"{STUDY}/participants").text


def test_someone_cut_off_by_closing_is_on_the_payment_page(app, session, researcher):
    study = open_study(session, recruiters=[PROLIFIC])
    Person(app, query="?PROLIFIC_PID=busy").start().send(1, "3")
    Person(app, query="?PROLIFIC_PID=gone").start().idle(session, 40)
    set_state(session, study, "closed")
    assert advice(researcher) == {"busy": "check: cut off by closing", "gone": "no"}


def test_adding_a_recruiter_turns_the_open_link_off(app, session, researcher):
    open_study(session)
    researcher.get(f"{STUDY}/recruiters").follow("Add Prolific")
    researcher.press("Save", completed="DONE", full="done")
    assert "Only those who finish" in researcher.page.select_one("#full-error").text
    assert "open link is now off" in researcher.press("Save", full="").text
    assert Person(app).status == 400
    researcher.press("Remove")
    assert Person(app).status == 200


def test_a_copy_has_none_of_the_old_codes(app, session, researcher):
    open_study(session, recruiters=[PROLIFIC], texts={"debriefing": "Type DONE there."})
    researcher.get(f"{STUDY}/sharing").press("Copy the study")
    session.rollback()
    copy = study_named(session, "words-copy")
    assert "DONE" not in copy.study_file and "NOPE" not in copy.study_file
    assert definition_of(copy).recruiter_named("Prolific")
