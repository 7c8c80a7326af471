"""Coding and releasing typed answers, and questions as predictors."""

import csv
import io
import json

import pytest
from python_calamine import CalamineWorkbook

from tests.actors import Person, open_study, rows_of, run_jobs
from tests.app.results.conftest import download, files_of
from tests.needs import on_sqlite
from wordlikeness.design.study_file import checked_definition

BASE = "/admin/studies/trial"
RELEASE = "Save, and release these answers"
QUESTIONS = [
    {"name": "home", "label": "Where?"},
    {"name": "age", "label": "Age?", "kind": "number"},
    {"name": "speaks", "label": "Which?", "kind": "several", "options": {"en": "E", "tr": "T"}},
]


@pytest.fixture
def take_part(app, session):
    fields = {
        "title": "Verbs",
        "task": "typed",
        "participants": 6,
        "items": [
            {"name": "spling", "attributes": {"irregular": "splung", "row_id": "1"}},
            {"name": "gleed", "attributes": {"irregular": "gled", "row_id": "1"}},
        ],
        "design": {"kind": "every_item", "orders": 1},
        "background": QUESTIONS,
    }
    open_study(session, checked_definition(fields), "trial")

    def take(text, home="Leeds", speaks=("en",)):
        person = Person(app, "trial").consent()
        person.press("Continue", home=home, age="30", speaks=list(speaks)).press("Start")
        person.finish(lambda number, answers: text)

    return take


def field_of(researcher, kind, text, item="spling"):
    rows = researcher.page.tbody.select("tr")
    row = next(r for r in rows if r.th.text == text and (not item or r.td.text == item))
    return row.select_one(f"[name^={kind}]")["name"]


def typed_in(researcher):
    rows = rows_of(files_of(researcher)["data/table-responses_data.csv"])
    return [row["typed"] for row in rows if row["item"] == "spling"]


def test_only_what_was_read_and_released_is_published(researcher, take_part):
    take_part("=SUM(1)")
    take_part("Ann Other")
    everything = "".join(files_of(researcher).values())
    assert not any(text in everything for text in ("SUM", "Ann Other", "Leeds"))

    researcher.get(f"{BASE}/typed")
    names = [field_of(researcher, "withhold", "Ann Other", item) for item in ("spling", "gleed")]
    researcher.press(RELEASE, **dict.fromkeys(names, "y"))
    take_part("=SUM(1)")  # the same words, but after the release
    assert typed_in(researcher) == ["'=SUM(1)", "", ""]
    everything = "".join(files_of(researcher).values())
    assert "Ann Other" not in everything and "Leeds" not in everything
    book = CalamineWorkbook.from_filelike(download(researcher, "xlsx"))
    assert "=SUM(1)" in book.get_sheet_by_name("responses", load_merged_cells=False).to_python()[1]

    researcher.get(f"{BASE}/typed").follow("Question home").press(RELEASE)
    take_part("splung", home="Hull")
    people = rows_of(files_of(researcher)["data/table-participants_data.csv"])
    assert [row["home"] for row in people] == ["Leeds", "Leeds", "Leeds", ""]


@on_sqlite
def test_an_answer_that_comes_while_the_page_is_read_is_not_released(researcher, take_part):
    take_part("splinged")
    researcher.get(f"{BASE}/typed")
    take_part("a secret")
    researcher.press(RELEASE, **{field_of(researcher, "category", "splinged"): "regular"})
    assert "Nothing was released" in researcher.text
    assert researcher.page.select_one("tbody [value=regular]")
    assert typed_in(researcher) == ["", ""]


@on_sqlite
def test_categories_give_shares_and_a_regression(researcher, take_part, command, app):
    for text in ("Splung", "splung", "splinged", "splang"):
        take_part(text)
    forms = rows_of(command("study", "scores", "trial").stdout)
    assert [row["share"] for row in forms] == ["0.25"] * 8
    researcher.get(f"{BASE}/typed")
    researcher.press(
        "Save the categories", **{field_of(researcher, "category", "splinged"): "weak"}
    )
    spling = researcher.csv(f"{BASE}/scores.csv")[0]
    shares = [spling[name] for name in ("score", "share_irregular", "share_weak", "share_uncoded")]
    assert shares == ["0.5", "0.5", "0.25", "0.25"]
    researcher.get(f"{BASE}/regressions")
    run_jobs(app, lambda job: "fit_job" in job.function)
    assert 'category == "irregular"' in researcher.get(f"{BASE}/regressions").text


@on_sqlite
def test_every_kind_of_question_is_a_predictor(researcher, take_part):
    take_part("splung", "Leeds", ["en", "tr"])
    take_part("splinged", "Izmir", ["tr"])
    researcher.get(f"{BASE}/typed").press("Save the categories").follow("Question home")
    researcher.press("Save the categories", **{field_of(researcher, "category", "Leeds", ""): "UK"})
    names = ("age", "speaks", "speaks_en", "speaks_tr", "home_category")
    assert [
        [row[n] for n in names] for row in researcher.csv(f"{BASE}/export/participants.csv")
    ] == [
        ["30", "en|tr", "1", "1", "UK"],
        ["30", "tr", "0", "1", "uncoded"],
    ]
    page = researcher.get(f"{BASE}/regressions/new").page
    assert set(names) <= {tick["value"] for tick in page.select("[name=predictor]")}


@on_sqlite
def test_an_attribute_cannot_break_psych_ds(researcher, take_part):
    take_part("splung")
    files, columns = files_of(researcher), set()
    for name in (name for name in files if name.startswith("data/")):
        columns.update(next(csv.reader(io.StringIO(files[name]))))
    described = json.loads(files["dataset_description.json"])["variableMeasured"]
    assert columns == {variable["name"] for variable in described}
    assert "row_id_original" in columns and "row_id" not in columns
