"""Scores and responses that were collected elsewhere."""

from statistics import correlation, fmean

import pytest

from tests.actors import quick, rows_of, run_jobs, upload
from tests.needs import SHARED_DATA, needs_shared, on_sqlite
from tests.samples import ITEMS, NAMES, ratings

STUDY = "/admin/studies/file"
JSPSYCH = "run_id,trial_type,word,response,onset\ns0,instructions,,null,\ns0,practice,wug,1,w\n"
JSPSYCH += "".join(f"{who},rate,{item},{rating},{item[:2]}\n" for who, item, rating in ratings())


def import_ratings(researcher, **files):
    researcher.get("/admin/import").press("Read the responses", responses=upload(JSPSYCH), **files)
    researcher.press("Check", only_column="trial_type", only_values="rate")
    assert "192 responses by 8 participants, to 24 items" in researcher.text
    return researcher.press("Save and see the scores")


@needs_shared
@on_sqlite
@pytest.mark.parametrize("name", ["items.csv", "scores_as_circulated.csv"])
def test_uploaded_scores_get_the_comparison_of_the_command(app, researcher, command, name):
    file = SHARED_DATA / "daland2011" / name
    researcher.get("/admin/import").press("Read the scores", scores=upload(file.read_bytes()))
    researcher.press("Compare with the models")
    run_jobs(app, quick)
    assert "bigram:syl" in researcher.get(f"{STUDY}/comparison").page.table.text
    options = ["--human", "score", "--by", "attestedness", "--model", "bigram"]
    printed, shown = (
        {(row["model"], row["subset"]): row["r"] for row in rows}
        for rows in (
            rows_of(command("compare", file, *options).stdout),
            researcher.csv(f"{STUDY}/comparison.csv"),
        )
    )
    assert len(printed) == 8 and printed.items() <= shown.items()


def test_uploaded_responses_are_scored_and_an_outside_model_joins(app, researcher):
    import_ratings(researcher)
    means = [fmean(r for _, item, r in ratings() if item == name) for name in NAMES]
    scores = researcher.csv(f"{STUDY}/scores.csv")
    assert [float(row["score"]) for row in scores] == pytest.approx(means)
    assert len(researcher.csv(f"{STUDY}/scores.csv?by=onset")) == 8
    assert "lack one" in researcher.get(f"{STUDY}/comparison").text

    outside = "Item;Mine\n" + "".join(
        f"{name};{n},5\n" for n, name in reversed([*enumerate(NAMES)])
    )
    researcher.get(f"{STUDY}/predictions").press("Add them", outside=upload(outside))
    (row,) = researcher.csv(f"{STUDY}/comparison.csv")
    assert row["model"] == "Mine" and float(row["r"]) == pytest.approx(
        correlation(means, range(24))
    )
    researcher.get(f"{STUDY}/predictions").press("Remove Mine")
    assert researcher.get(f"{STUDY}/comparison.csv").status == 404


@on_sqlite
def test_a_regression_from_the_form_is_that_of_the_command(app, researcher, command, tmp_path):
    import_ratings(researcher, items=upload(ITEMS))
    researcher.get(f"{STUDY}/regressions/new")
    researcher.press("Next: random effects", predictor="tail")
    researcher.press("Fit", random=["participant", "onset"], slope=[], title="Tails")
    run_jobs(app, quick)
    page = researcher.get(f"{STUDY}/regressions").page
    link = page.find("h2", string="Tails").find_next("a", string="CSV")["href"]
    (tmp_path / "i").write_text(ITEMS.replace("tail", "TAIL"))
    (tmp_path / "r").write_text(researcher.get(f"{STUDY}/export/responses.csv").response.text)
    options = ["--fixed", "tail", "--random", "participant,onset"]
    printed = command("regress", tmp_path / "r", "--items", tmp_path / "i", *options)
    assert researcher.csv(link) == rows_of(printed.stdout) and len(rows_of(printed.stdout)) == 3


@on_sqlite
def test_judged_items_can_gain_columns_but_not_go(researcher):
    import_ratings(researcher)
    fewer = ITEMS.replace("plata", "other")
    researcher.get(f"{STUDY}/items").press("Read the items", items_text=fewer).press(
        "Save the items"
    )
    assert researcher.status == 400 and "“plata”" in researcher.text
    researcher.get(f"{STUDY}/items").press("Read the items", items_text=ITEMS).press(
        "Save the items"
    )
    assert researcher.csv(f"{STUDY}/items/items.csv") == rows_of(ITEMS)
    assert researcher.get(f"{STUDY}/design").status == 404


@on_sqlite
def test_each_guess_about_responses_is_shown_and_can_be_changed(researcher):
    file = "Pilot,,,,,\nsubject,word,response,task,dialect,email\n" + "".join(
        f"{who},{word},{rating},{task},{dialect},{who}@example.org\n"
        for who, dialect in [("a", "north"), ("b", "south")]
        for word, rating, task in [("wug", 0, "practice"), ("x", 1, "main"), ("y", 3, "main")]
    )
    file += "b,x,999,main,south,b@example.org\n"
    researcher.get("/admin/import").press("Read the responses", responses=upload(file))
    assert researcher.page.find(attrs={"name": "header"})["value"] == "2"
    assert (
        "form of results from Qualtrics" in researcher.press("Read it again", tool="qualtrics").text
    )
    researcher.press("Read it again", tool="table").press("Check")
    for shown in ("4 responses by 2", "999 (1×)", "“practice”: 2", "email: e-mail addresses"):
        assert shown in researcher.text
    assert "to 999" in researcher.press("Check", missing="none").text
    assert researcher.press("Check", scale_start="one").status == 400
    researcher.press("Check", missing="999", keep="0", scale_start="1")
    assert "6 responses by 2 participants, to 3 items, with ratings from 1 to 4" in researcher.text
    researcher.press("Save and see the scores", withhold="dialect")
    first = {"participant": "P001", "item": "wug", "rating": "1", "task": "practice"}
    assert researcher.csv(f"{STUDY}/export/responses.csv")[0] == first


@on_sqlite
def test_choices_keep_their_columns_too(researcher):
    file = "subject,left,right,response,rt\na,x,y,0,700\na,y,z,1,800\nb,z,x,1,900\nb,y,z,0,600\n"
    researcher.get("/admin/import").press("Read the responses", responses=upload(file))
    researcher.press("Check", left_answer="0").press("Save and see the scores")
    rows = researcher.csv(f"{STUDY}/export/responses.csv")
    assert [row["chosen"] + row["rt"] for row in rows] == ["x700", "z800", "x900", "y600"]


@on_sqlite
def test_regress_fits_only_the_counted_and_can_use_any_column(command, tmp_path):
    rows = [
        f"{who},{item},{rating},{'north' if who[-1] in '0246' else 'south'},{at % 7}"
        for at, (who, item, rating) in enumerate(ratings())
    ]
    header = "participant,item,rating,dialect,latency"
    files = {
        "items": ITEMS,
        "clean": "\n".join([header, *rows]),
        "all": "\n".join(
            [f"{header},kind,status", *(f"{row},main,counted" for row in rows)]
            + [f"out,{name},1,north,0,main,excluded" for name in NAMES]
            + ["s0,wug,6,north,0,practice,counted", f"s0,{NAMES[0]},999,north,0,main,counted"]
        ),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    options = ["--items", tmp_path / "items", "--fixed", "dialect + latency", "--random", "item"]
    clean, whole = (command("regress", tmp_path / n, *options).stdout for n in ("clean", "all"))
    assert whole == clean
    assert [row["term"] for row in rows_of(clean)][1:] == ["dialectsouth", "latency"]
