"""Adding, replacing and levelling a study's recordings. Serving the survey never imports this."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from statistics import median

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import is_frozen
from wordlikeness.db.tables import Recording, ReplacedRecording, Response, Study
from wordlikeness.design.media import SOUND_ENDINGS, without_ending
from wordlikeness.design.parts import find_repeats, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import refuse_problems
from wordlikeness.readers.sound import decode_sound, read_sound, write_wav
from wordlikeness.studies.hearing import heard_answers
from wordlikeness.studies.recordings import recordings_of

MAX_DECODED_BYTES = 500_000_000  # in one upload
USUAL_LOUDNESS = -23.0
HEADROOM_DECIBELS = 1.0


@dataclass(frozen=True)
class DecodedFile:
    name: str
    content: bytes  # WAV
    seconds: float
    loudness: float | None
    fingerprint: str  # of the sound before any levelling


def decode_files(files: Sequence[tuple[str, bytes]]) -> list[DecodedFile]:
    """Turn named files into the form that is served, or refuse them all and name each fault."""
    named = [(PurePosixPath(nfc(name)).name, content) for name, content in files]
    repeated = find_repeats(without_ending(name) for name, _ in named)
    problems = [f"{stem}: several files have this name" for stem in repeated]
    decoded, size = [], 0
    for name, content in named:
        try:
            decoded.append(_decode_file(name, content))
        except UserError as error:
            problems.append(f"{name}: {error}")
            continue
        size += len(decoded[-1].content)
        if size > MAX_DECODED_BYTES:
            limit = MAX_DECODED_BYTES // 10**6
            problems.append(f"Decoded, these files pass {limit} MB. Upload them in parts")
            break
    refuse_problems("No recording was stored.", [f"{problem}." for problem in problems])
    return decoded


def store_recordings(session: Session, study: Study, files: Iterable[DecodedFile]) -> list[str]:
    """Store each file in place of any of the same name, whatever its ending.

    Once people have taken part, a changed sound is a new version: the old one is kept, and the
    answers to it leave the results. Returns the names of those that got a new version.
    """
    with writing(session):
        lock(session, study)
        frozen = is_frozen(session, study)
        stored = {without_ending(old.name): old for old in recordings_of(session, study).values()}
        levels = [old.loudness for old in stored.values() if old.levelled and old.loudness]
        replaced: list[str] = []
        for file in files:
            recording = stored.get(without_ending(file.name))
            if recording is None:
                recording = Recording(study_id=study.id)
            elif frozen and recording.fingerprint == file.fingerprint:
                continue
            elif frozen:
                if not replaced:
                    _name_versions_heard(session, study)
                _keep_old_version(session, recording)
                replaced.append(file.name)
            # A running study cannot be levelled anew, so a replacement is brought to its level.
            recording.levelled = frozen and bool(levels)
            _fill(recording, _at_loudness(file, median(levels)) if recording.levelled else file)
            session.add(recording)
    return replaced


def level_recordings(session: Session, study: Study) -> float:
    """Give every recording one loudness, the usual one or the highest at which none clips."""
    _require_unheard(session, study)
    files = {
        found: DecodedFile(old.name, old.content, old.seconds, old.loudness, old.fingerprint)
        for found, old in recordings_of(session, study).items()
        if old.seconds and old.fingerprint and old.loudness is not None
    }
    if not files:
        raise UserError("There is no sound to level.")
    ceiling = min(decode_sound(file.content).highest_loudness or 0 for file in files.values())
    loudness = min(USUAL_LOUDNESS, ceiling - HEADROOM_DECIBELS)
    levelled = {found: _at_loudness(file, loudness) for found, file in files.items()}
    with writing(session):
        lock(session, study)
        _require_unheard(session, study)
        stored = recordings_of(session, study)
        for found, file in levelled.items():
            if stored[found].fingerprint != file.fingerprint:
                raise UserError(f"{file.name} has just been replaced. Please level them again.")
            _fill(stored[found], file)
            stored[found].levelled = True
    return loudness


def set_answers_counted(
    session: Session, study: Study, recording_id: int, version: int, counted: bool
) -> None:
    """Decide whether the answers to a replaced version enter the results."""
    of_this_study = select(Recording.id).where(Recording.study_id == study.id)
    with writing(session):
        session.execute(
            update(ReplacedRecording)
            .filter_by(recording_id=recording_id, version=version)
            .where(ReplacedRecording.recording_id.in_(of_this_study))
            .values(answers_count=counted)
        )


def _decode_file(name: str, content: bytes) -> DecodedFile:
    if without_ending(name) == name or "\0" in name:
        raise UserError(f"the name must end in {', '.join(SOUND_ENDINGS)}")
    sound = read_sound(content)
    wav = write_wav(sound)
    return DecodedFile(name, wav, sound.seconds, sound.loudness, hashlib.sha256(wav).hexdigest())


def _at_loudness(file: DecodedFile, decibels: float) -> DecodedFile:
    sound = decode_sound(file.content).with_loudness(decibels)
    return replace(file, content=write_wav(sound), loudness=sound.loudness)


def _fill(recording: Recording, file: DecodedFile) -> None:
    for name, value in vars(file).items():
        setattr(recording, name, value)
    recording.media_type, recording.problem = "audio/wav", None


def _keep_old_version(session: Session, recording: Recording) -> None:
    kept = {name: getattr(recording, name) for name in ("version", "name", "media_type", "content")}
    session.add(ReplacedRecording(recording_id=recording.id, **kept))
    recording.version += 1


def _name_versions_heard(session: Session, study: Study) -> None:
    """Answers that name no version were given to those that are about to be replaced."""
    named = [
        {
            "participant_id": answer.participant_id,
            "trial_number": answer.trial_number,
            "recordings": answer.version_numbers,
        }
        for answer in heard_answers(session, study, Response.recordings.is_(None))
    ]
    if named:
        session.execute(update(Response), named)


def _require_unheard(session: Session, study: Study) -> None:
    if is_frozen(session, study):
        raise UserError("People have taken part, so the recordings cannot be levelled.")
