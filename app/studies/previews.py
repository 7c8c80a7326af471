"""Previews. Each link belongs to the researcher who asked for it, and ends with their access."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import definition_of, with_pilots
from wordlikeness.db.tables import Participant, Preview, Researcher, Study
from wordlikeness.models.errors import UserError
from wordlikeness.participants.entry import start_preview
from wordlikeness.studies.recordings import require_recordings


def preview_study(session: Session, study: Study, researcher: Researcher) -> Participant:
    if study.imported is not None:
        raise UserError("This study was collected elsewhere, so there is no survey to preview.")
    require_recordings(session, study, definition_of(study))
    with writing(session):
        participant = start_preview(session, study)
        session.flush()
        session.add(Preview(participant_id=participant.id, researcher_id=researcher.id))
    return participant


def end_previews(session: Session, study: Study, researcher_id: int) -> None:
    """Also those of release 0.1.0, which did not record whose they were."""
    of_others = select(Preview.participant_id).where(Preview.researcher_id != researcher_id)
    session.execute(
        delete(Participant).where(
            Participant.study_id.in_(with_pilots(study)),
            Participant.number.is_(None),
            Participant.id.not_in(of_others),
        )
    )
