"""Every page and download of results, with little or odd data."""

import re

import pytest

from tests.actors import Person, open_study, run_jobs
from tests.needs import on_sqlite
from tests.samples import ITEMS
from wordlikeness.readers.items import items_table, read_items

pytestmark = on_sqlite

STUDY = "/admin/studies/words"
PAGES = ["scores", "scores?by=onset", "regressions", "figures", "comparison", "together", "export"]
PAGES += ["comparison?tails=removed&statistic=rho", "comparison/model?model=bigram:syl"]


def toy_study(session, researcher, task, **changes):
    items = [
        item.model_copy(update={"attributes": item.attributes | {"sonority": str(n // 3 % 4)}})
        for n, item in enumerate(read_items(items_table(ITEMS.encode(), "")))
    ]
    levels = {"attestedness": ["unattested", "marginal", "attested"]}
    open_study(session, task=task, items=items, levels=levels, layout="page", **changes)
    lexicon = researcher.add_toy_lexicon()
    researcher.get(f"{STUDY}/lexicon").press("Save", lexicon=lexicon, size=5)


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
