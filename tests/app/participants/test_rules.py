import pytest

from tests.actors import Person, open_study, small_definition
from wordlikeness.db.stored_studies import trials_of
from wordlikeness.design.study_file import bundled_study
from wordlikeness.participants.lifecycle import overrule
from wordlikeness.participants.standing import exclusion_of, status_of
from wordlikeness.studies.editing import revise_study


@pytest.mark.parametrize(("ones", "reason"), [(76, ""), (77, "answered “1” on 77 of 96 trials")])
def test_the_paper_excludes_over_80_percent_of_ones(app, session, ones, reason):
    open_study(session, bundled_study("daland2011-likert"))
    # The six practice trials are ones too, and do not count.
    person = Person(app).start("high").finish(lambda number, _: "1" if number <= 6 + ones else "4")
    assert exclusion_of(person.row(session)) == reason
    assert person.row(session).counted == (not reason)
    overrule(session, person.row(session), "include")
    assert status_of(person.row(session)) == "counted"


@pytest.mark.parametrize(("answer", "reason"), [("2", ""), ("3", "failed 1 of 1 attention checks")])
def test_attention_checks(app, session, answer, reason):
    check = {"instruction": "Please choose 2.", "stimuli": ["wug"], "accept": ["2"]}
    study = open_study(session, layout="page", checks=[check], rules={"failed_checks": 1})
    person = Person(app).start()
    assert "Please choose 2." in person.text
    trials = trials_of(session, study, person.row(session).list_number)
    [checked] = [trial.number for trial in trials if trial.kind == "check"]
    person.finish(lambda number, _: answer if number == checked else "5")
    assert exclusion_of(person.row(session)) == reason


def test_a_changed_rule_is_applied_to_those_who_have_finished(app, session):
    study = open_study(session)
    person = Person(app).start().finish()
    revise_study(session, study, small_definition(rules={"seconds_per_trial": 60}))
    assert exclusion_of(person.row(session)).endswith("seconds a trial")
    assert not person.row(session).counted
    revise_study(session, study, small_definition())
    assert person.row(session).counted


@pytest.mark.parametrize(
    ("checks", "failed", "rule", "status"),
    [
        (1, 1, None, "excluded"),
        (2, 1, None, "counted"),
        (3, 2, None, "excluded"),
        (2, 2, 5, "excluded"),
        (2, 2, 0, "counted"),
    ],
)
def test_failing_most_checks_excludes_by_default_and_always_shows(
    app, session, researcher, checks, failed, rule, status
):
    asked = [
        {"instruction": "Choose.", "stimuli": [f"wug{n}"], "accept": ["2" if n < failed else "5"]}
        for n in range(checks)
    ]
    open_study(session, checks=asked)
    researcher.get("/admin/studies/words/background")
    researcher.press("Save", failed_checks="" if rule is None else rule)
    Person(app).start().finish(lambda *_: "5")
    [row] = researcher.csv("/admin/studies/words/export/participants.csv")
    assert (row["status"], row["failed_checks"]) == (status, str(failed))
    page = researcher.get("/admin/studies/words/participants/1")
    assert f"Attention checks failed {failed} of {checks}" in page.text
