"""Setting a pilot aside, so that the study can be corrected and opened afresh at the same link.

The pilot becomes a study of its own, with the definition and lists that its participants had.
So nothing that counts, scores or publishes the main study can meet their answers, while their
links, payment, withdrawal and downloads work as before.
"""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, is_frozen, list_count, main_study_of
from wordlikeness.db.tables import (
    Consent,
    Participant,
    PastVersion,
    Picture,
    Pilot,
    Plan,
    Recording,
    ReplacedRecording,
    Response,
    Slot,
    StoredTrial,
    Study,
)
from wordlikeness.jobs.queue import forget_results
from wordlikeness.models.errors import UserError
from wordlikeness.studies.lists import copy_rows, resize_slots
from wordlikeness.studies.manage import free_slug
from wordlikeness.studies.recordings import recordings_of

_NOT_INHERITED = ("id", "slug", "state")


def set_pilot_aside(session: Session, study: Study) -> Study:
    """Move everyone who has taken part into a new study, the pilot, and make this one a draft."""
    with writing(session):
        lock(session, study)
        if study.source != "survey" or main_study_of(session, study):
            raise UserError("Only the participants of a survey can be set aside, and only once.")
        if not is_frozen(session, study):
            raise UserError("Nobody has taken part, so there is no pilot to set aside.")
        pilot = _twin_of(session, study)
        _move_participants(session, study, pilot)
        _move_replaced_recordings(session, study, pilot)
        session.execute(update(Plan).filter_by(study_id=study.id).values(begun_were_pilot=True))
        study.state, study.version, study.declined = "draft", 1, 0
        resize_slots(session, study, definition_of(study), list_count(session, study))
        forget_results(session, study.id)
    return pilot


def _twin_of(session: Session, study: Study) -> Study:
    """It takes no newcomers, but those who are at work can finish."""
    names = [name for name in Study.__table__.columns.keys() if name not in _NOT_INHERITED]  # noqa: SIM118
    pilot = Study(
        slug=free_slug(session, f"{study.slug[:44]}-pilot"),
        state="closed" if study.state == "closed" else "paused",
        **{name: getattr(study, name) for name in names},
    )
    session.add(pilot)
    session.flush()
    session.add(Pilot(study_id=pilot.id, main_study_id=study.id))
    for table in (StoredTrial, Recording, Picture):
        copy_rows(session, table, study.id, pilot.id)
    return pilot


def _move_replaced_recordings(session: Session, study: Study, pilot: Study) -> None:
    """Only the pilot's participants have heard them."""
    copies = {copy.name: found for found, copy in recordings_of(session, pilot).items()}
    for found, recording in recordings_of(session, study).items():
        if recording.version > 1:
            replaced = update(ReplacedRecording).filter_by(recording_id=found)
            session.execute(replaced.values(recording_id=copies[recording.name]))
            recording.version = 1


def _move_participants(session: Session, study: Study, pilot: Study) -> None:
    here = update(Participant).where(Participant.study_id == study.id)
    session.execute(here.where(Participant.number.is_not(None)).values(study_id=pilot.id))
    # Only previews are left, and the versions and consents that they name are about to go.
    versions = {"background_version": 1, "instructions_version": 1, "after_version": None}
    session.execute(here.values(consent_id=None, **versions))
    previews = select(Participant.id).where(Participant.study_id == study.id)
    session.execute(update(Response).where(Response.participant_id.in_(previews)).values(version=1))
    for table in (Slot, Consent, PastVersion):
        session.execute(update(table).where(table.study_id == study.id).values(study_id=pilot.id))
