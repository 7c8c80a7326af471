"""Storing a study's recordings, and matching its stimuli with them."""

from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import is_frozen
from wordlikeness.db.tables import Recording, Study
from wordlikeness.design.definition import StudyDefinition, nfc
from wordlikeness.models.errors import UserError

MAX_RECORDING_BYTES = 20_000_000
# What every current browser plays, and how such a file begins.
FORMATS = {
    ".wav": ("audio/wav", (b"RIFF",)),
    ".mp3": ("audio/mpeg", (b"ID3", b"\xff")),
    ".m4a": ("audio/mp4", (b"\0\0\0",)),
    ".flac": ("audio/flac", (b"fLaC", b"ID3")),
    ".ogg": ("audio/ogg", (b"OggS",)),
}


def store_recordings(session: Session, study: Study, files: Mapping[str, bytes]) -> None:
    """All or none. A file replaces any earlier one of the same name, whatever its ending."""
    paths = {PurePosixPath(nfc(name)): content for name, content in files.items()}
    problems = [f"{path}: {p}" for path, content in paths.items() if (p := _problem(path, content))]
    stems = Counter(path.stem for path in paths)
    problems += [
        f"{stem}: there are several files of this name" for stem, n in stems.items() if n > 1
    ]
    if problems:
        raise UserError("\n".join(["No recording was stored.", *problems[:20]]))
    with writing(session):
        lock(session, study)
        if is_frozen(session, study):
            raise UserError("People have taken part, so the recordings cannot change.")
        names = recording_names(session, study)
        replaced = [found for found, name in names.items() if PurePosixPath(name).stem in stems]
        session.execute(delete(Recording).where(Recording.id.in_(replaced)))
        for path, content in paths.items():
            media_type, _ = FORMATS[path.suffix.lower()]
            session.add(
                Recording(study_id=study.id, name=path.name, media_type=media_type, content=content)
            )


def _problem(path: PurePosixPath, content: bytes) -> str:
    if path.suffix.lower() not in FORMATS or "\0" in path.name:
        return f"the name must end in {', '.join(FORMATS)}"
    if len(content) > MAX_RECORDING_BYTES:
        return f"it is larger than {MAX_RECORDING_BYTES // 10**6} MB"
    _, beginnings = FORMATS[path.suffix.lower()]
    return (
        "" if content.startswith(beginnings) else f"it is empty, or not really a {path.suffix} file"
    )


def recording_names(session: Session, study: Study) -> dict[int, str]:
    stored = select(Recording.id, Recording.name).where(Recording.study_id == study.id)
    return dict(session.execute(stored).all())


def recording_ids(
    session: Session, study: Study, definition: StudyDefinition
) -> dict[str, int | None]:
    """Each stimulus's recording: the file that its item names, or else the one named after it."""
    files = {name: found for found, name in recording_names(session, study).items()}
    files = {PurePosixPath(name).stem: found for name, found in files.items()} | files
    wanted = {stimulus: stimulus for trial in definition.extra_trials for stimulus in trial}
    wanted |= {item.name: item.recording or item.name for item in definition.items}
    return {stimulus: files.get(nfc(name)) for stimulus, name in wanted.items()}


def missing_recordings(session: Session, study: Study, definition: StudyDefinition) -> list[str]:
    if definition.audio is None:
        return []
    found = recording_ids(session, study, definition)
    return [stimulus for stimulus, recording_id in found.items() if recording_id is None]


def require_recordings(session: Session, study: Study, definition: StudyDefinition) -> None:
    if missing := missing_recordings(session, study, definition):
        raise UserError(
            f"The survey cannot run without all its recordings. Missing: {len(missing)}, "
            f"such as the one for “{missing[0]}”."
        )
