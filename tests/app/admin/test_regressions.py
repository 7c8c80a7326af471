"""The regressions' pages, on uploaded ratings of the paper's items."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sqlalchemy import select

from tests.actors import Person, open_study, run_jobs, upload
from tests.app.analysis.regression.reference import DATA, fit_by_r, paper_items
from tests.needs import on_sqlite
from wordlikeness.admin.views.results import regressions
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
    items["gappy"] = items["code"].mask(items.index < 2, "999")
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
    return page.page.find("h2", string=title).find_next("details").code.text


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


def add(page, formula, title, **typed):
    form = page().follow("Add a regression").press("Next: random effects", formula=formula)
    form.press("Fit", title=title, **typed)


def details(page, title):
    link = page.page.find("h2", string=title).find_next("a", string="Tests, means and plots")
    return page.get(link["href"])


def test_a_whole_formula_is_fitted_as_written_with_the_coding_chosen(page):
    written = "rating ~ attestedness + (1 | onset) + (1 | tail) + (1 | participant)"
    add(page, written, "Steps", **{"order-0": "Unattested\nMarginal\nAttested"})
    add(page, written, "Sums", **{"coding-0": "sum"})
    add(
        page,
        written,
        "Baseline",
        **{"coding-0": "treatment", "order-0": "Marginal\nAttested\nUnattested"},
    )
    assert formula(page(), "Steps") == written
    assert list(estimates(page(), "Steps").values()) == pytest.approx(by_r(), abs=1e-3)
    sums = estimates(page(), "Sums")
    assert list(sums)[1:] == ["attestedness1", "attestedness2"]
    assert sums["(Intercept)"] == pytest.approx(by_r()[0], abs=1e-3)
    assert estimates(page(), "Baseline")["attestednessAttested"] == pytest.approx(
        by_r()[2], abs=1e-3
    )


def test_a_response_with_no_random_terms_is_offered_those_of_the_design(page):
    add(page, "log(rating) ~ factor(code)", "Log")
    assert formula(page(), "Log").startswith("log(rating) ~ factor(code) + (1 | participant)")


def test_tests_means_plots_and_a_comparison(app, page):
    crossed = "(1 | participant) + (1 | item)"
    add(page, f"rating ~ attestedness + {crossed}", "Small")
    add(page, f"rating ~ attestedness * tail + {crossed}", "Large")
    shown = details(page(), "Large")
    assert "Estimated means of attestedness by tail" in shown.text
    links = [a["href"] for a in shown.page.find_all("a", string="CSV")]
    images = [image["src"] for image in shown.page.select(".plot img")]
    shown.press("Compare", against=shown.page.find("option", string="Small")["value"])
    run_jobs(app)
    assert "Likelihood-ratio test: χ²(15)" in shown.get(shown.url).text
    assert [row["df"] for row in shown.csv(links[0])] == ["2", "5", "10"]
    assert all(shown.csv(link) for link in links)
    for image in (images[2], images[-1]):
        assert shown.get(image).status == 200


def test_whether_a_factor_matters_beyond_a_model(page, monkeypatch):
    """One model that knows the classes, and one that is noise."""
    items = paper_items()
    noise = np.random.default_rng(0).normal(size=len(items))
    knowing = items["attestedness"].map(CODES).astype(float) + noise / 100
    frame = pd.DataFrame({"item": items["item"], "a:noise": noise, "a:knowing": knowing})
    predictions = SimpleNamespace(frame=frame, models=list(frame)[1:])
    monkeypatch.setattr(regressions, "predictions_for", lambda study: predictions)
    add(page, "code", "Classes")
    for model in predictions.models:
        details(page(), "Classes").press("Control for this model", model=model)
    text = page().text
    assert "Yes: code still matters with a:noise controlled for" in text
    assert "with a:knowing controlled for, code has no reliable effect" in text


def test_a_missing_code_is_missing_as_in_the_command_until_it_is_called_true(page):
    form = page().follow("Add a regression").press("Next: random effects", predictor="gappy")
    form.press("Fit", title="Gaps", random=["participant", "item"], slope=[])
    assert "In “gappy”, taken as codes for a missing answer: 999." in page().text
    page().press("Fit with 999 as a true value")
    items = paper_items().set_index("item")
    means = pd.read_csv(DATA / "likert.csv").groupby("item")["rating"].mean()[items.index]
    code = items["attestedness"].map(CODES).astype(int).to_numpy()
    without, kept = np.polyfit(code[2:], means[2:], 1), np.polyfit([999, 999, *code[2:]], means, 1)
    assert estimates(page(), "Gaps")["gappy"] == pytest.approx(without[0])
    assert estimates(page(), "Gaps, with no missing codes")["gappy"] == pytest.approx(kept[0])
