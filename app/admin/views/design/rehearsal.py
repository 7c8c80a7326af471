"""How many participants a study needs, from simulated ones."""

from flask import Blueprint, abort, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.rehearsal import RehearsalForm
from wordlikeness.admin.replies import frame_download
from wordlikeness.admin.results import IMAGE_FORMAT, TABLE_FORMAT, figure_reply
from wordlikeness.analysis.plots.charts import Format
from wordlikeness.analysis.plots.rehearsal import plot_rehearsal
from wordlikeness.analysis.rehearsal.power import Rehearsal
from wordlikeness.db.tables import Study
from wordlikeness.results.rehearsals import (
    find_last_rehearsal,
    list_possible_pilots,
    request_rehearsal,
)
from wordlikeness.web.database import db

pages = Blueprint("rehearsal", __name__, url_prefix="/studies/<slug>")


@pages.route("/rehearsal", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    last = find_last_rehearsal(db(), study)
    form = RehearsalForm(g.definition, list_possible_pilots(db(), g.researcher), last)
    if form.validate_on_submit():
        with form.errors_shown():
            request_rehearsal(db(), study, form.read_question(), form.pilots.get(form.pilot.data))
            return redirect(url_for(".index"), 303)
    return render_template("admin/design/rehearsal.html", form=form, last=last)


@pages.get(f"/rehearsal.{TABLE_FORMAT}")
def table(study: Study, table_format: str) -> ResponseReturnValue:
    found = _find_result(study)
    caption, note = "Power by number of participants", " ".join([found.verdict, *found.notes])
    return frame_download("rehearsal", found.table, table_format, caption, note, simulated=True)


@pages.get(f"/rehearsal.{IMAGE_FORMAT}")
def image(study: Study, image_format: Format) -> ResponseReturnValue:
    return figure_reply("rehearsal", plot_rehearsal(_find_result(study)), image_format)


def _find_result(study: Study) -> Rehearsal:
    last = find_last_rehearsal(db(), study)
    if last is None or last.result is None:
        abort(404, "This study has no finished rehearsal.")
    return last.result
