"""Downloads: the data set for publication, single tables, and the private lists."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from wordlikeness.admin.replies import csv_download, download
from wordlikeness.admin.results import predictions_for
from wordlikeness.csv_text import Rows, RowStream
from wordlikeness.db.tables import Study
from wordlikeness.export.archive import build_archive
from wordlikeness.export.workbook import build_workbook
from wordlikeness.models.errors import UserError
from wordlikeness.recruiting.payment import payment_rows
from wordlikeness.results import rows
from wordlikeness.results.regressions import request_offered_fits
from wordlikeness.web.database import db

pages = Blueprint("export", __name__, url_prefix="/studies/<slug>/export")

TABLES: dict[str, Callable[[Session, Study], Rows | RowStream]] = {
    "responses": rows.stream_responses,
    "all-responses": partial(rows.stream_responses, everyone=True, every_trial=True),
    "participants": rows.participant_rows,
    "lists": rows.stream_lists,
    "free-text": rows.free_text_rows,
    "payment": payment_rows,
}


@pages.get("")
def index(study: Study) -> ResponseReturnValue:
    predictions = predictions_for(study)
    fits = request_offered_fits(db(), study, predictions.frame)  # the zip needs them
    return render_template("admin/export/downloads.html", predictions=predictions, fits=fits)


@pages.get("/<name>.csv")
def table(study: Study, name: str) -> ResponseReturnValue:
    return csv_download(name, *(TABLES.get(name) or abort(404))(db(), study))


@pages.get("/study.toml")
def study_file(study: Study) -> ResponseReturnValue:
    return download("study.toml", study.study_file, "application/toml")


@pages.get("/data.<any(zip, xlsx):form>")
def data_set(study: Study, form: str) -> ResponseReturnValue:
    predictions = predictions_for(study)
    if predictions.under_way:
        raise UserError("The models are still training. Wait for them, or cancel their jobs.")
    build = build_archive if form == "zip" else build_workbook
    return download(f"data.{form}", build(db(), study, predictions))
