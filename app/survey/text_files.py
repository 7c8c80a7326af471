"""The pictures and recordings in a study's texts."""

from io import BytesIO

from flask import Blueprint, abort, send_file
from flask.typing import ResponseReturnValue

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Study
from wordlikeness.design.media import is_sound, list_files_in, list_text_files
from wordlikeness.participants.entry import find_survey
from wordlikeness.studies.manage import SLUG
from wordlikeness.studies.pictures import PICTURE_TYPE, find_picture
from wordlikeness.studies.recordings import find_recording
from wordlikeness.survey.personal_views import current_visit
from wordlikeness.web.database import db

pages = Blueprint("text_files", __name__)


@pages.get("/s/<slug>/file/<name>")
def before_consent(slug: str, name: str) -> ResponseReturnValue:
    study = find_survey(db(), slug) if SLUG.fullmatch(slug) else None
    if study is None or study.state != "open":
        abort(404)
    return _send(study, name, list_files_in(definition_of(study).texts.consent))


@pages.get("/p/<token>/file/<name>")
def after_consent(token: str, name: str) -> ResponseReturnValue:
    visit = current_visit(token)
    return _send(visit.participant.study, name, list_text_files(visit.definition))


def _send(study: Study, name: str, allowed: list[str]) -> ResponseReturnValue:
    """Only what a text shows: no stimulus can be had by its name."""
    if name not in allowed:
        abort(404)
    if is_sound(name):
        recording = find_recording(db(), study, definition_of(study), name) or abort(404)
        return send_file(BytesIO(recording.content), recording.media_type, max_age=0)
    picture = find_picture(db(), study, name) or abort(404)
    return picture.content, {"Content-Type": PICTURE_TYPE}
