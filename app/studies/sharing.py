"""Letting colleagues into a study."""

from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wordlikeness.accounts import known_researcher
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Researcher, Share, Study
from wordlikeness.studies.previews import end_previews


def colleagues_in(session: Session, study: Study) -> Sequence[Researcher]:
    shared = select(Researcher).join(Share).where(Share.study_id == study.id)
    return session.scalars(shared.order_by(Researcher.name)).all()


def share_study(session: Session, study: Study, name: str) -> None:
    with writing(session):
        colleague = known_researcher(session, name)
        if colleague.id != study.owner_id:
            session.merge(Share(study_id=study.id, researcher_id=colleague.id))


def stop_sharing(session: Session, study: Study, researcher_id: int) -> None:
    with writing(session):
        session.execute(delete(Share).filter_by(study_id=study.id, researcher_id=researcher_id))
        if researcher_id != study.owner_id:
            end_previews(session, study, researcher_id)
