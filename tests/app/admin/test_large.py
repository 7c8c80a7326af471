"""Long tables, and results that are kept until the data change."""

import io
import math
import random
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from flask import Flask
from sqlalchemy import update

from tests.actors import Person, open_study, small_definition
from tests.needs import on_sqlite
from wordlikeness.accounts import first_researcher
from wordlikeness.admin.paging import paginate
from wordlikeness.analysis.plots.charts import render
from wordlikeness.analysis.plots.figures import plot_scores
from wordlikeness.analysis.plots.preview import render_preview
from wordlikeness.analysis.regression.fitter import Fitter
from wordlikeness.analysis.regression.specification import Counts
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Participant, Response, now
from wordlikeness.design.definition import Item
from wordlikeness.export import archive
from wordlikeness.export.archive import build_archive
from wordlikeness.modelling.predictions import Predictions
from wordlikeness.results.judgements import judgements_of
from wordlikeness.studies.editing import change_study
from wordlikeness.studies.manage import create_study
from wordlikeness.studies.simulation import simulate

STUDY = "/admin/studies/words"


def page_of(query, rows, keys, **options):
    with Flask(__name__).test_request_context(f"/?{query}"):
        return paginate(rows, keys, **options)


@pytest.mark.parametrize(
    ("query", "cells", "expected"),
    [
        ("sort=1", ["P10", "p9", "", "P1000"], ["p9", "P10", "P1000", ""]),
        ("sort=-1", [0, None, 2.5, -math.inf, -1], [2.5, 0, -1, -math.inf, None]),
        ("sort=1", ["nan", "10", "-3", "inf", "0.5"], ["-3", "0.5", "10", "inf", "nan"]),
        ("find=+E\u0301", ["blé", "ble", None, "É"], ["blé", "É"]),
        ("find=.*", ["a", "a.*"], ["a.*"]),
        ("sort=9&page=-4", [2, 1], [2, 1]),
        ("sort=x&page=99999999999999999999", [2, 1], [2, 1]),
    ],
)
def test_rows_are_sorted_and_searched_as_a_reader_expects(query, cells, expected):
    assert [row[0] for row in page_of(query, [(cell,) for cell in cells], [0]).rows] == expected


def test_the_pages_together_hold_each_row_once_and_in_order():
    rng = random.Random(1)
    for size in range(1, 12):
        rows = [(rng.choice([math.nan, 1.0, 2.0, 3.0]), n) for n in range(rng.randrange(40))]
        last = page_of("", rows, [0], size=size).last
        pages = [page_of(f"sort=-1&page={n}", rows, [0], size=size) for n in range(1, last + 1)]
        expected = sorted(rows, key=lambda row: 0 if math.isnan(row[0]) else -row[0])
        assert [row for page in pages for row in page.rows] == expected


def names_in(researcher, caption):
    return [th.text.strip() for th in researcher.page.select(f'[aria-label="{caption}"] tbody th')]


@on_sqlite
def test_every_item_can_be_reached_without_javascript(session, researcher):
    open_study(session, items=[{"name": f"w{n}"} for n in range(250)])
    assert len(names_in(researcher.get(f"{STUDY}/items"), "Items")) == 100
    assert names_in(researcher.follow("3"), "Items")[-1] == "w249"
    assert names_in(researcher.follow("item").follow("item"), "Items")[:2] == ["w249", "w248"]
    assert names_in(researcher.follow("Next page"), "Items")[0] == "w149"
    kept = {field["name"]: field["value"] for field in researcher.page.select("#search input")}
    assert kept == {"sort": "-1"}
    researcher.get(f"{STUDY}/items?sort=-1&find=W7")
    assert names_in(researcher, "Items") == [*(f"w{n}" for n in range(79, 69, -1)), "w7"]
    assert "11 of 250 found" in researcher.text


def test_kept_results_follow_exclusion_and_inclusion(app, session, researcher):
    open_study(session, participants=4)
    for choice in (0, 1, 5):
        Person(app).start().finish(lambda number, answers, choice=choice: answers[choice])

    def read_means():
        tables = (f"{STUDY}/scores.csv", f"{STUDY}/conditions.csv?by=item")
        rows = [researcher.csv(url)[0] for url in tables]
        return {float(row.get("score") or row["mean"]) for row in rows}

    assert read_means() == {3}
    researcher.get(f"{STUDY}/participants?sort=-1").press("Exclude P003")
    assert researcher.url.endswith("/participants?sort=-1")
    assert read_means() == {1.5}
    researcher.get(f"{STUDY}/participants").press("Include P003")
    assert read_means() == {3}


@on_sqlite
def test_the_balance_report_and_the_audit_follow_an_edit(session, researcher):
    study = open_study(session, participants=4)
    assert "With 4 participants" in researcher.get(f"{STUDY}/blocks").text
    assert "blick" in names_in(researcher.get(f"{STUDY}/audit"), "Audit")
    items = [Item(name=name, transcription="S N IH1 K") for name in ("snick", "snik")]
    change_study(session, study, participants=6, items=items)
    assert "With 6 participants" in researcher.get(f"{STUDY}/blocks").text
    assert names_in(researcher.get(f"{STUDY}/audit"), "Audit") == ["snick", "snik"]


@on_sqlite
def test_simulating_and_exporting_say_how_far_they_are(session):
    study = create_study(session, "words", small_definition(), first_researcher(session))
    simulating, exporting = [], []
    simulate(session, study, lambda share, activity: simulating.append(share))
    none = Predictions(pd.DataFrame({"item": []}))
    build_archive(session, study, none, lambda *report: exporting.append(report))
    exporting = [share for share, activity in exporting if activity.startswith("Writing")]
    assert simulating == [0, 0.5]
    assert exporting == sorted(exporting) and 0.8 < exporting[-1] < 1


@on_sqlite
def test_the_zip_fits_a_regression_once_for_each_change_of_the_data(session, monkeypatch):
    items = [{"name": f"w{n}", "attributes": {"condition": "ab"[n % 2]}} for n in range(12)]
    definition = small_definition(items=items, participants=8)
    study = create_study(session, "words", definition, first_researcher(session))
    simulate(session, study)
    fits, fit = [], Fitter.fit
    monkeypatch.setattr(Fitter, "fit", lambda *given: fits.append(1) or fit(*given))

    def export_script():
        content = build_archive(session, study, Predictions(pd.DataFrame({"item": []})))
        return zipfile.ZipFile(io.BytesIO(content)).read("analysis.R")

    script = export_script()
    assert (export_script(), len(fits)) == (script, 1)
    with writing(session):
        session.execute(update(Participant).values(finished_at=now()))
    assert (export_script(), len(fits)) == (script, 2)
    monkeypatch.setattr(archive, "request_offered_fits", lambda *given, refit=False: [])
    assert (export_script(), len(fits)) == (script, 3)  # the script's own fit keeps the same terms


def test_a_stored_fit_opens_with_a_count_that_is_no_longer_kept():
    assert Counts.model_validate({"items": 4, "outside_subset": 0}) == Counts(items=4)


def test_a_plot_of_thousands_is_light_on_a_page_and_keeps_its_size():
    def plot(count):
        scores = np.random.default_rng(1).normal(size=count)
        return plot_scores(pd.DataFrame({"item": map(str, range(count)), "score": scores}))

    assert render_preview(plot(50)) == render(plot(50), "svg")
    drawing, preview = render(plot(2000), "svg"), render_preview(plot(2000))
    assert len(preview) < 100_000 < len(drawing)
    sizes = [ElementTree.fromstring(each).get("viewBox") for each in (drawing, preview)]
    assert sizes[0] == sizes[1]


@on_sqlite
def test_someone_who_is_given_a_used_number_is_not_taken_for_its_first_holder(app, session):
    """As after a restored backup."""
    study = open_study(session)
    person = Person(app).start()
    person.finish(lambda number, answers: answers[0])
    session.rollback()
    assert set(judgements_of(session, study).score_table()["score"]) == {1}
    with writing(session):
        session.execute(update(Response).values(answer="4"))
        session.execute(update(Participant).values(finished_at=now()))
    assert set(judgements_of(session, study).score_table()["score"]) == {4}
