"""Audio stimuli: uploaded together, and matched by file name."""

from io import BytesIO

from flask import Blueprint, abort, g, request, send_file
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import Changes, edit
from wordlikeness.admin.forms.fields import typed
from wordlikeness.db.tables import Recording, Study
from wordlikeness.studies import recordings
from wordlikeness.web.database import db

pages = Blueprint("recordings", __name__, url_prefix="/studies/<slug>/recordings")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    def changes(frozen: bool) -> Changes:
        files = {
            file.filename: file.read() for file in request.files.getlist("files") if file.filename
        }
        recordings.store_recordings(db(), study, files)
        audio = {"plays": typed("plays"), "show_text": bool(typed("show_text"))}
        return {"audio": audio if typed("audio") else None}

    matched = recordings.recording_ids(db(), study, g.definition)
    names = recordings.recording_names(db(), study)
    unused = sorted(names[found] for found in names.keys() - matched.values())
    return edit(study, "items/recordings", changes, matched=matched, names=names, unused=unused)


@pages.get("/<int(max=999999999):recording_id>")
def listen(study: Study, recording_id: int) -> ResponseReturnValue:
    stored = db().get(Recording, recording_id)
    if stored is None or stored.study_id != study.id:
        abort(404)
    response = send_file(BytesIO(stored.content), stored.media_type)
    response.headers["Cache-Control"] = "no-store"
    return response
