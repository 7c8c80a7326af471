"""A double click, or Back, leads to the one thing that was made."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from tests.actors import open_study, small_definition, upload
from tests.app.admin.test_editing import tab
from tests.needs import on_sqlite
from wordlikeness.db.tables import Calculation, Regression, Study
from wordlikeness.design.definition import Item
from wordlikeness.design.study_file import write_study_file


def studies(session):
    session.rollback()
    return session.scalar(select(func.count(Study.id)))


def test_a_double_click_on_make_the_study_makes_one(researcher, session):
    researcher.get("/admin/new").press("Read the items", items_text="blick\nbnick")
    step, (url, fields) = researcher.url, researcher.form("Make the study")
    clicks = [tab(researcher, "") for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        pages = list(pool.map(lambda click: click.post(url, fields | {"title": "Words"}), clicks))
    assert all("The study is made." in page.text for page in pages)
    assert researcher.get(step).url.endswith("/studies/words/items")  # Back
    assert studies(session) == 1


@on_sqlite
def test_a_refused_form_can_be_corrected(researcher, session):
    researcher.get("/admin/new").press("Read the items", items_text="blick\nbnick")
    assert researcher.press("Make the study", title="Words", short_name="a b").status == 400
    assert "is made" in researcher.press("Make the study", short_name="ab").text


@on_sqlite
@pytest.mark.parametrize(
    ("page", "button"),
    [
        ("/admin/", "Set it up"),
        ("/admin/new", "Load the study"),
        ("/admin/studies/words/sharing", "Copy the study"),
    ],
)
def test_one_drawing_of_a_form_makes_one_study(researcher, session, page, button):
    open_study(session)

    def send(url, fields):
        file = upload(write_study_file(small_definition()), "mine.toml")
        return researcher.post(url, fields | {"study": file}).url

    form = researcher.get(page).form(button)
    assert send(*form) == send(*form)
    assert studies(session) == 2
    send(*researcher.get(page).form(button))
    assert studies(session) == 3


def test_a_form_whose_study_was_deleted_makes_it_anew(researcher, session):
    form = researcher.get("/admin/").form("Set it up")
    researcher.post(*form).get("/admin/studies/daland2011-pairs/sharing")
    researcher.press("Delete the study", short_name="daland2011-pairs")
    assert researcher.post(*form).status == 200 and studies(session) == 1


@on_sqlite
@pytest.mark.parametrize(
    ("page", "button", "typed"),
    [
        ("/admin/calculator", "Predict", {"words_text": "t a"}),
        ("/admin/workshop", "Fill the template", {"template": "CVCV", "count": "2"}),
        ("/admin/workshop", "Construct the items", {"onsets_text": "t l", "tails_text": "a p t"}),
    ],
)
def test_one_drawing_of_a_tools_form_makes_one_list(researcher, session, page, button, typed):
    typed = typed | {"lexicon": researcher.add_toy_lexicon(), "each": "1"}
    url, fields = researcher.get(page).form(button)
    assert researcher.post(url, fields | typed).url == researcher.post(url, fields | typed).url
    session.rollback()
    assert session.scalar(select(func.count(Calculation.id))) == 1, researcher.text


@on_sqlite
def test_a_second_click_on_fit_leads_where_the_first_did(researcher, session):
    items = [Item(name=f"w{n}", attributes={"code": str(n % 3)}) for n in range(6)]
    open_study(session, items=items)
    researcher.get("/admin/studies/words/regressions/new")
    form = researcher.press("Next: random effects", predictor="code").form("Fit")
    assert all("is added below" in researcher.post(*form).text for _ in range(2))
    session.rollback()
    assert session.scalar(select(func.count(Regression.id))) == 1
