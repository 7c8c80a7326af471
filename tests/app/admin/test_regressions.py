"""The regressions' pages, on uploaded ratings of the paper's items."""

import pytest
from sqlalchemy import select

from tests.actors import Person, open_study, run_jobs, upload
from tests.app.analysis.regression.reference import DATA, fit_by_r, paper_items
from tests.needs import on_sqlite
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Regression, Study
from wordlikeness.design.definition import Item

pytestmark = on_sqlite

PAGE = "/admin/studies/paper/regressions"
CODES = {"unattested": "1", "marginal": "2", "attested": "3"}


@pytest.fixture
def page(app, researcher):
    """Gives the page once its fits are done."""
    items = paper_items()[["item", "onset", "tail", "attestedness", "sonority"]]
    items["code"] = items["attestedness"].map(CODES)
    items["attestedness"] = items["attestedness"].str.title()
    files = {"responses": upload((DATA / "likert.csv").read_text())}
    files["items"] = upload(items.to_csv(index=False))
    researcher.get("/admin/import").press("Read the responses", **files)
    researcher.press("Check").press("Save and see the scores", title="Paper")

    def finished():
        researcher.get(PAGE)
        run_jobs(app)
        return researcher.get(PAGE)

    return finished


def formula(page, title):
    return page.page.find("h2", string=title).find_next("code").text


def estimates(page, title):
    link = page.page.find("h2", string=title).find_next("a", string="CSV")["href"]
    return {row["term"]: float(row["estimate"]) for row in page.csv(link)}


def by_r():
    return [term["estimate"] for term in fit_by_r("likert_attestedness")["fixed"].values()]


def test_the_papers_exact_models_come_only_when_asked_for(page):
    assert "(0 + I(sonority" in formula(page(), "Sonority in unattested onsets")
    assert ", as published" not in page().text
    page().press("Add the models as published")
    shown, title = page(), "Attestedness, as published"
    assert formula(shown, title).endswith("(1 | onset) + (1 | tail) + (1 | participant)")
    assert "Add the models" not in shown.text and "also calls for" in shown.text
    assert list(estimates(shown, title).values()) == pytest.approx(by_r(), abs=1e-3)


def test_numbers_can_be_made_a_factor(page):
    for title, typed in {
        "Line": {},
        "Levels": {"factor": "code"},
        "Steps": {"order-0": "1\n2\n3"},
    }.items():
        form = page().follow("Add a regression").press("Next: random effects", predictor="code")
        form.press("Fit", title=title, **typed)
    assert list(estimates(page(), "Line"))[1:] == ["code"]
    assert list(estimates(page(), "Levels"))[1:] == ["code2", "code3"]
    steps, classes = estimates(page(), "Steps"), estimates(page(), "Attestedness")
    assert list(steps)[1:] == ["code2-1", "code3-2"]
    assert list(steps.values()) == pytest.approx(list(classes.values()))


def test_codes_with_a_saved_order_are_a_factor_even_if_added_before_any_answer(
    app, session, researcher
):
    items = [Item(name=f"w{n}", attributes={"code": str(n % 3 + 1)}) for n in range(12)]
    levels = {"code": ["2", "1", "3"]}
    open_study(session, task="likert", items=items, levels=levels, layout="page", participants=4)
    url = "/admin/studies/words/regressions"
    researcher.get(f"{url}/new").press("Next: random effects", predictor="code").press("Fit")
    for person in range(4):
        Person(app).start().finish(lambda n, answers, p=person: answers[(n * n // 3 + p) % 6])
    researcher.get(url)
    run_jobs(app)
    assert "| participant) + (0 + " in formula(researcher.get(url), "code")
    assert list(estimates(researcher, "code"))[1:] == ["code1-2", "code3-1"]


def test_a_refused_form_keeps_what_was_typed(page):
    form = page().follow("Add a regression").press("Next: random effects", formula="sin(code)")
    assert form.status == 400 and form.page.select_one("[name=formula]")["value"] == "sin(code)"
    form.press("Next: random effects", formula="code")
    form.press("Fit", title="Mine", slope=[], **{"order-0": "1\n2"})
    assert form.status == 400 and "leaves out the level “3”" in form.text
    assert not form.page.select("[name=slope][checked]")
    form.press("Fit", **{"order-0": "1\n2\n3"})
    assert "(0 +" not in formula(page(), "Mine")


def test_a_regression_saved_by_the_first_release_keeps_its_model(page, session):
    saved = {"method": "linear", "fixed": "sonority", "random": ["participant", "item"]}
    saved |= {"slopes": [{"group": "participant", "term": "sonority"}], "title": "Old"}
    with writing(session):
        study_id = session.scalar(select(Study.id))
        session.add(
            Regression(study_id=study_id, specification=saved | {"levels": {}, "subset": {}})
        )
    assert formula(page(), "Old") == (
        "rating ~ sonority + (1 | participant) + (1 | item) + (0 + sonority | participant)"
    )
