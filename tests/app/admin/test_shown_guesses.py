"""Each page that guesses a file's columns says which it took."""

from tests.actors import upload
from tests.needs import on_sqlite

ITEMS = "Liste 1\n\nSana;Ääntämys\nblick;B L IH1 K\nbnick;B N IH1 K\n"
TAKEN = "item “Sana”, transcription “Ääntämys”"


@on_sqlite
def test_the_calculators_note_outlasts_a_reload(researcher):
    researcher.get("/admin/calculator").press("Predict", words_text=ITEMS)
    assert TAKEN in researcher.get(researcher.url).text


@on_sqlite
def test_the_workshop_shows_both_tables_columns(researcher):
    parts = {"onsets_text": "alku,ääni\nbl,B L\nbn,B N", "tails_text": "loppu,ääni\neeb,IY1 B"}
    researcher.get("/admin/workshop").press("Construct the items", each="1", **parts)
    text = researcher.get(researcher.url).text
    assert "item “alku”, transcription “ääni”" in text and "item “loppu”" in text


@on_sqlite
def test_items_beside_responses_and_outside_predictions(researcher):
    responses = upload("participant,item,rating\na,blick,5\na,bnick,2\n")
    researcher.get("/admin/import")
    assert (
        TAKEN
        in researcher.press("Read the responses", responses=responses, items=upload(ITEMS)).text
    )
    assert TAKEN in researcher.press("Check").text
    researcher.press("Save and see the scores", title="Two")
    researcher.get("/admin/studies/two/predictions")
    researcher.press("Add them", outside=upload("Sana,mine\nbnick,1\nblick,2\n"))
    assert "comparison: mine." in researcher.text and "item “Sana”" in researcher.text
