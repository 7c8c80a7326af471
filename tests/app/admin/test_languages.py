"""Ready languages, a field worker's files, and correcting what was made automatically."""

import io
import zipfile

import pytest

from tests.actors import Researcher, rows_of, run_jobs, upload
from tests.needs import needs_languages, on_sqlite

WORDS = "word\nchanga\npaati\ntinya\nkichi\nngapi\n"
RULES = "spelling,segments\na,a\naa,aː\ni,i\nch,tʃ\nng,ŋ\nny,ɲ\np,p\nt,t\nk,k\n"


@pytest.fixture
def lexicon(researcher):
    files = {"lexicon": upload(WORDS, "words.csv"), "orthography": upload(RULES, "rules.csv")}
    researcher.get("/admin/lexicons").press("Read the files", **files)
    assert "tʃ a ŋ a" in researcher.text
    return researcher.press("Save the lexicon").url.rpartition("/")[2]


def calculate(researcher, words, lexicon):
    researcher.get("/admin/calculator").press("Predict", words_text=words, lexicon=lexicon)
    return researcher.url.rpartition("/")[0]


def transcriptions(researcher, base):
    rows = researcher.csv(f"{base}/transcriptions.csv")
    return [(row["transcription"], row["origin"]) for row in rows]


def test_spelled_words_are_shown_and_can_be_corrected(app, researcher, lexicon):
    base = calculate(researcher, "ngaachi\nnyapa\n", lexicon)
    assert transcriptions(researcher, base) == [
        ("ŋ aː tʃ i", "automatic"),
        ("ɲ a p a", "automatic"),
    ]
    page = researcher.get(f"{base}/transcriptions")
    page.press("Save the transcriptions", **{"transcription-1": "z a"})
    assert page.status == 400 and "z (in nyapa)" in page.text
    page.press("Save the transcriptions", **{"transcription-1": "t a p a"})
    assert transcriptions(researcher, base) == [
        ("ŋ aː tʃ i", "automatic"),
        ("t a p a", "corrected"),
    ]
    same = calculate(researcher, "t a p a\n", lexicon)
    run_jobs(app)
    (expected,) = researcher.csv(f"{same}/predictions.csv")
    assert researcher.csv(f"{base}/predictions.csv")[1]["bigram:syl"] == expected["bigram:syl"]
    researcher.get(f"{base}/transcriptions")
    researcher.press("Save the transcriptions", **{"transcription-1": ""})
    assert transcriptions(researcher, base)[1] == ("ɲ a p a", "automatic")


@on_sqlite
def test_the_chart_is_corrected_in_a_copy(app, researcher, lexicon):
    before = researcher.csv(f"/admin/lexicons/{lexicon}/chart.csv")
    assert (before[0]["segment"], before[0]["syllabic"], before[0]["long"]) == ("a", "+", "-")
    long = f"cell-0-{list(before[0]).index('long') - 1}"
    page = researcher.get(f"/admin/lexicons/{lexicon}").follow("Correct the chart")
    assert page.press("Save the chart", **{long: "x"}).status == 400
    page.press("Save the chart", **{long: "0"})
    copy = page.url
    assert "Hayes (2009)" in page.text and "as corrected by a researcher" in page.text
    assert researcher.csv(f"{copy}/chart.csv") == [before[0] | {"long": "0"}, *before[1:]]
    assert researcher.csv(f"/admin/lexicons/{lexicon}/chart.csv") == before
    assert researcher.csv(f"{copy}/words.csv")[0]["origin"] == "automatic"
    assert Researcher(app, "second").get(f"{copy}/chart.csv").status == 404


@on_sqlite
def test_the_export_says_what_was_automatic(app, researcher, lexicon):
    scores = upload("item,score\nngaachi,1\nnyapa,4\npaki,5\ntiti,2\n", "scores.csv")
    researcher.get("/admin/import").press("Read the scores", scores=scores)
    study = researcher.press("Compare with the models").url.rpartition("/")[0]
    researcher.get(f"{study}/lexicon").press("Save", lexicon=lexicon)
    researcher.get(f"{study}/transcriptions")
    researcher.press("Save the transcriptions", **{"transcription-3": "t i t a"})
    run_jobs(app)
    archive = zipfile.ZipFile(io.BytesIO(researcher.get(f"{study}/export/data.zip").response.data))
    rows = rows_of(archive.read("data/table-transcriptions_data.csv").decode("utf-8-sig"))
    assert [row["origin"] for row in rows] == ["automatic"] * 3 + ["corrected"]
    methods = archive.read("methods.md").decode()
    assert (
        "3 items were made automatically from their spelling, by the orthography rules" in methods
    )
    assert "corrected those of 1 item" in methods and "Hayes (2009)" in methods


@needs_languages
@on_sqlite
def test_a_language_is_chosen_from_the_menu_and_stored_once(researcher):
    base = calculate(researcher, "çıpak\nİçem\n", "language:tr")
    assert transcriptions(researcher, base)[1] == ("i tʃ e m", "automatic")
    assert (
        researcher.get(f"{base}/lexicon").page.select_one("#lexicon [selected]").text == "Turkish"
    )
    researcher.get("/admin/lexicons").press("Add the language", ready="tr")
    assert "common word forms of Turkish in wordfreq" in researcher.text
    assert len(researcher.get("/admin/lexicons").page.select("tbody tr")) == 2


@needs_languages
@on_sqlite
def test_an_english_guess_is_not_scored_until_it_is_saved(researcher):
    base = calculate(researcher, "blane\nbnick\n", "")
    assert researcher.url.endswith("/transcriptions") and "No model scores" in researcher.text
    assert "lack one" in researcher.get(f"{base}/predictions").text
    assert not researcher.page.select("[data-job]")
    researcher.get(f"{base}/transcriptions").press("Save the transcriptions")
    assert researcher.page.select("[data-job]")
    assert transcriptions(researcher, base) == [
        ("B L EY1 N", "automatic"),
        ("B N IH1 K", "automatic"),
    ]


@on_sqlite
def test_a_dictionary_s_loans_are_left_out_only_when_asked(researcher):
    rows = ["Headword,Gloss", "changa,fish", "Dios,god", "-ti,PL", "paati,stone", "kichi,walk"]
    files = {"lexicon": upload("\n".join(rows)), "orthography": upload(RULES, "rules.csv")}
    page = researcher.get("/admin/lexicons").press("Read the files", **files)
    assert "“d” (in Dios)" in page.text and "1 of 5 entries" in page.text
    page.press("Go on", skip_uncovered="y").press("Save the lexicon")
    assert "no rule covers (1): “Dios”" in page.text
    words = [(row["word"], row["transcription"]) for row in page.csv(f"{page.url}/words.csv")]
    assert dict(words) == {"changa": "tʃ a ŋ a", "paati": "p aː t i", "kichi": "k i tʃ i"}


@on_sqlite
def test_an_orthography_of_digraphs_alone_is_sent_back(researcher):
    rules = upload("spelling,segments\nch,tʃ\nng,ŋ\n", "rules.csv")
    page = researcher.get("/admin/lexicons")
    page.press("Read the files", lexicon=upload(WORDS), orthography=rules)
    assert "Every letter needs a rule" in page.text and "Leave out" not in page.text
