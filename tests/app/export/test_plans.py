import re

import pytest

from tests.actors import Person, Researcher, open_study, run_jobs
from tests.app.export.test_archive import files_of
from tests.needs import ROOT, on_sqlite
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import now
from wordlikeness.design.study_file import read_study_file
from wordlikeness.export.departures import compare_with_plan
from wordlikeness.participants.lifecycle import overrule
from wordlikeness.studies.editing import change_study
from wordlikeness.studies.pilots import set_pilot_aside

STUDY = "/admin/studies/words"
ITEMS = [{"name": f"w{n}", "attributes": {"kind": "ab"[n % 2]}} for n in range(8)]


@pytest.fixture
def study(session, researcher):
    texts = {"debriefing": "Type in purple otter."}
    design = {"kind": "every_item", "orders": 1}
    rules = {"same_answer_share": 0.9}
    return open_study(session, items=ITEMS, participants=3, rules=rules, texts=texts, design=design)


def make_plan(researcher, **fields):
    fields = {"analyses-0-fixed": "kind"} | fields
    return researcher.get(f"{STUDY}/plan").press("Make the plan", **fields)


def standing_of(session, study):
    session.rollback()
    return compare_with_plan(session, study)


def test_a_plan_has_what_a_registry_asks_and_a_study_can_follow_it(app, session, researcher, study):
    researcher.get(f"{STUDY}/rehearsal").press("Rehearse", fixed="kind", effect=1, sizes=3, runs=10)
    run_jobs(app)
    change_study(session, study, participants=4)  # the rehearsal still holds
    plan = make_plan(researcher, hypotheses="b is better.").follow("Download plan 1").response.text
    for text in [
        f"Made on {now():%Y-%m-%d}",
        "before the first answer",
        "b is better.",
        "4 counted participants",
        "from simulated studies, is 3: ",
        "the same answer on more than 90% of trials",
        "rating ~ kind + (1 | participant) + (1 | item) + (0 + I((kind ==",
    ]:
        assert text in plan
    assert len(read_study_file(re.search(r"(?s)```toml\n(.*)```", plan)[1].encode(), "").items) == 8
    assert "otter" not in plan

    for _ in range(4):
        Person(app).start().finish()
    for page in ("scores", "conditions", "regressions"):
        notice = researcher.get(f"{STUDY}/{page}").page.select_one("#plan").text
        assert "before the first answer" in notice and "follow it" in notice
    assert "Plan 1: kind" in researcher.text
    files = files_of(researcher)
    assert files["plan.md"] == plan and "regressions follow it." in files["methods.md"]
    assert Researcher(app, "other").get(f"{STUDY}/plan/1.md").status == 404


@on_sqlite
def test_every_departure_is_named_and_a_late_plan_hides_none(app, session, researcher, study):
    plan = make_plan(researcher).follow("Download plan 1").response.text
    renamed = [{"name": "new", "attributes": {"kind": "a"}}, *ITEMS[1:]]
    change_study(session, study, items=renamed, layout="page", texts={"question": "Nice?"})
    people = [Person(app).start().finish() for _ in range(2)]
    people.append(Person(app).start().finish(lambda number, answers: answers[0]))
    change_study(session, study, rules={"same_answer_share": 0.8})
    overrule(session, people[0].row(session), "exclude", "my cousin")
    overrule(session, people[2].row(session), "include")
    researcher.get(f"{STUDY}/regressions").press("Remove")
    make_plan(researcher, **{"analyses-0-fixed": "position"})
    standing = standing_of(session, study)
    assert "before the first answer. It was followed by 1 plan" in standing.timing
    assert standing.departures == [
        "Items added: “new”.",
        "Items removed: “w0”.",
        "Texts reworded: “question”.",
        "Settings of the task changed: “layout”.",
        "The exclusion rules changed. Planned: People are left out if they gave the same answer on "
        "more than 90% of trials. Applied: People are left out if they gave the same answer on "
        "more than 80% of trials.",
        "The analysis has 2 participants, not 3.",
        "Excluded by a researcher, outside the rules: 1 participant.",
        "Included although a rule excludes them: 1 participant.",
        "Planned regressions that were removed: “Plan 1: kind”.",
        "Regressions that were not planned, and so are exploratory: “Plan 2: position”.",
    ]
    files = files_of(researcher)
    assert " ".join(standing.departures) in files["methods.md"] and files["plan.md"] == plan
    shown = researcher.get(f"{STUDY}/scores").page.select("#plan li")
    assert [line.text for line in shown] == standing.departures


@on_sqlite
def test_a_plan_after_answers_says_so_until_they_are_set_aside(app, session, researcher, study):
    Person(app).start().finish()
    assert "after 1 participant had begun" in make_plan(researcher).text
    set_pilot_aside(session, study)
    assert "after a pilot that was set aside" in standing_of(session, study).timing


@on_sqlite
def test_surplus_participants_are_a_departure(app, session, researcher, study):
    make_plan(researcher, **{"analyses-0-fixed": "position"})
    make_plan(researcher)  # in time, so it replaces the first
    people = [Person(app).start().idle(session, 60) for _ in range(4)]
    for person in people:
        person.finish()
    assert standing_of(session, study).departures == []
    with writing(session):
        study.include_surplus = True
    assert "places were filled: 1 participant" in standing_of(session, study).departures[-1]


@on_sqlite
@pytest.mark.parametrize(("fixed", "message"), [("", "at least one"), ("colour", "no column")])
def test_a_plan_that_cannot_be_analysed_is_refused(fixed, message, session, researcher, study):
    assert message in make_plan(researcher, **{"analyses-0-fixed": fixed}).text
    assert researcher.status == 400 and standing_of(session, study) is None


@on_sqlite
@pytest.mark.parametrize(
    ("name", "fields", "formula"),
    [
        ("magnitude", {"fixed": "violates"}, "log(rating/100) ~ violates"),
        ("syllable-count", {"fixed": "sonority"}, "correct ~ sonority"),
        ("wug", {"fixed": "position", "block": "choice"}, " ~ position"),
        ("artificial-grammar", {"fixed": "voicing * group"}, " ~ voicing * group"),
    ],
)
def test_a_planned_regression_is_fitted_in_its_block(
    name, fields, formula, app, researcher, command, tmp_path
):
    source = (ROOT / f"tests/data/studies/{name}.toml").read_text()
    (tmp_path / "own").write_text(re.sub(r"participants = \d+", "participants = 60", source))
    command("study", "create", "words", "--from", tmp_path / "own")
    make_plan(researcher, **{f"analyses-0-{field}": value for field, value in fields.items()})
    assert formula in researcher.follow("Download plan 1").response.text
    command("study", "simulate", "words")
    page = f"{STUDY}/regressions?block={fields.get('block', '')}"
    assert "follow it" in researcher.get(page).text
    run_jobs(app, lambda job: "fit_job" in job.function)
    assert formula in researcher.get(page).text


@on_sqlite
@pytest.mark.parametrize(
    ("source", "fields", "text"),
    [
        ("daland2011-pairs", {"fixed": "attestedness"}, "left_minus_right(attestedness"),
        ("daland2011-likert", {"fixed": "sonority", "method": "ordinal"}, "the ordinal method"),
        (
            ROOT / "tests/data/studies/wug.toml",
            {"fixed": "position", "block": "production"},
            "coded",
        ),
    ],
)
def test_every_method_can_be_planned(source, fields, text, researcher, command):
    command("study", "create", "words", "--from", source)
    make_plan(researcher, **{f"analyses-0-{field}": value for field, value in fields.items()})
    assert text in researcher.follow("Download plan 1").response.text


@on_sqlite
def test_a_study_that_nobody_has_begun_has_not_missed_its_size(session, researcher, study):
    make_plan(researcher)
    standing = standing_of(session, study)
    assert not standing.departures and "Nobody has taken part" in standing.sentences[1]
