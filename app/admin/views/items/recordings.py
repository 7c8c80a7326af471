"""Audio stimuli: uploaded together, and matched by file name."""

from functools import partial
from io import BytesIO

from flask import Blueprint, abort, g, send_file, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_study
from wordlikeness.admin.forms.recordings import RecordingsForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.tables import Recording, ReplacedRecording, Study
from wordlikeness.studies import hearing
from wordlikeness.studies.recording_edits import level_recordings, set_answers_counted
from wordlikeness.studies.recordings import find_doubtful, recording_ids, recordings_of
from wordlikeness.web.database import db

pages = Blueprint("recordings", __name__, url_prefix="/studies/<slug>/recordings")

RECORDING = "/<id:recording_id>"
VERSION = f"{RECORDING}/<int(max=999999):version>"


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    stored = recordings_of(db(), study)
    matched = recording_ids(db(), study, g.definition)
    replaced = hearing.replaced_recordings(db(), study)
    return edit_study(
        study,
        partial(RecordingsForm, has_recordings=bool(stored)),
        "items/recordings",
        stored=stored,
        matched=matched,
        doubts=find_doubtful(matched, stored),
        trouble=hearing.find_sound_trouble(db(), study),
        replaced=replaced,
        answers=hearing.count_answers_by_version(db(), study) if replaced else {},
    )


@pages.post("/level")
def level(study: Study) -> ResponseReturnValue:
    loudness = level_recordings(db(), study)
    return redirect_with_message(f"The recordings are now at {loudness:.1f} dB.", url_for(".index"))


@pages.post(f"{VERSION}/<any(count, omit):decision>")
def decide_on_answers(
    study: Study, recording_id: int, version: int, decision: str
) -> ResponseReturnValue:
    set_answers_counted(db(), study, recording_id, version, counted=decision == "count")
    outcome = "count in" if decision == "count" else "are left out of"
    return redirect_with_message(f"Those answers {outcome} the results.", url_for(".index"))


@pages.get(RECORDING)
@pages.get(VERSION)
def listen(study: Study, recording_id: int, version: int | None = None) -> ResponseReturnValue:
    present = db().get(Recording, recording_id)
    if present is None or present.study_id != study.id:
        abort(404)
    stored = present if version is None else db().get(ReplacedRecording, (recording_id, version))
    if stored is None:
        abort(404)
    response = send_file(BytesIO(stored.content), stored.media_type)
    response.headers["Cache-Control"] = "no-store"
    return response
