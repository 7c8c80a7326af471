import pytest

import wordlikeness as wl
from tests.actors import Person, open_study, rows_of, small_definition, upload
from tests.needs import ROOT, on_sqlite

PAGE = "/admin/studies/trial/conditions"


@on_sqlite
@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/data/studies").glob("*.toml")), ids=lambda p: p.stem
)
def test_every_block_has_its_plot_table_and_sentence(path, researcher, command, settings):
    command("study", "create", "trial", "--from", path)
    researcher.get(f"{PAGE}?block=")
    assert researcher.status < 500
    command("study", "simulate", "trial")
    study = wl.study("trial", data=settings.data_folder)
    for block in study.responses()["block"].unique():
        page = researcher.get(f"{PAGE}?block={block}").press("Show these").page
        chosen = page.select("#by [selected], #colour [selected]")
        by = [option["value"] for option in chosen if option["value"]]
        table = wl.conditions(study, by=by, block=block)
        assert page.blockquote.text.removeprefix("In simulated data: ") in table.attrs["notes"]
        rows = rows_of(researcher.follow("CSV").response.text)
        assert [float(row["mean"]) for row in rows] == table["mean"].tolist()
        assert "Simulated data" in researcher.get(page.select_one(".plot img")["src"]).response.text


@on_sqlite
def test_groups_and_attributes_cross_as_in_the_responses(researcher, command, settings, tmp_path):
    command(
        "study", "create", "trial", "--from", ROOT / "tests/data/studies/artificial-grammar.toml"
    )
    command("study", "simulate", "trial")
    study = wl.study("trial", data=settings.data_folder)
    answers = study.responses().merge(study.items())
    shares = (answers["chosen"] == "yes").groupby([answers["voicing"], answers["group"]]).mean()
    researcher.get(PAGE).press("Show these", by="voicing", colour="group").follow("CSV")
    assert [float(row["mean"]) for row in rows_of(researcher.response.text)] == shares.tolist()
    assert researcher.get(f"{PAGE}?by=nothing").status == 400 and "no column" in researcher.text
    wl.save_table(wl.conditions(study, by="group"), tmp_path / "means.TEX")
    assert "Simulated data" in (tmp_path / "means.TEX").read_text()


@on_sqlite
def test_pairs_with_no_attribute_open_on_the_items(app, researcher, session):
    open_study(session, small_definition("pairs"), slug="trial")
    for _ in range(2):
        Person(app, "trial").start().finish()
    assert researcher.get(PAGE).status == 200
    rows = rows_of(researcher.follow("CSV").response.text)
    assert {row["item"] for row in rows} == {"blick", "bnick", "lbick", "plom"}


@on_sqlite
def test_uploaded_scores_are_not_led_to_conditions_that_they_cannot_have(researcher):
    scores = "item,transcription,score\nblick,B L IH1 K,5\nbnick,B N IH1 K,3\nlbick,L B IH1 K,1\n"
    researcher.get("/admin/import").press("Read the scores", scores=upload(scores))
    researcher.press("Compare with the models").get("/admin/studies/file/figures")
    assert "The four figures" in researcher.text
    assert not researcher.page.select("a[href*=conditions]")
