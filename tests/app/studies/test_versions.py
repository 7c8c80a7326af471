"""A wording that people have answered is kept, with who answered it."""

import io
import zipfile

import pytest
from sqlalchemy.orm import Session

from tests.actors import Person, open_study, rows_of, run_jobs
from tests.app.admin.test_editing import STUDY, tab
from tests.app.db.test_stored_participants import upgraded
from tests.needs import needs_shared, on_sqlite
from wordlikeness.db.stored_studies import definition_of, study_named
from wordlikeness.results.rows import response_rows
from wordlikeness.studies.editing import change_study

OLD, NEW = "How good a word would this be?", "How bad a word would this be?"
NATIVE = {
    "name": "native",
    "label": "Is English your first language?",
    "options": {"yes": "Yes", "no": "No"},
    "accept": ["yes"],
}
NEGATED = {"question-0": "Is English foreign to you?", "accept-0": "no"}
UNTRANSCRIBED = [{"name": name} for name in ("blick", "bnick", "lbick", "plom")]


def reword(researcher, **texts):
    return tab(researcher, "texts").press("Save", **{f"text-{n}": t for n, t in texts.items()})


def versions(researcher):
    found = {}
    for row in researcher.csv(f"{STUDY}/export/all-responses.csv"):
        found.setdefault(row["participant"], []).append(int(row["version"]))
    return found


def published(researcher):
    assert researcher.get(f"{STUDY}/export/data.zip").status == 200, researcher.text
    with zipfile.ZipFile(io.BytesIO(researcher.response.data)) as zipped:
        return {name: zipped.read(name).decode() for name in zipped.namelist()}


def test_an_answer_has_the_version_of_the_page_that_it_was_given_on(app, researcher, session):
    open_study(session)
    person = Person(app).start().press("1")
    assert "Changing it begins version 2" in tab(researcher, "texts").text
    assert "This is now version 2." in reword(researcher, question=NEW).text
    assert OLD in person.text and NEW in person.press("2").text
    person.press("3")
    assert person.send(4, 4, version=1) == 204  # it had waited, offline
    assert versions(researcher) == {"P001": [1, 1, 2, 1]}


def test_finish_on_a_later_page_keeps_the_version_of_unchanged_answers(app, researcher, session):
    open_study(session, layout="page")
    person = Person(app).start()
    person.send(1, 5), person.send(2, 5)
    reword(researcher, question=NEW)
    person.get(person.link).press("Finish", **{"trial-2": 1, "trial-3": 1, "trial-4": 1})
    assert versions(researcher) == {"P001": [1, 2, 2, 2]}


@on_sqlite
def test_an_edit_that_nobody_saw_or_could_see_adds_no_column(app, researcher, session, command):
    open_study(session)
    assert "version" not in reword(researcher, question=NEW).text.partition("Saved.")[2][:30]
    Person(app).start().finish()
    tab(researcher, "design").press("Save", participants=9)
    tab(researcher, "background").press("Save", same_answer_percent=90)
    header = command("study", "responses", "words").output.splitlines()[0]
    assert header == "participant,list,position,item,rating,milliseconds,group,block"
    assert "has had one version" in tab(researcher, "versions").text


@on_sqlite
@pytest.mark.parametrize("otherwise", ["exclude", "screen_out"])
def test_a_negated_question_does_not_turn_old_answers_round(app, researcher, session, otherwise):
    open_study(session, background=[NATIVE | {"otherwise": otherwise}], participants=4)
    Person(app).consent().press("Continue", native="yes").press("Start").finish()
    on_old_page = Person(app).consent()
    tab(researcher, "background").press("Save", **NEGATED)
    on_old_page.press("Continue", native="yes").press("Start").finish()
    Person(app).consent().press("Continue", native="no").press("Start").finish()
    people = researcher.csv(f"{STUDY}/export/participants.csv")
    assert [(p["native"], p["background_version"], p["status"]) for p in people] == [
        ("yes", "1", "counted"),
        ("yes", "1", "counted"),
        ("no", "2", "counted"),
    ]


@on_sqlite
def test_the_data_set_gives_each_wording_with_who_saw_it(app, researcher, session):
    texts = {"instructions": "Your code is 7F3K9Q2Z. Listen."}
    open_study(session, items=UNTRANSCRIBED, background=[NATIVE], participants=4, texts=texts)

    def take_part(native):
        return Person(app).consent().press("Continue", native=native).press("Start").finish()

    take_part("yes"), take_part("yes")
    take_part("yes").follow("Withdraw from the study").press("Withdraw from the study")
    reword(researcher, question=NEW, instructions="Read.")
    tab(researcher, "background").press("Save", **NEGATED)
    tab(researcher, "items").press("Correct it", item="plom").press("Save", text="plomm")
    assert "plomm" in str(Person(app).consent().press("Continue", native="no").press("Start").page)
    take_part("no")

    files = published(researcher)
    wordings = rows_of(files["data/table-wordings_data.csv"])
    assert [tuple(row.values()) for row in wordings] == [
        ("instructions", "[removed] Listen.", "1", "P001 P002"),
        ("instructions", "Read.", "2 3 4", "P005"),
        ("question", OLD, "1", "P001 P002"),
        ("question", NEW, "2 3 4", "P005"),
        ("background native", f"{NATIVE['label']} (yes = Yes; no = No)", "1 2", "P001 P002"),
        ("background native", f"{NEGATED['question-0']} (yes = Yes; no = No)", "3 4", "P005"),
        ("item plom", "plom", "1 2 3", "P001 P002"),
        ("item plom", "plomm", "4", "P005"),
    ]
    assert f"“{OLD}” for 2 participants and “{NEW}” for 1 participant" in files["methods.md"]
    rules = (
        "not yes (version 1), or if their answer to the question “native” was not no (version 4)"
    )
    assert rules in files["methods.md"]
    codebook = {(r["table"], r["column"]): r["description"] for r in rows_of(files["codebook.csv"])}
    assert f"“{OLD}” (version 1: P001, P002)" in codebook["responses", "rating"]
    assert NATIVE["label"] in codebook["participants", "native"]
    assert "foreign to you" in codebook["participants", "native"]
    assert not any("7F3K9Q2Z" in text for text in files.values())
    assert researcher.get(f"{STUDY}/export/data.xlsx").status == 200
    assert OLD in researcher.get(f"{STUDY}/versions/1.toml").response.text


@needs_shared
def test_answers_stored_by_the_first_release_are_version_1(settings, tmp_path):
    engine = upgraded(settings, tmp_path, "")
    with Session(engine) as session:
        study = study_named(session, "ratings")
        before = response_rows(session, study)
        assert "version" not in before.columns
        change_study(
            session, study, texts=definition_of(study).texts.model_dump() | {"question": NEW}
        )
        after = response_rows(session, study)
        assert after.columns == [*before.columns[:-2], "version", "group", "block"]
        assert after.rows == [(*row[:-2], 1, *row[-2:]) for row in before.rows] != []
    engine.dispose()


@on_sqlite
def test_results_say_that_they_pool_two_questions_and_offer_each(app, researcher, session, command):
    open_study(session, items=UNTRANSCRIBED, participants=6)
    for ratings, texts in [("12", {"done_heading": "Bye"}), ("3", {"question": NEW}), ("56", {})]:
        for rating in ratings:
            person = Person(app).start()
            for _ in UNTRANSCRIBED:
                person.press(rating)
        reword(researcher, **texts)
    pooled = (
        "(question). These results pool 12 answers to version 1 or 2 and 8 answers to version 3."
    )

    def scores():
        return {float(row["score"]) for row in researcher.csv(f"{STUDY}/scores.csv")}

    for page in ("scores", "conditions", "regressions", "figures", "comparison"):
        assert pooled in researcher.get(f"{STUDY}/{page}").text
    assert scores() == {3.4}
    shown = researcher.get(f"{STUDY}/scores").follow("Version 3")
    assert "have only 8 answers to version 3." in shown.text and scores() == {5.5}
    researcher.get(f"{STUDY}/regressions?version=1")
    run_jobs(app)
    assert "where version is 1 or 2. 12 responses" in researcher.get(f"{STUDY}/regressions").text
    assert scores() == {2}
    assert pooled in researcher.get(f"{STUDY}/scores").follow("All versions").text
    assert pooled in command("study", "scores", "words").output
    assert "blick,2,5.5," in command("study", "scores", "words", "--version", "3").output
    assert (
        "No answer is to version 7" in command("study", "scores", "words", "--version", "7").output
    )
