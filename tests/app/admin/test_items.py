"""An uploaded table does all that its step shows, or is refused with the cause."""

import pytest

from tests.actors import Person, open_study
from tests.app.admin.test_editing import stored, tab
from tests.needs import on_sqlite

pytestmark = on_sqlite

NAMES = "item\nblick\nbnick\nlbick\nplom\n"
TEXTS = "item,text\nblick,blikk\nbnick,\nlbick,\nplom,\n"


@pytest.fixture
def study(app, researcher, session):
    study = open_study(session)
    Person(app).start()
    return study


def step(researcher, table):
    return tab(researcher, "items").press("Read the items", items_text=table)


def test_a_corrected_text_is_shown_first_and_saved_as_a_new_version(researcher, session, study):
    page = step(researcher, TEXTS)
    assert "blick text (empty) blikk" in page.text and "begins version 2" in page.text
    assert "1 changed. This is now version 2." in page.press("Save the items").text
    saved = stored(session, study)
    assert (saved.shown("blick"), saved.attribute_names) == ("blikk", ())
    assert saved.items[0].transcription == "B L IH1 K"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TEXTS + "wug,\n", "adds “wug”"),
        (NAMES.replace("blick", "blikk"), "keep the name"),
        (NAMES.replace("plom\n", ""), "lacks “plom”"),
        (TEXTS.replace("text", "recording"), "changes the recording of “blick”"),
    ],
)
def test_what_cannot_be_done_is_refused_whole(researcher, session, study, table, cause):
    before, page = stored(session, study), step(researcher, table)
    assert cause in page.text
    assert page.press("Save the items").status == 400 and cause in page.text
    assert stored(session, study) == before


def test_other_rows_are_left_out_only_when_asked(researcher, session, study):
    step(researcher, TEXTS + "wug,\n").press("Save the items", skip_others="y")
    saved = stored(session, study)
    assert (len(saved.items), saved.shown("blick")) == (4, "blikk")


def test_a_table_does_not_undo_a_change_that_its_step_did_not_show(researcher, session, study):
    page = step(researcher, TEXTS)
    other = tab(researcher, "items").press("Correct it", item="plom").press("Save", text="plomm")
    assert "version 2" in other.text
    assert page.press("Save the items").status == 400 and "plom text plomm (empty)" in page.text
    assert stored(session, study).shown("plom") == "plomm"


def test_a_draft_shows_what_it_gains_and_loses(researcher, session):
    study = open_study(session)
    page = step(researcher, "item,kind\nbnick,a\nblick,b\nwug,a\n")
    assert "1 added, 2 removed, 2 changed, in a new order" in page.text
    assert "Removed: lbick , plom" in page.text and "blick transcription B L IH1 K" in page.text
    page.press("Save the items").press("Save the order", **{"order-0": "b\na"})
    saved = stored(session, study)
    assert (list(saved.items_by_name), saved.levels) == (
        ["bnick", "blick", "wug"],
        {"kind": ("b", "a")},
    )


@pytest.mark.parametrize("others", ["item,b\nblick,x\nbnick,y\n", "item\nblick\nbnick\n"])
def test_an_order_is_not_given_to_an_attribute_that_took_its_place(researcher, session, others):
    study = open_study(session)
    page = step(researcher, "item,a\nblick,x\nbnick,y\n").press("Save the items")
    step(researcher, others).press("Save the items")
    page.press("Save the order", **{"order-0": "y\nx"})
    assert page.status == 400 and "someone else" in page.text
    assert stored(session, study).levels == {}
