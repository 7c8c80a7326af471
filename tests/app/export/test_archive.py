"""The data set for publication."""

import csv
import io
import json
import re
import subprocess
import zipfile

import pytest
from python_calamine import CalamineWorkbook
from sqlalchemy import select

from tests.actors import PROFICIENCY, Person, open_study, rows_of, run_jobs, upload
from tests.app.admin.test_results import toy_study, varied
from tests.needs import needs_r, on_sqlite
from wordlikeness.analysis.regression import r_script, random_effects
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Participant, now
from wordlikeness.design.study_file import read_study_file
from wordlikeness.participants.lifecycle import overrule

STUDY = "/admin/studies/words"
ODD = ["nan", "null", "NA", "TRUE", "-ossip", "pʰa", "ıslık", "<b>", "=1+1", "mars1", "e\u0301"]


def files_of(researcher):
    archive = zipfile.ZipFile(io.BytesIO(researcher.get(f"{STUDY}/export/data.zip").response.data))
    return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("task", ["likert", "pairs"])
def test_odd_names_come_through_unchanged(app, researcher, task):
    researcher.get("/admin/new").press("Read the items", items=upload("\n".join(["item", *ODD])))
    researcher.press("Make the study", title="Words", task=task)
    researcher.get(f"{STUDY}/design").press("Save", layout="page", participants=5)
    researcher.get(f"{STUDY}/progress").press("Open the study")
    for _ in range(5):
        person = Person(app).start()
        assert {word.text for word in person.page.select(".stimulus")} == set(ODD)
        person.finish()
    assert {th.text for th in researcher.get(f"{STUDY}/scores").page.tbody.select("th")} == set(ODD)
    files = files_of(researcher)
    for table in ("items", "scores"):
        assert [row["item"] for row in rows_of(files[f"data/table-{table}_data.csv"])] == ODD
    responses = rows_of(files["data/table-responses_data.csv"])
    assert {row.get("item") or row["left"] for row in responses} == set(ODD)
    book = CalamineWorkbook.from_filelike(
        io.BytesIO(researcher.get(f"{STUDY}/export/data.xlsx").response.data)
    )
    assert book.get_sheet_by_name("items", load_merged_cells=False).to_python()[1:] == [
        [name] for name in ODD
    ]


@pytest.fixture
def recruited(app, session, researcher):
    """Two counted, one excluded, one withdrawn and one at work, by way of two recruiters."""
    sona = "https://sona.invalid/webstudy_credit.aspx?credit_token=T0KEN77&survey_code=XXXX"
    open_study(
        session,
        participants=4,
        background=[PROFICIENCY, {"name": "dialect", "label": "Which dialect?"}],
        texts={"debriefing": "Should the link fail, your code is C0DE42."},
        recruiters=[
            {"name": "Prolific", "parameter": "pid", "exits": {"completed": "C0DE42"}},
            {"name": "SONA", "parameter": "code", "exits": {"completed": sona}},
        ],
    )
    lexicon = researcher.add_toy_lexicon()  # which lacks the items' segments, so nothing trains
    researcher.get(f"{STUDY}/lexicon").press("Save", lexicon=lexicon)
    people = []
    for query, skill in [
        ("pid=5f3a9", "native"),
        ("code=7654321", "native"),
        ("pid=6b1c8", "low"),
        ("", "native"),
        ("", "native"),
    ]:
        person = Person(app, query=f"?{query}").consent()
        people.append(
            person.press("Continue", proficiency=skill, dialect="=Leeds()").press("Start")
        )
        if len(people) < 5:
            person.finish()
    people[3].follow("Withdraw from the study").press("Withdraw from the study")


def test_the_zip_has_no_secret_and_no_identifier(researcher, session, recruited):
    everything = "\n".join(f"{name}\n{text}" for name, text in files_of(researcher).items())
    session.rollback()
    secrets = ["C0DE42", "T0KEN77", "sona.invalid", "Leeds", "P004", str(now().date()), "127.0.0.1"]
    for person in session.scalars(select(Participant)):
        secrets += filter(None, [person.link, person.resume_link, person.code, person.recruiter_id])
    assert len(secrets) == 7 + 5 * 3 + 3
    assert [secret for secret in secrets if secret in everything] == []
    assert not re.search(r"\d\d:\d\d", everything)
    assert "P003,excluded,proficiency" in everything
    assert "Of 5 participants who consented, 3 stayed out" in everything
    assert "excluded for a background answer: 1" in everything
    assert "8 responses from 2 participants" in everything
    assert researcher.csv(f"{STUDY}/export/free-text.csv")[0]["answer"] == "'=Leeds()"


def study_without_models(session, researcher, **changes):
    study = open_study(session, layout="page", **changes)
    lexicon = researcher.add_toy_lexicon()
    researcher.get(f"{STUDY}/lexicon").press("Save", lexicon=lexicon)
    return study


def workbook_text(researcher):
    content = researcher.get(f"{STUDY}/export/data.xlsx").response.data
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    return str([sheet.to_python() for sheet in sheets])


def test_those_who_were_turned_away_or_quit_are_only_counted(app, session, researcher):
    question = PROFICIENCY | {"otherwise": "screen_out"}
    study_without_models(session, researcher, participants=6, background=[question])
    Person(app).start().finish()
    Person(app).consent().press("Continue", proficiency="low")
    quitter, excluded_quitter = Person(app).start(), Person(app).start()
    assert quitter.send(1, "3") < 300 and excluded_quitter.send(1, "3") < 300
    overrule(session, excluded_quitter.row(session), "exclude")
    files = files_of(researcher)
    for published in ("".join(files.values()), workbook_text(researcher)):
        assert set(re.findall(r"P00\d", published)) == {"P001"}
    assert (
        "screened out: 1; had not finished: 1; excluded by a researcher: 1" in files["methods.md"]
    )


@on_sqlite
def test_no_text_publishes_a_code_that_no_exit_lists(app, session, researcher):
    texts = {
        "debriefing": "Thanks! Type in purple otter.",
        "screened_out": "Wpisz banan.",
        "consent": "We study words. Your code is:\n\n**walrus**",
        "instructions": "Go by ear. Then visit [us](https://lab.invalid/done/marmot).",
        "question": "How good (C1A2B3C4)?",
    }
    study_without_models(
        session,
        researcher,
        title="Words 7XK29QPL",
        description="credit_token=9f2b7c1d0e",
        texts=texts,
        scale={"labels": {1: "bad 8675309"}},
        background=[PROFICIENCY | {"label": "Fluent? Note down CXKQWZRT."}],
    )
    Person(app).start().finish()
    files = files_of(researcher)
    published = "".join(files.values()) + workbook_text(researcher)
    codes = "otter banan walrus marmot C1A2B3C4 7XK29QPL 9f2b7c1d0e 8675309 CXKQWZRT"
    assert [code for code in codes.split() if code in published] == []
    again = read_study_file(files["study.toml"].encode(), "study.toml")
    assert again.texts.consent == "We study words. [removed]"


@on_sqlite
def test_the_methods_claim_every_pair_only_once_every_list_is_in(app, session, researcher):
    study_without_models(session, researcher, task="pairs")
    assert "participants chose" not in files_of(researcher)["methods.md"]
    Person(app).start().finish()
    methods = files_of(researcher)["methods.md"]
    assert "every pair" not in methods and "only 1 of them" in methods
    assert "6 possible pairs of 4 items, 3 were judged, each 1 time." in methods
    Person(app).start().finish()
    methods = files_of(researcher)["methods.md"]
    assert "every pair" in methods and "6 were judged" in methods


@on_sqlite
def test_the_methods_describe_no_regression_that_cannot_be_fitted(app, session, researcher):
    study_without_models(session, researcher)
    Person(app).start().finish()
    files = files_of(researcher)
    assert "only one participant" in files["analysis.R"]
    assert "regressions" not in files["methods.md"]
    Person(app).start().finish(lambda number, answers: answers[-number])
    assert "regressions by the linear method" in files_of(researcher)["methods.md"]


@on_sqlite
def test_the_methods_own_up_to_a_researchers_decisions(app, session, researcher):
    study = study_without_models(
        session, researcher, background=[PROFICIENCY], design={"kind": "every_item", "orders": 1}
    )
    dropped = Person(app).start().finish()
    overrule(session, dropped.row(session), "exclude", "my cousin")
    learner = Person(app).start("low").finish()
    Person(app).start().finish()
    overrule(session, learner.row(session), "include")
    with writing(session):
        study.include_surplus = True
    methods = files_of(researcher)["methods.md"]
    assert "1 stayed out of the analysis (excluded by a researcher: 1)" in methods
    assert "included 1 participant whom the rules would have left out" in methods
    assert "includes 1 surplus participant" in methods and "from 2 participants" in methods


@on_sqlite
def test_the_zip_follows_the_rules_of_psych_ds(researcher, recruited):
    files = files_of(researcher)
    description = json.loads(files["dataset_description.json"])
    assert description["@type"] == "Dataset" and "schema.org" in description["@context"]
    assert description["name"] and description["description"]
    columns = set()
    for name in (name for name in files if name.startswith("data/")):
        assert re.fullmatch(r"data/([a-z]+-[a-zA-Z0-9]+_)+data\.csv", name)
        header, *rows = csv.reader(io.StringIO(files[name]))
        assert len(set(header)) == len(header) and {len(row) for row in rows} == {len(header)}
        columns.update(header)
    assert (
        columns == {variable["name"] for variable in description["variableMeasured"]} > {"rating"}
    )


@needs_r
@on_sqlite
@pytest.mark.parametrize("task", ["likert", "pairs"])
def test_the_r_script_gives_the_dashboards_estimates(
    app, session, researcher, command, tmp_path, task
):
    toy_study(session, researcher, task, participants=12)
    for person in range(12):
        Person(app).start().finish(varied(person))
    run_jobs(app)
    researcher.get(f"{STUDY}/regressions/new").press("Next: random effects", predictor="bigram:syl")
    researcher.press("Fit")
    run_jobs(app)
    links = researcher.get(f"{STUDY}/regressions").page.find_all("a", string="CSV")
    ours = [row for link in links for row in researcher.csv(link["href"])]

    assert command("study", "export", "words", tmp_path / "data.zip").exit_code == 0
    zipfile.ZipFile(tmp_path / "data.zip").extractall(tmp_path)
    script = """source("analysis.R")
    row <- function(x) data.frame(term = rownames(x), estimate = x[, 1], se = x[, 2])
    rows <- lapply(fits, function(fit) row(fit$coefficients))
    write.csv(do.call(rbind, rows), "r.csv")"""
    ran = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    theirs = rows_of((tmp_path / "r.csv").read_text())
    assert len(links) >= 3 and [row["term"] for row in theirs] == [row["term"] for row in ours]
    for mine, r in zip(ours, theirs, strict=True):
        assert float(mine["estimate"]) == pytest.approx(
            float(r["estimate"]), abs=0.02 * float(r["se"])
        )
        assert float(mine["se"]) == pytest.approx(float(r["se"]), rel=0.02)


@on_sqlite
def test_the_methods_give_the_stored_formulas_and_the_comparison(
    app, session, researcher, monkeypatch
):
    toy_study(session, researcher, "likert", participants=12, rules={"same_answer_share": 0.9})
    for person in range(4):
        Person(app).start().finish(varied(person))
    Person(app).start().finish(lambda _, answers: answers[0])
    researcher.get(f"{STUDY}/predictions")
    run_jobs(app)
    monkeypatch.delattr(r_script, "Fitter")  # the stored fits must do
    files = files_of(researcher)
    methods, formulas = files["methods.md"], re.findall(r'formula = (".*")', files["analysis.R"])
    assert formulas and re.findall(r"(?m)^    (.*)", methods) == list(map(json.loads, formulas))
    assert "(excluded for giving the same answer too often: 1)" in methods
    assert "Classical bigram model (`bigram:" in methods and "trained on the lexicon" in methods
    assert "other values of “onset”" in methods and "jackknife of Fisher's z" in methods


@on_sqlite
def test_a_regression_found_too_large_is_not_built_again(app, session, researcher, monkeypatch):
    toy_study(session, researcher, "likert", participants=12)
    for person in range(4):
        Person(app).start().finish(varied(person))
    monkeypatch.setattr(random_effects, "MAX_DENSE", 0)
    researcher.get(f"{STUDY}/predictions")
    run_jobs(app)
    monkeypatch.delattr(r_script, "Fitter")
    assert "random effects are too many to fit" in files_of(researcher)["analysis.R"]
