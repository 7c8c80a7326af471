"""New study: fitting a template to a researcher's own spreadsheet."""

import pytest

from tests.app.admin.test_builder import definition
from tests.needs import on_sqlite
from wordlikeness.design.study_file import BUNDLED, bundled_study
from wordlikeness.design.templates import (
    TEMPLATES,
    fit_template,
    guess_matches,
    list_needs,
    list_values,
)

pytestmark = on_sqlite

COUNTS = "item,Phase,count\nsport,Practice,1\nsupport,Practice,2\nbenif,Main,2\nbnif,Main,1"


def read(researcher, template, items):
    return researcher.get("/admin/new").press("Read the items", template=template, items_text=items)


def matches(researcher):
    fields = researcher.form("Make the study")[1]
    return {name[6:]: value for name, [value] in fields.items() if name.startswith("match-")}


@pytest.mark.parametrize("name", BUNDLED)
def test_a_template_says_what_it_needs_and_fits_its_own_items(app, name):
    study = bundled_study(name)
    needs = list_needs(study)
    assert {need.column for need in needs} == TEMPLATES[name].columns.keys()
    guessed = guess_matches(needs, list_values(study.items))
    fitted = fit_template(name, "Mine", "en", study.items, guessed)
    assert (fitted.blocks, fitted.groups, fitted.texts) == (study.blocks, study.groups, study.texts)


def test_columns_and_values_are_guessed_and_the_template_takes_their_names(researcher):
    read(researcher, "syllable-count", COUNTS)
    assert matches(researcher) == {
        **{"part": "phase", "part-practice": "Practice", "part-test": "Main"},
        **{"syllables": "count", "syllables-one": "1", "syllables-two": "2"},
    }
    researcher.press("Make the study", title="Words")
    practice, test = definition(researcher).blocks
    assert (practice.only, test.only) == ({"phase": ("Practice",)}, {"phase": ("Main",)})
    assert (test.correct, test.task.options) == ("{count}", {"1": "One", "2": "Two"})


def test_a_column_called_group_names_the_groups_in_the_researchers_words(researcher):
    rows = "item,phase,kind,Group\nba,exposure,x,A\npa,exposure,y,B\nga,test,x,\nka,test,y,"
    read(researcher, "artificial-grammar", rows + "\nda,exposure,x,A\nta,exposure,y,B")
    assert "Your value for group 2" in researcher.text and "voic" not in researcher.text
    researcher.press("Make the study", title="Words")
    assert definition(researcher).groups == ("A", "B")


def test_a_doubt_is_asked_about_and_a_guess_can_be_changed(researcher):
    rows = "item,set,rule\nba,x,A\nda,x,A\npa,x,B\nta,x,B\nga,y,A\nka,y,B\nzu,y,"
    read(researcher, "artificial-grammar", rows).press("Make the study", title="Words")
    assert researcher.status == 400 and researcher.page.select_one("#match-part-error")
    typed = {"part": "set", "part-training": "x", "part-test": "x", "voicing": "rule"}
    typed |= {"voicing-voiced": "B", "voicing-voiceless": "A"}
    researcher.press("Make the study", **{f"match-{name}": text for name, text in typed.items()})
    assert "two things" in researcher.text and matches(researcher) == typed
    researcher.press("Make the study", **{"match-part-test": "y"})
    made = definition(researcher)
    assert made.groups == ("B", "A")
    assert [item.name for item in made.items_in(made.blocks[0], "B")] == ["pa", "ta"]


@pytest.mark.parametrize(
    ("column", "cell", "person"), [("", "", "Robin"), ("name,", "Al,", "{name}")]
)
def test_a_wug_test_needs_no_column_of_people(researcher, column, cell, person):
    rows = (
        f"verb,{column}irregular past,regular past\ndrit,{cell}drat,dritted\nneep,{cell}nept,neeped"
    )
    read(researcher, "wug", rows).press("Make the study", title="Words")
    typed, choice = definition(researcher).blocks
    assert typed.prompt.startswith(f"{person} likes to")
    assert choice.task.options == {"regular": "{regular past}", "irregular": "{irregular past}"}


def test_a_key_that_is_no_option_names_its_block_and_row(researcher):
    read(researcher, "syllable-count", COUNTS + "\nlbif,Main,l").press("Make the study", title="T")
    error = researcher.page.select_one("#match-syllables-error")
    assert "block “test”: row 5 (“lbif”) has the key “l”" in error.text
    assert matches(researcher)["syllables"] == "count"


@pytest.mark.parametrize("name", ["magnitude", "slider", "daland2011-pairs", "daland2011-likert"])
def test_a_bare_list_is_enough_where_only_practice_needs_a_column(researcher, name):
    read(researcher, name, "פלג\nלפג\nגלפ").press("Make the study", title="Words", language="he")
    made = definition(researcher)
    assert (len(made.blocks), len(made.items), made.direction) == (1, 3, "rtl")
    assert made.texts.agree != bundled_study(name).texts.agree
    assert getattr(made.blocks[0].task, "lowest", "right") == "right"


@pytest.mark.parametrize("name", list(BUNDLED)[2:])
def test_each_template_has_a_demonstration(researcher, name):
    researcher.get("/admin/new").press(f"See a demonstration: {TEMPLATES[name].title}")
    assert researcher.status == 200 and "Simulated data" in researcher.text
    assert researcher.get(f"/admin/studies/demo-{name}/scores").status == 200
