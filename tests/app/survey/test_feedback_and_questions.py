"""Feedback without JavaScript, requiring JavaScript, and the questions after the task."""

import pytest

from tests.actors import Person, open_study
from tests.needs import on_sqlite
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.results.rows import participant_rows
from wordlikeness.studies.editing import change_study

KEYED = {
    "task": "typed",
    "layout": "trial",
    "items": [{"name": name, "attributes": {"past": "<i>went</i>"}} for name in ("go", "wend")],
    "correct": "{past}",
}
CHEATED = {
    "name": "cheated",
    "label": "Did you look words up?",
    "when": "after",
    "options": {"no": "No", "yes": "Yes"},
    "accept": ["no"],
}


@on_sqlite
def test_the_key_is_in_no_page_without_feedback(app, session):
    open_study(session, **KEYED)
    person = Person(app).start()
    assert "went" not in person.response.text
    person.press("Continue", **{"trial-1": "goed"})
    assert "went" not in person.get(f"{person.link}?after=1").response.text


@on_sqlite
def test_feedback_stands_over_the_next_page(app, session):
    open_study(session, feedback=True, **KEYED)
    person = Person(app).start()
    assert not person.get(f"{person.link}?after=1").page.select("main > [role=status]")
    person.press("Continue", **{"trial-1": "goed"})
    assert "The answer is: \u2068<i>went</i>\u2069" in person.text and not person.page.i
    assert "Correct." in person.press("Continue", **{"trial-2": "<I>Went</I>"}).text
    assert person.code


@on_sqlite
def test_a_study_that_requires_javascript_takes_no_plain_answer(app, session):
    open_study(session, layout="trial", require_javascript=True)
    person = Person(app)
    assert "needs JavaScript" in person.page.noscript.text
    assert "needs JavaScript" in person.start().press("3").text and person.status == 400
    assert person.row(session).answered == 0 and person.send(1, "3") == 204


@pytest.mark.parametrize("layout", ["page", "trial"])
def test_the_code_and_the_count_wait_for_the_last_questions(app, session, layout):
    open_study(session, layout=layout, background=[CHEATED])
    for reply in ("no", "yes"):
        person = Person(app).start()
        for number in (1, 2, 3, 4):
            person.send(number, str(number))
        if layout == "page":
            person.get(person.link).press("Finish")
        assert "A few last questions" in person.get(person.link).text and not person.code
        assert person.send(1, "5") == 409 and not person.row(session).counted
        assert person.press("Finish").status == 400
        url, fields = person.form("Finish")
        assert person.post(url, fields | {"cheated": reply}).code
        assert person.post(url, fields | {"cheated": "no"}).code  # the first answer stands
        row = person.row(session)
        assert (row.background, row.counted) == ({"cheated": reply}, reply == "no")


@on_sqlite
def test_a_last_question_is_judged_by_the_wording_that_was_met(app, session):
    age = {"name": "age", "label": "Age", "kind": "number"}
    study = open_study(session, layout="trial", background=[age, CHEATED])
    person = Person(app).consent().press("Continue", age="30").press("Start")
    negated = CHEATED | {"label": "Did you work unaided?", "accept": ["yes"]}
    change_study(session, study, background=[definition_of(study).background[0], negated])
    row = person.finish().row(session)
    assert row.background == {"age": "30", "cheated": "yes"}
    assert (row.background_version, row.after_version, row.counted) == (1, 2, True)
    change_study(session, study, title="Reworded again")
    table = participant_rows(session, study)
    assert dict(zip(table.columns, next(iter(table.rows)), strict=True))["after_version"] == 2
