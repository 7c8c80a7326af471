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
