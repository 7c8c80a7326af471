from collections import Counter

from tests.actors import rows_of, upload
from tests.needs import on_sqlite
from tests.samples import CHART, LEXICON

ONSETS = "onset,transcription\nbl,B L\ntr,T R\nbn,B N\n"
TAILS = "tail,transcription\nack,AE1 K\neeb,IY1 B\noof,UW1 F\n"


def audited(researcher):
    page = researcher.url.partition("?")[0].replace("/drop", "/audit")
    return rows_of(researcher.client.get(f"{page}.csv").text)


def construct(researcher, **fields):
    fields = {"onsets_text": ONSETS, "tails_text": TAILS} | fields
    return researcher.get("/admin/workshop").press("Construct the items", **fields)


def test_a_dropped_item_stays_out_and_the_tails_are_balanced_again(researcher):
    rows = audited(construct(researcher, each="1"))
    assert "bnack" in {row["item"] for row in rows}  # black and track are words
    assert "English words and in English (bundled)" in researcher.text
    first = rows[0]["item"]
    researcher.press("Drop the ticked items", drop=first)
    rows = audited(researcher)
    assert f"Dropped: {first}. Also out: " in researcher.text
    assert len(rows) == 3 and set(Counter(row["tail"] for row in rows).values()) == {1}
    second = rows[0]["item"]
    researcher.press("Drop the ticked items", drop=second)
    assert f"Dropped so far: {first}, {second}" in researcher.text
    assert not {first, second, "black", "track"} & {row["item"] for row in audited(researcher)}


@on_sqlite
def test_the_calculators_items_can_be_dropped_but_not_all(researcher):
    researcher.get("/admin/calculator").press("Audit as stimuli", words_text="K EH1 P T\nB N IH1 K")
    assert "Tick the items to drop" in researcher.press("Drop the ticked items").text
    researcher.press("Drop the ticked items", drop="K EH1 P T")
    assert [row["item"] for row in audited(researcher)] == ["B N IH1 K"]
    assert "must stay" in researcher.press("Drop the ticked items", drop="B N IH1 K").text


@on_sqlite
def test_a_refused_form_keeps_what_was_typed(researcher):
    construct(researcher, tails_text="", each="3")
    assert (
        researcher.status == 400 and "Choose a file" in researcher.page.find(id="tails-error").text
    )
    assert "bn,B N" in researcher.page.textarea.text
    assert researcher.page.find(id="each")["value"] == "3"


@on_sqlite
def test_the_parts_are_mapped_as_the_lexicon_was(researcher):
    files = {"lexicon": upload(LEXICON.replace("ɡ", "G")), "chart": upload(CHART)}
    researcher.get("/admin/lexicons").press("Read the files", **files)
    lexicon = researcher.press("Map the segments").press("Save the lexicon").url.rpartition("/")[2]
    parts = {
        "onsets_text": "onset,transcription\nlg,l G",
        "tails_text": "tail,transcription\nam,a m",
    }
    construct(researcher, lexicon=lexicon, each="1", **parts)
    assert [row["onset"] for row in audited(researcher)] == ["l ɡ"]
    assert "Real words were looked for only in" in researcher.text
