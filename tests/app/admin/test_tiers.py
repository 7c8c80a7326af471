"""Tiers, O/E tables and templates, in the dashboard and the commands."""

import pytest

from tests.actors import rows_of, run_jobs, upload
from tests.models.harmony import FEATURES, ROWS, draw_words
from tests.needs import needs_languages, on_sqlite

LEXICON = "\n".join(" ".join(word) for word in draw_words("backness", 400, 0))
CHART = "\n".join(map(",".join, [["", *FEATURES.split()], *([s, *ROWS[s]] for s in ROWS)]))


@pytest.fixture
def lexicon(researcher):
    files = {"lexicon": upload(LEXICON), "chart": upload(CHART)}
    researcher.get("/admin/lexicons").press("Read the files", **files).press("Save the lexicon")
    return researcher.url.rpartition("/")[2]


@on_sqlite
def test_a_given_tier_gives_one_grammar_on_the_page_and_by_command(
    app, researcher, lexicon, command, tmp_path
):
    researcher.get("/admin/calculator").press("Predict", words_text="t u n t i", lexicon=lexicon)
    base = researcher.url.removesuffix("/predictions")
    researcher.get(f"{base}/lexicon").press("Save", tiers="[+vocalic]", size="20")
    assert "not one of the features" in researcher.page.find(id="tiers-error").text
    researcher.press("Save", tiers="[+syll]")
    run_jobs(app, lambda job: "train_job" in job.function)
    page = researcher.get(f"{base}/grammar?model=hw.tiers:syl")
    assert page.page.select("tbody td")[1].text == "[+syllabic]"
    shown = researcher.csv(f"{base}/grammar.csv?model=hw.tiers:syl")
    assert ("*[+back][-back]", "[+syllabic]") in {(row["constraint"], row["tier"]) for row in shown}
    (marks,) = researcher.csv(f"{base}/violations.csv?model=hw.tiers:syl")
    assert marks["*[+back][-back] on [+syllabic]"] == "1"

    for name, text in {"lexicon": LEXICON, "features": CHART, "items": "t u n t i"}.items():
        (tmp_path / name).write_text(text)
    given = ["--lexicon", tmp_path / "lexicon", "--features", tmp_path / "features"]
    given += ["--tier", "[+syll]"]
    assert rows_of(command("learn", "--size", "20", *given).stdout) == shown
    given += [tmp_path / "items", "--set", "hw.size=20"]
    (row,) = rows_of(command("predict", "--model", "hw.tiers:syl", *given).stdout)
    assert row["hw.tiers:syl"] == marks["harmony"]
    assert "Tiers are for" in command("predict", "--model", "bigram", *given).stderr


@on_sqlite
def test_the_heat_map_lists_a_cells_words_and_is_downloaded(researcher, lexicon):
    url, choice = f"/admin/lexicons/{lexicon}", "tier=vowels&first=[%2Bback];[-back]"
    page = researcher.get(f"{url}?{choice}&cell=0-0")
    rows = page.page.select('[aria-label="The cell\'s words"] tbody tr')
    assert [cell.text for cell in page.page.select(".heat td.h0")] == ["0.00", "0.00"]
    rows += page.follow("Next page").page.select('[aria-label="The cell\'s words"] tbody tr')
    assert len(rows) == len({line for line in LEXICON.splitlines() if set(line) & set("uoa")})
    observed = [row["observed"] for row in researcher.csv(f"{url}/observed-expected.csv?{choice}")]
    assert observed[1:3] == ["0", "0"] and "0" not in (observed[0], observed[3])
    assert "not one of the features" in researcher.get(f"{url}?tier=[%2Bfoo]&cell=9-9").text
    assert researcher.status == 400


@on_sqlite
def test_a_template_is_filled_and_a_dropped_item_replaced(researcher, lexicon):
    researcher.get("/admin/workshop").press("Fill the template", template="CVQ", lexicon=lexicon)
    assert "“Q” is not" in researcher.page.find(id="template-error").text
    researcher.press("Fill the template", template="CVCVC", count="6")
    before = [box["value"] for box in researcher.page.select("[name=drop]")]
    researcher.press("Drop the ticked items", drop=before[0])
    after = [box["value"] for box in researcher.page.select("[name=drop]")]
    assert len(before) == len(after) == 6 and set(before) - set(after) == {before[0]}


@on_sqlite
@needs_languages
def test_the_workshop_works_in_a_ready_language(researcher):
    turkish = researcher.get("/admin/workshop").page.find("option", string="Turkish")["value"]
    researcher.press("Fill the template", template="CVCVC", count="6", lexicon=turkish)
    assert len(researcher.page.select("[name=drop]")) == 6
    parts = {"onsets_text": "bl\nlb", "tails_text": "ızök\nüçap"}
    researcher.get("/admin/workshop").press("Construct the items", lexicon=turkish, **parts)
    made = {box["value"] for box in researcher.page.select("[name=drop]")}
    assert made == {"blızök", "blüçap", "lbızök", "lbüçap"}
