"""Opening and closing a study, previewing it, and watching its lists fill."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.admin.replies import done
from app.db.request import db
from app.db.tables import Study, StudyState
from app.studies import progress
from app.studies.manage import set_state
from app.studies.recordings import require_recordings
from app.studies.stored import definition_of
from app.survey.entry import start_preview
from models.errors import UserError

pages = Blueprint("progress", __name__, url_prefix="/studies/<slug>")


@pages.get("/progress")
def index(study: Study) -> ResponseReturnValue:
    return render_template(
        "admin/progress.html",
        places=progress.places(db(), study),
        lists=progress.list_progress(db(), study),
        statuses=progress.status_counts(db(), study),
    )


@pages.post("/state/<any(open, paused, closed):state>")
def change_state(study: Study, state: StudyState) -> ResponseReturnValue:
    set_state(db(), study, state)
    return done(f"The study is {state}.", url_for(".index"))


@pages.post("/preview")
def preview(study: Study) -> ResponseReturnValue:
    if study.imported is not None:
        raise UserError("This study was collected elsewhere, so there is no survey to preview.")
    require_recordings(db(), study, definition_of(study))
    return redirect(url_for("survey.show", token=start_preview(db(), study).link), 303)
