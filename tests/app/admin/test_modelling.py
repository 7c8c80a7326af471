"""Lexicons, the calculator, the learner's pages and the workshop."""

import pytest

from tests.actors import Researcher, rows_of, run_jobs, upload
from tests.needs import on_sqlite
from tests.samples import CHART, ITEMS, LEXICON
from wordlikeness.db.tables import Calculation
from wordlikeness.models import registry
from wordlikeness.readers.language import read_language


@pytest.fixture
def calculated(app, researcher):
    lexicon = researcher.add_toy_lexicon()
    researcher.get("/admin/calculator").press("Predict", words=upload(ITEMS), lexicon=lexicon)
    return researcher.url.removesuffix("/predictions")


def test_the_calculator_gives_what_the_command_does(app, researcher, calculated, command, tmp_path):
    assert len(researcher.page.select("[data-job]")) == 5
    run_jobs(app)
    shown = researcher.csv(f"{calculated}/predictions.csv")
    for name, text in {"items": ITEMS, "toy": LEXICON, "chart": CHART}.items():
        (tmp_path / name).write_text(text)
    files = ["--lexicon", tmp_path / "toy", "--features", tmp_path / "chart"]
    assert shown == rows_of(command("predict", tmp_path / "items", *files).stdout)
    assert shown[0].keys() == {"item", *registry.model_names()}
    page = researcher.get(f"{calculated}/predictions")
    assert "Trained on toy.csv" in page.text and "Where the models disagree most" in page.text

    page.follow("lpata")
    run_jobs(app)
    why = researcher.get(researcher.url).text
    assert "onset l p · nucleus a" in why and "Constraints violated" in why and "l p 0" in why
    assert Researcher(app, "second").get(f"{calculated}/predictions").status == 404


@on_sqlite
def test_given_constraints_are_weighted_and_shown(app, researcher, calculated):
    researcher.get(f"{calculated}/lexicon").press("Save", constraints="*[+round]")
    assert researcher.status == 400 and researcher.page.textarea.text.strip() == "*[+round]"
    researcher.press("Save", constraints="*#[+sonorant][-syllabic]\n*[+rhyme,-nasal]")
    run_jobs(app)
    assert "l m (codas: l m)" in researcher.get(f"{calculated}/grammar").text
    first, _ = researcher.csv(f"{calculated}/grammar.csv")
    marks = {row["item"]: row for row in researcher.csv(f"{calculated}/violations.csv")}
    assert (marks["lpata"][first["constraint"]], marks["plata"][first["constraint"]]) == ("1", "0")
    predictions = {row["item"]: row for row in researcher.csv(f"{calculated}/predictions.csv")}
    assert float(predictions["lpata"]["hw.given:syl"]) == -float(first["weight"]) < 0
    assert "“rhyme” is not one of the features" in researcher.get(f"{calculated}/predictions").text


@on_sqlite
def test_cancelled_training_leaves_the_quick_models(app, researcher, calculated):
    box = next(box for box in researcher.page.select(".job") if "learner" in box.text)
    researcher.post(box.form["action"], researcher.form("Cancel")[1])
    run_jobs(app)
    page = researcher.get(f"{calculated}/predictions")
    assert page.text.count("Run again") == 4
    assert "hw100:syl" not in page.page.thead.text and "bigram:syl" in page.page.thead.text


@on_sqlite
def test_unknown_segments_are_mapped_in_the_browser(app, researcher):
    files = {"lexicon": upload(LEXICON.replace("ɡ", "G")), "chart": upload(CHART)}
    researcher.get("/admin/lexicons").press("Read the files", **files)
    assert researcher.page.select_one("#new-0")["value"] == "ɡ"
    researcher.press("Map the segments").press("Save the lexicon")
    assert "G → ɡ" in researcher.text and "token frequencies" in researcher.text
    lexicon = researcher.url.rpartition("/")[2]

    researcher.get("/admin/calculator").press("Predict", words_text="g a ɫ", lexicon=lexicon)
    assert "ɫ (in g a ɫ): perhaps l" in researcher.text
    researcher.follow("Choose a lexicon or map segments").press("Save")
    run_jobs(app)
    (row,) = researcher.csv(researcher.url + ".csv")
    toy = read_language((LEXICON.encode(), ""), (CHART.encode(), ""))
    expected = registry.predict(toy, [tuple("ɡal")], ["bigram:syl"]).predictions["bigram:syl"]
    assert [float(row["bigram:syl"])] == expected


@on_sqlite
def test_suggestions_for_one_lexicon_are_not_applied_to_another(researcher):
    lexicon = researcher.add_toy_lexicon()
    researcher.get("/admin/calculator").press("Predict", words_text="ɾ a")
    assert "ɾ (in ɾ a): perhaps R" in researcher.text and "AA" not in researcher.text
    researcher.follow("Choose a lexicon or map segments").press("Save", lexicon=lexicon)
    assert [field["value"] for field in researcher.page.select(".segments input")] == ["ɾ", ""]


@on_sqlite
def test_models_that_cannot_apply_are_left_out_with_the_reason(app, researcher):
    researcher.get("/admin/lexicons").press("Read the files", lexicon=upload("p lh,3\nt,9\n"))
    assert "taken as counts of words" in researcher.text
    lexicon = researcher.press("Save the lexicon").url.rpartition("/")[2]
    researcher.get("/admin/calculator").press("Predict", words_text="t lh", lexicon=lexicon)
    run_jobs(app)
    page = researcher.get(researcher.url)
    assert "hw400:unsyl" in page.text and "It needs a feature chart." in page.text
    assert "bigram:unsyl" in page.page.thead.text and "bigram:syl" not in page.page.thead.text


@on_sqlite
def test_one_click_turns_constructed_items_into_a_study(researcher):
    researcher.get("/admin/workshop?paper").press("Construct the items")
    assert "96 items, against English" in researcher.text
    researcher.press("Make a head-to-head study")
    assert "48 lists of 95 main trials" in researcher.text
    items = researcher.csv("/admin/studies/words/items/items.csv")
    assert len(items) == 96 and {"onset", "tail", "attestedness", "sonority"} <= items[0].keys()
    researcher.get("/admin/workshop?paper").press("See where the models disagree")
    assert "Every candidate (288)" in researcher.text


@on_sqlite
def test_only_changed_settings_are_stored_and_a_refused_one_is_marked(
    researcher, calculated, session
):
    researcher.get(f"{calculated}/lexicon").press("Save", accuracy="0.3, 0.1", size="7")
    assert researcher.status == 400 and "rising" in researcher.page.find(id="accuracy-error").text
    researcher.press("Save", accuracy="0.001, 0.01, 0.1, 0.2, 0.3")
    assert session.get(Calculation, 1).model_options["settings"] == {"hw": {"size": 7}}


def test_a_stale_settings_page_keeps_what_was_saved_meanwhile(researcher, calculated, session):
    url, stale = researcher.get(f"{calculated}/lexicon").form("Save")
    researcher.press("Save", generality="segments", lexicon="")
    researcher.post(url, stale | {"edge_cost": "1"})
    stored = session.get(Calculation, 1)
    assert stored.lexicon is None
    assert stored.model_options["settings"] == {
        "hw": {"generality": "segments"},
        "gnm": {"edge_cost": 1},
    }
