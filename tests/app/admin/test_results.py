"""Every page and download of results, with little or odd data."""

import re

import pytest

from tests.actors import Person, open_study, run_jobs
from tests.needs import on_sqlite
from tests.samples import ITEMS
from wordlikeness.modelling.predictions import add_outside_predictions
from wordlikeness.models.registry import family_names
from wordlikeness.readers.items import items_table, read_items
from wordlikeness.readers.table import read_table

pytestmark = on_sqlite

STUDY = "/admin/studies/words"
PAGES = ["scores", "scores?by=onset", "regressions", "figures", "comparison", "together", "export"]
PAGES += ["comparison?tails=removed&statistic=rho", "comparison/model?model=bigram:syl"]


def toy_study(session, researcher, task, spell=str, **changes):
    items = []
    for n, item in enumerate(read_items(items_table(ITEMS.encode(), ""))):
        attributes = item.attributes | {"sonority": str(n // 3 % 4)}
        spelled = {spell(name): spell(value) for name, value in attributes.items()}
        items.append(item.model_copy(update={"attributes": spelled}))
    levels = {spell("attestedness"): [*map(spell, ["unattested", "marginal", "attested"])]}
    study = open_study(session, task=task, items=items, levels=levels, layout="page", **changes)
    lexicon = researcher.add_toy_lexicon()
    researcher.get(f"{STUDY}/lexicon").press("Save", lexicon=lexicon, size=5)
    return study


def varied(person):
    return lambda number, answers: answers[(number * number // 3 + person) % len(answers)]


@pytest.mark.parametrize("task", ["likert", "pairs"])
@pytest.mark.parametrize(("people", "alike"), [(0, False), (1, False), (4, False), (4, True)])
def test_results_make_sense_with_any_data(app, session, researcher, task, people, alike):
    toy_study(session, researcher, task, participants=12)
    for person in range(people):
        Person(app).start().finish((lambda _, answers: answers[0]) if alike else varied(person))
    researcher.get(f"{STUDY}/regressions")
    run_jobs(app)
    for path in PAGES:
        page = researcher.get(f"{STUDY}/{path}")
        assert page.status == 200, path
        assert not re.search(r"\b(nan|None|inf|undefined)\b", page.text), (path, page.text)
        if not people and path != "export":
            assert "no results until someone has finished" in page.text, path
        parts = [image["src"] for image in page.page.select("main img")]
        parts += [
            a["href"]
            for a in page.page.select("main a")
            if re.search(r"\.(csv|tex|zip|xlsx)", a["href"])
        ]
        assert [url for url in parts if researcher.get(url).status != 200] == []
    if alike and task == "likert":
        assert "head-to-head" in researcher.get(f"{STUDY}/scores").text


def test_a_model_of_five_items_is_never_the_best(app, session, researcher):
    study = toy_study(session, researcher, "likert", participants=4)
    for person in range(4):
        Person(app).start().finish(varied(person))
    scores = researcher.csv(f"{STUDY}/scores.csv")[:5]
    outside = "item,five\n" + "".join(f"{row['item']},{row['score']}\n" for row in scores)
    add_outside_predictions(session, study, read_table(outside.encode(), "five.csv"))
    researcher.get(f"{STUDY}/comparison")
    run_jobs(app)
    page = researcher.get(f"{STUDY}/comparison?by=")
    assert "overall (24)" in page.text and "five predicts only 5 of the 24 items" in page.text
    assert page.page.select_one("td.best").parent.th.text != "five"
    leaders, headline = page.page.table.select("tbody tr"), page.page.select_one(".headline").text
    overall = researcher.csv(f"{STUDY}/comparison.csv?by=")
    best = next(row for row in overall if row["standing"] == "best")
    assert leaders[0].small.text == best["model"] and leaders[-1].th.text.strip() == "five"
    assert len(leaders) == len(set(family_names(row["model"] for row in overall).values()))
    assert f"(r = {float(best['r']):.2f}" in headline
    assert r"five & -- \\" in researcher.get(f"{STUDY}/comparison.tex?by=").response.text
    for path in ("together", "figures"):
        ticked = researcher.get(f"{STUDY}/{path}").page.select("[name=model][checked]")
        assert ticked and "five" not in [box["value"] for box in ticked]
    assert "only 5 of 24" in researcher.get(f"{STUDY}/figures/items.svg?model=five").response.text


def test_capitals_in_columns_and_classes_hide_no_figure(app, session, researcher):
    toy_study(session, researcher, "likert", spell=str.capitalize, participants=4)
    for person in range(4):
        Person(app).start().finish(varied(person))
    researcher.get(f"{STUDY}/figures")
    run_jobs(app)
    images = [image["src"] for image in researcher.get(f"{STUDY}/figures").page.select("main img")]
    assert [re.search(r"(\w+)\.svg", url)[1] for url in images] == ["onsets", "items", "clusters"]
    assert all("r = " in researcher.get(url).response.text for url in images[1:])
    assert "Sonority rise" in researcher.get(images[0]).response.text


def test_new_answers_outdate_a_fit_and_a_withdrawal_removes_it(app, session, researcher):
    toy_study(session, researcher, "likert", participants=8)
    first, *_ = (Person(app).start().finish(varied(person)) for person in range(4))
    researcher.get(f"{STUDY}/regressions")
    run_jobs(app)
    assert "96 responses" in researcher.get(f"{STUDY}/regressions").text
    Person(app).start().finish(varied(5))
    assert "changed since this was fitted" in researcher.get(f"{STUDY}/regressions").text
    first.get(first.link).follow("Withdraw from the study").press("Withdraw from the study")
    page = researcher.get(f"{STUDY}/regressions")
    assert not page.page.table and page.page.select("[data-job]")
    assert "by 4 participants" in researcher.get(f"{STUDY}/scores").text


def test_a_demonstration_says_so_everywhere(researcher):
    for form in researcher.get("/admin/").page.select("form[action$=demonstration]"):
        researcher.post(form["action"], {"csrf_token": form.input["value"]})
    demo = "/admin/studies/demo-pairs"
    assert "Simulated data" in researcher.get(f"{demo}/scores").text
    for path in (
        "scores.csv",
        "scores.tex",
        "export/responses.csv",
        "figures/studies.svg?other=demo-likert",
    ):
        assert "simulated" in researcher.get(f"{demo}/{path}").response.text.lower(), path
    assert researcher.get(f"{demo}/figures/scores.pdf").response.data.startswith(b"%PDF")
    assert researcher.get(f"{demo}/figures/scores.png").response.data.startswith(b"\x89PNG")
