"""Opening and closing a study, previewing it, and watching its lists fill."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Study, StudyState
from wordlikeness.models.errors import UserError
from wordlikeness.participants import progress
from wordlikeness.participants.entry import start_preview
from wordlikeness.studies.hearing import find_sound_trouble
from wordlikeness.studies.manage import set_state
from wordlikeness.studies.recordings import require_recordings
from wordlikeness.web.database import db

pages = Blueprint("progress", __name__, url_prefix="/studies/<slug>")


@pages.get("/progress")
def index(study: Study) -> ResponseReturnValue:
    return render_template(
        "admin/recruit/progress.html",
        places=progress.places(db(), study),
        trouble=find_sound_trouble(db(), study),
        lists=progress.list_progress(db(), study),
        statuses=progress.status_counts(db(), study),
    )


@pages.post("/state/<any(open, paused, closed):state>")
def change_state(study: Study, state: StudyState) -> ResponseReturnValue:
    set_state(db(), study, state)
    return redirect_with_message(f"The study is {state}.", url_for(".index"))


@pages.post("/preview")
def preview(study: Study) -> ResponseReturnValue:
    if study.imported is not None:
        raise UserError("This study was collected elsewhere, so there is no survey to preview.")
    require_recordings(db(), study, definition_of(study))
    return redirect(url_for("survey.show", token=start_preview(db(), study).link), 303)
