"""Matching a study's stimuli with its stored recordings. `recording_edits` changes them."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import median

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.tables import Recording, Study
from wordlikeness.design.definition import StudyDefinition, nfc
from wordlikeness.design.media import (
    is_sound,
    list_played,
    list_text_files,
    list_trial_pictures,
    without_ending,
)
from wordlikeness.design.parts import quote_names
from wordlikeness.models.errors import UserError
from wordlikeness.studies.pictures import match_pictures


def recordings_of(session: Session, study: Study) -> dict[int, Recording]:
    stored = select(Recording).where(Recording.study_id == study.id).order_by(Recording.name)
    return {recording.id: recording for recording in session.scalars(stored)}


def recording_ids(
    session: Session, study: Study, definition: StudyDefinition
) -> dict[str, int | None]:
    """The recording of each name that a trial or a text plays."""
    files = _list_files(session, study)
    return {name: _match(files, definition, name) for name in _list_heard(definition)}


def list_wanted_recordings(definition: StudyDefinition) -> list[str]:
    """The names of the files that trials and texts call for."""
    return [_name_file(definition, name) for name in _list_heard(definition)]


def find_doubtful(matched: Mapping[str, int | None], stored: Mapping[int, Recording]) -> list[str]:
    """A sentence for each sign of a slip at the microphone, or in naming the files."""
    used = [stored[found] for found in dict.fromkeys(matched.values()) if found]
    by_sound = defaultdict(list)
    for recording in used:
        by_sound[recording.fingerprint or recording.id].append(recording.name)
    doubts = [f"{quote_names(same)} are the same sound." for same in by_sound.values() if same[1:]]
    seconds = {recording.name: recording.seconds for recording in used if recording.seconds}
    usual = median(seconds.values()) if seconds else 0
    if short := [name for name, length in seconds.items() if length < usual / 2]:
        doubts.append(f"Under half the usual length, so perhaps cut short: {quote_names(short)}.")
    return doubts


def find_recording(
    session: Session, study: Study, definition: StudyDefinition, name: str
) -> Recording | None:
    found = _match(_list_files(session, study), definition, name)
    return session.get(Recording, found) if found else None


def _list_files(session: Session, study: Study) -> dict[str, int]:
    stored = select(Recording.name, Recording.id).where(Recording.study_id == study.id)
    return {without_ending(name): found for name, found in session.execute(stored)}


def _list_heard(definition: StudyDefinition) -> list[str]:
    return [*list_played(definition), *filter(is_sound, list_text_files(definition))]


def _name_file(definition: StudyDefinition, name: str) -> str:
    """The file that the item of this name calls for, or else the one of this name."""
    item = definition.items_by_name.get(name)
    return item.recording if item and item.recording else name


def _match(files: dict[str, int], definition: StudyDefinition, name: str) -> int | None:
    wanted = _name_file(definition, name)
    return files.get(nfc(wanted)) or files.get(without_ending(wanted))


class MissingFiles(UserError):
    def __init__(self, kind: str, missing: list[str]) -> None:
        super().__init__(
            f"The survey cannot run without all its {kind}. Missing: {len(missing)}, "
            f"such as the one for “{missing[0]}”."
        )
        self.kind = kind  # recordings or pictures


def _refuse_missing(kind: str, matched: Mapping[str, object], needed: list[str]) -> None:
    if missing := [name for name in needed if name in matched and matched[name] is None]:
        raise MissingFiles(kind, missing)


def require_media(session: Session, study: Study, definition: StudyDefinition) -> None:
    """Refuse a study whose trials lack a recording or a picture.

    A draft is also refused for a broken recording, or for a file that a text lacks.
    """
    matched = recording_ids(session, study, definition)
    in_texts = list_text_files(definition) if study.state == "draft" else []
    played = list_played(definition) if definition.audio else []
    _refuse_missing("recordings", matched, [*played, *in_texts])
    shown = list_trial_pictures(definition)
    _refuse_missing("pictures", match_pictures(session, study, definition), [*shown, *in_texts])
    if study.state == "draft" and definition.audio:
        used = set(matched.values())
        for recording in recordings_of(session, study).values():
            if recording.problem and recording.id in used:
                raise UserError(f"Replace the recording {recording.name}: {recording.problem}.")
