"""Matching a study's stimuli with its stored recordings. `recording_edits` changes them."""

from pathlib import PurePosixPath

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.tables import Recording, Study
from wordlikeness.design.definition import StudyDefinition, nfc
from wordlikeness.models.errors import UserError

ENDINGS = (".wav", ".mp3", ".m4a", ".flac", ".ogg", ".opus", ".webm", ".aif", ".aiff")


def without_ending(name: str) -> str:
    """What a file and its replacement share: `blick.mp3` replaces `blick.wav`."""
    path = PurePosixPath(nfc(name))
    return path.stem if path.suffix.lower() in ENDINGS else nfc(name)


def recordings_of(session: Session, study: Study) -> dict[int, Recording]:
    stored = select(Recording).where(Recording.study_id == study.id).order_by(Recording.name)
    return {recording.id: recording for recording in session.scalars(stored)}


def recording_ids(
    session: Session, study: Study, definition: StudyDefinition
) -> dict[str, int | None]:
    """Each stimulus's recording: the file that its item names, or else the one named after it."""
    stored = select(Recording.name, Recording.id).where(Recording.study_id == study.id)
    files = {without_ending(name): found for name, found in session.execute(stored)}
    # Before any block plays sound, the files are matched as though all did.
    blocks = [block for block in definition.blocks if block.audio or not definition.audio]
    wanted = {name: name for block in blocks for trial in block.extra_trials for name in trial}
    played = {*wanted, *(item.name for block in blocks for item in definition.items_in(block))}
    wanted |= {i.name: i.recording or i.name for i in definition.items if i.name in played}
    return {
        stimulus: files.get(nfc(name)) or files.get(without_ending(name))
        for stimulus, name in wanted.items()
    }


def require_recordings(session: Session, study: Study, definition: StudyDefinition) -> None:
    """Refuse an audio study that lacks a recording, or a draft that has a broken one."""
    if definition.audio is None:
        return
    matched = recording_ids(session, study, definition)
    if missing := [stimulus for stimulus, found in matched.items() if found is None]:
        raise UserError(
            f"The survey cannot run without all its recordings. Missing: {len(missing)}, "
            f"such as the one for “{missing[0]}”."
        )
    if study.state == "draft":
        used = set(matched.values())
        for recording in recordings_of(session, study).values():
            if recording.problem and recording.id in used:
                raise UserError(f"Replace the recording {recording.name}: {recording.problem}.")
