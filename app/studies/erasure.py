"""Removing personal data for good. Earlier backups still hold it."""

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from wordlikeness.db.engine import flush_log, lock, writing
from wordlikeness.db.stored_studies import main_study_of, with_pilots
from wordlikeness.db.tables import Participant, Playback, Response, Study
from wordlikeness.models.errors import UserError
from wordlikeness.participants.entry import new_link
from wordlikeness.participants.lifecycle import withdraw
from wordlikeness.participants.recruits import digest_id
from wordlikeness.studies.credits import refuse_while_credit_waits


def erase_participant(session: Session, participant: Participant) -> None:
    """Erase one person, unless their credit still depends on their ID."""
    with writing(session):
        lock(session, participant.study)
        lock(session, participant)
        refuse_while_credit_waits(session, participant.study, Participant.id == participant.id)
        erase_personal_data(session, participant)


def erase_personal_data(session: Session, participant: Participant) -> None:
    """The number remains, so that the counts of who came and went stay true, and so does a debt:
    how they ended, their code, and a digest by which their ID is known if it is shown again.
    """
    with writing(session):
        withdraw(session, participant, "erased")
        for table in (Response, Playback):
            session.execute(delete(table).where(table.participant_id == participant.id))
        participant.link, participant.resume_link = new_link(), new_link()
        if participant.recruiter_id:
            entered = main_study_of(session, participant.study) or participant.study
            participant.id_digest = digest_id(
                entered.id, participant.recruiter, participant.recruiter_id
            )
        participant.recruiter_id = participant.slot_id = participant.started_at = None
        participant.background = participant.broken_rule = participant.verdict_reason = None
        participant.task_ended_at = None
        participant.arrived_at = participant.active_at = participant.study.created_at
        if participant.finished_at:
            participant.finished_at = participant.study.created_at
        elif not participant.turned_away:
            participant.code = ""
        participant.answered = 0
    flush_log(session)


def erase_recruiter_ids(session: Session, study: Study) -> None:
    """Also the completion codes, which the recruiter holds beside the IDs, and a pilot's."""
    with writing(session):
        lock(session, study)
        if study.state != "closed":
            raise UserError("Close the study first: without their IDs, people could enter twice.")
        refuse_while_credit_waits(session, study)
        everyone = update(Participant).where(Participant.study_id.in_(with_pilots(study)))
        session.execute(everyone.values(recruiter_id=None, id_digest=None, code=""))
    flush_log(session)
