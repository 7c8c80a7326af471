"""The pages show what they guessed about a file, and let it be changed."""

import pytest

from tests.actors import Researcher, quick, run_jobs, upload
from tests.needs import on_sqlite

pytestmark = on_sqlite

POLISH = "Pilotaż,2024-03-01,AK\nZestaw,Warunek,Słowo\n1,typ A,blik\n1,typ B,bnik\n"


@pytest.fixture
def researcher(app):
    return Researcher(app)


def cells(researcher):
    return [cell.text.strip() for cell in researcher.page.select("tbody th, tbody td")]


def test_a_polish_table_under_a_title_makes_a_study(researcher):
    researcher.get("/admin/new").press("Read the items", items_text=POLISH)
    _, fields = researcher.form("Make the study")
    assert (fields["column-item"], fields["column-transcription"]) == (["Słowo"], [""])
    researcher.follow("Row 1: Pilotaż, 2024-03-01, AK")
    assert cells(researcher)[:3] == ["Zestaw", "Warunek", "Słowo"]
    researcher.follow("Row 2: Zestaw, Warunek, Słowo").press("Make the study", title="Słowa")
    assert researcher.url.endswith("/studies/slowa/items")
    assert cells(researcher) == ["blik", "1", "typ A", "bnik", "1", "typ B"]


def test_a_header_that_does_not_fit_saves_nothing_until_another_is_chosen(researcher):
    researcher.get("/admin/new").press("Read the items", items_text="item,x,x\na,b,c\nd,e,f\ng,h,i")
    researcher.press("Make the study", title="T")
    assert "more than one column “x”" in researcher.page.text and "/new/" in researcher.url
    researcher.follow("Row 2: a, b, c").press("Make the study", title="T")
    assert cells(researcher) == ["d", "e", "f", "g", "h", "i"]


def test_the_notation_can_be_chosen(researcher):
    researcher.get("/admin/new").press("Read the items", items_text="item,ipa\na,ˈblek\nb,ˈblak")
    researcher.press("Make the study", title="T", notation="british")
    assert cells(researcher) == ["a", "ˈblɛk", "b", "ˈblæk"]


def test_the_calculator_asks_about_what_looks_like_spelling(researcher):
    toy = researcher.add_toy_lexicon()
    researcher.get("/admin/calculator").press(
        "Predict", words_text="word\nblane\nsnode", lexicon=toy
    )
    assert "“word” looks like spelling" in researcher.page.text
    researcher.press("Predict", **{"column-transcription": "word"})
    assert researcher.url.endswith("/predictions")


def test_a_lexicons_columns_and_numbers_can_be_chosen(researcher):
    lexicon = upload("a,b,n\nt a,p l a,3\nk a,s t a,9\n")
    researcher.get("/admin/lexicons").press("Read the files", lexicon=lexicon)
    researcher.press("Read it again", number="count", **{"column-transcription": "a"})
    researcher.press("Save the lexicon")
    assert cells(researcher)[:3] == ["", "k a", "9"] and "/new/" not in researcher.url


def test_each_reading_stands_beside_its_scores(app, researcher):
    lexicon = upload("B L IH1 K ER0\nN AY1 K\nB IH1 N\n")
    researcher.get("/admin/lexicons").press("Read the files", lexicon=lexicon)
    stored = researcher.press("Save the lexicon").url.rpartition("/")[2]
    researcher.get("/admin/calculator")
    researcher.press("Predict", words_text="ˈblɪkər, ˈbnajk", lexicon=stored)
    run_jobs(app, quick)
    rows = researcher.get(researcher.url).page.select("[aria-label=Predictions] tbody tr")
    shown = [(row.th.text, row.td.text) for row in rows]
    assert shown == [("ˈblɪkər", "B L IH1 K ER0"), ("ˈbnajk", "B N AY1 K")]
