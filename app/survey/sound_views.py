"""The sounds and trials' pictures behind a personal link, and reports of playing."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from wordlikeness.db.tables import StoredTrial
from wordlikeness.design.presentation import Presentation, present_trial
from wordlikeness.participants import headphones, sound_check
from wordlikeness.participants.playback import PlayCounts, PlayReport, record_playback
from wordlikeness.participants.visit import Visit
from wordlikeness.studies.pictures import PICTURE_TYPE, find_picture
from wordlikeness.studies.recordings import find_recording
from wordlikeness.survey.answer_fields import read_whole_number
from wordlikeness.survey.crowding import write_in_group
from wordlikeness.survey.personal_views import current_visit
from wordlikeness.survey.rendering import keep_forms_when_unavailable
from wordlikeness.web.database import db

pages = Blueprint("sounds", __name__, url_prefix="/p/<token>")
keep_forms_when_unavailable(pages)


@pages.get("/beeps")
def beeps(token: str) -> ResponseReturnValue:
    count = sound_check.draw_beep_count(current_visit(token).participant)
    return sound_check.make_beeps(count), {"Content-Type": "audio/wav"}


@pages.get(f"/tones/<int(min=1, max={headphones.ROUNDS}):number>")
def tones(token: str, number: int) -> ResponseReturnValue:
    order = sound_check.draw_tone_orders(current_visit(token).participant)[number - 1]
    return headphones.make_tones(order), {"Content-Type": "audio/wav"}


@pages.get("/picture/<int(max=9999):number>")
def picture(token: str, number: int) -> ResponseReturnValue:
    visit = current_visit(token)
    name = _present(visit, number).picture or abort(404)
    stored = find_picture(db(), visit.participant.study, name) or abort(404)
    return stored.content, {"Content-Type": PICTURE_TYPE}


@pages.get("/recording/<int(max=9999):number>/<int(max=99):place>")
def recording(token: str, number: int, place: int) -> ResponseReturnValue:
    """Addressed by its place in the list, so the URL says nothing about the item."""
    visit = current_visit(token)
    names, study = _present(visit, number).recordings, visit.participant.study
    if place >= len(names):
        abort(404)
    stored = find_recording(db(), study, visit.definition, names[place]) or abort(404)
    if stored.problem:  # a browser might play a part of it, and take an answer to that
        abort(404)
    headers = {"Content-Type": stored.media_type, "X-Recording-Version": str(stored.version)}
    return stored.content, headers


@pages.post("/playback/<int(max=9999):number>")
def report_playback(token: str, number: int) -> ResponseReturnValue:
    visit = current_visit(token)
    if not _present(visit, number).recordings:
        abort(404)
    counts = (
        read_whole_number(request.form.get(name)) or 0 for name in ("started", "heard", "failed")
    )
    report = PlayReport(visit.participant.id, number, PlayCounts(*counts))
    write_in_group("answering", record_playback, report)
    return "", 204


def _present(visit: Visit, number: int) -> Presentation:
    participant = visit.participant
    if visit.step != "task":
        abort(404)
    key = (participant.study_id, participant.list_number, number)
    trial = db().get(StoredTrial, key) or abort(404)
    return present_trial(visit.definition, trial.planned)
