import pytest
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from tests.actors import Person, open_study
from wordlikeness.db.tables import Response
from wordlikeness.participants import answers, lifecycle
from wordlikeness.results.rows import response_rows
from wordlikeness.studies.manage import set_state


def stored(session):
    session.rollback()
    return dict(session.execute(select(Response.trial_number, Response.answer)).all())


@pytest.mark.parametrize("layout", ["page", "trial"])
@pytest.mark.parametrize("task", ["likert", "pairs"])
def test_plain_forms_without_cookies_store_what_was_seen(app, session, task, layout):
    study = open_study(session, task=task, layout=layout)
    person, expected = Person(app).start(), []
    while person.page.select_one("form#task"):
        fields = {}
        for number, box in enumerate(person.page.select("fieldset, #current"), len(expected)):
            words = [word.text for word in box.select(".stimulus")]
            control = box.select("[name^=trial-]")[number % 2]
            fields[control["name"]] = control["value"]
            expected.append((*words, words[number % 2] if task == "pairs" else number % 2 + 1))
        assert not person.code
        person.post(f"{person.link}/answers", fields)
    assert person.code == person.row(session).code
    width = len(expected[0])
    assert [tuple(row[3 : 3 + width]) for row in response_rows(session, study).rows] == expected


def test_the_first_answer_to_a_single_trial_stands(app, session):
    open_study(session, layout="trial")
    person = Person(app).start()
    assert [person.send(1, "2"), person.send(1, "2"), person.send(1, "5")] == [204, 204, 409]
    assert stored(session) == {1: "2"}
    assert person.row(session).answered == 1
    assert "2 of 4" in person.get(person.link).text


def test_on_one_page_a_late_retry_cannot_undo_a_change(app, session):
    open_study(session, layout="page")
    person = Person(app).start()
    person.send(1, "2", sequence=10)
    person.send(1, "5", sequence=11)
    person.send(1, "2", sequence=10)
    assert stored(session) == {1: "5"}
    assert person.get(person.link).page.select_one("[checked]")["value"] == "5"


def test_finishing_in_a_stale_tab_keeps_the_change_made_in_another(app, session):
    open_study(session, layout="page")
    person = Person(app).start()
    url, stale = person.form("Finish")
    person.send(1, "5", sequence=int(stale["sequence"][0]) + 1)
    person.post(url, stale | {f"trial-{number}": "1" for number in range(1, 5)})
    assert person.code
    assert stored(session) == {1: "5", 2: "1", 3: "1", 4: "1"}


def test_one_page_can_be_changed_until_finish(app, session):
    open_study(session, layout="page")
    person = Person(app).start().press("Finish", **{"trial-1": "3"})
    assert not person.code and len(person.page.select("fieldset.gap")) == 3
    assert stored(session) == {1: "3"}
    for number in (2, 3, 4):
        person.send(number, "4")
    assert not person.get(person.link).code
    assert person.press("Finish").code
    assert person.send(1, "6") == 409
    assert stored(session)[1] == "3"


def test_nobody_is_marked_finished_without_a_list_or_with_an_answer_missing(app, session):
    open_study(session, layout="trial")
    no_list, one_missing = Person(app).consent(), Person(app).start()
    for number in (1, 2, 4):
        one_missing.send(number, "3")
    for person in (no_list, one_missing):
        person.post(f"{person.link}/answers", {})
        assert person.row(session).finished_at is None


@pytest.mark.parametrize(
    ("task", "number", "answer"),
    [("likert", 1, answer) for answer in ("0", "7", "2.5", "", "left", "٣")]
    + [("likert", number, "3") for number in (0, 5, -1, "x", "9" * 30)]
    + [("pairs", 1, "blick"), ("pairs", 1, "1"), ("pairs", 4, "left")],
)
def test_an_impossible_answer_is_refused_and_nothing_changes(app, session, task, number, answer):
    open_study(session, task=task, layout="page")
    person = Person(app).start()
    before = person.row(session).active_at
    assert person.send(number, answer, **{"trial-2": "3" if task == "likert" else "left"}) == 400
    assert stored(session) == {}
    assert person.row(session).active_at == before


def test_nothing_is_taken_before_the_list_or_after_closing(app, session):
    study = open_study(session)
    early, late = Person(app).consent(), Person(app).start()
    assert early.send(1, "3") == 409
    set_state(session, study, "paused")
    assert late.send(1, "3") == 204
    set_state(session, study, "closed")
    assert late.send(2, "3") == 409
    assert stored(session) == {1: "3"}


def test_an_absurd_response_time_does_not_cost_the_answer(app, session):
    open_study(session)
    assert Person(app).start().send(1, "3", **{"milliseconds-1": "9" * 12}) == 204
    assert session.execute(select(Response.answer, Response.milliseconds)).all() == [("3", None)]


def fail(*arguments, **options):
    raise OperationalError(None, None, Exception("disk full"))


def test_a_plain_form_is_handed_back_when_the_database_is_away(app, session, monkeypatch):
    open_study(session, layout="page")
    person = Person(app).start()
    with monkeypatch.context() as patch:
        patch.setattr(answers, "save_answers", fail)
        person.press("Finish", **{f"trial-{number}": "2" for number in range(1, 5)})
    assert person.status == 503 and not person.code
    assert person.press("Try again").code
    assert session.scalar(select(func.count(Response.answer))) == 4


def test_the_last_answer_and_the_end_are_stored_together(app, session, monkeypatch):
    open_study(session, layout="trial")
    person = Person(app).start()
    with monkeypatch.context() as patch:
        patch.setattr(lifecycle, "apply_rules", fail)
        assert [person.send(number, "2") for number in range(1, 5)] == [204, 204, 204, 503]
    assert len(stored(session)) == 3
    assert [person.send(4, "2"), person.send(4, "2")] == [204, 204]
    assert person.row(session).counted


def test_reopening_the_tab_of_a_refused_answer_leads_back_to_the_task(app, session):
    open_study(session)
    person = Person(app).start()
    assert person.post(f"{person.link}/answers", {"trial-1": "99"}).status == 400
    assert person.get(person.url).status == 200
    assert person.page.select_one("form#task [name=trial-1]")
