"""The sounds behind a personal link, and the page's reports of playing them."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from wordlikeness.db.tables import Recording, StoredTrial
from wordlikeness.participants import sound_check
from wordlikeness.participants.playback import PlayCounts, record_playback
from wordlikeness.participants.visit import Visit
from wordlikeness.studies.recordings import recording_ids
from wordlikeness.survey.answer_fields import read_whole_number
from wordlikeness.survey.personal_views import current_visit
from wordlikeness.survey.rendering import keep_forms_when_unavailable
from wordlikeness.web.database import db

pages = Blueprint("sounds", __name__, url_prefix="/p/<token>")
keep_forms_when_unavailable(pages)


@pages.get("/beeps")
def beeps(token: str) -> ResponseReturnValue:
    count = sound_check.beep_count(current_visit(token).participant)
    return sound_check.make_beeps(count), {"Content-Type": "audio/wav"}


@pages.get("/recording/<int(max=9999):number>/<int(max=1):side>")
def recording(token: str, number: int, side: int) -> ResponseReturnValue:
    """Addressed by its place in the list, so the URL says nothing about the item."""
    visit = current_visit(token)
    stimuli = _audio_trial(visit, number).stimuli
    if side >= len(stimuli):
        abort(404)
    found = recording_ids(db(), visit.participant.study, visit.definition)[stimuli[side]]
    stored = db().get_one(Recording, found or abort(404))
    if stored.problem:  # a browser might play a part of it, and take an answer to that
        abort(404)
    headers = {"Content-Type": stored.media_type, "X-Recording-Version": str(stored.version)}
    return stored.content, headers


@pages.post("/playback/<int(max=9999):number>")
def report_playback(token: str, number: int) -> ResponseReturnValue:
    visit = current_visit(token)
    _audio_trial(visit, number)
    counts = (
        read_whole_number(request.form.get(name)) or 0 for name in ("started", "heard", "failed")
    )
    record_playback(db(), visit.participant, number, PlayCounts(*counts))
    return "", 204


def _audio_trial(visit: Visit, number: int) -> StoredTrial:
    participant = visit.participant
    if visit.step != "task":
        abort(404)
    key = (participant.study_id, participant.list_number, number)
    trial = db().get(StoredTrial, key) or abort(404)
    return trial if visit.definition.block_named(trial.block).audio else abort(404)
