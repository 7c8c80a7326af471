"""Files kept between two steps of a form. They may name people, so they do not stay."""

from datetime import timedelta

from sqlalchemy import ColumnElement, delete
from sqlalchemy.orm import Session

from wordlikeness.db.engine import flush_log, writing
from wordlikeness.db.tables import Upload, now

KEPT_FOR = timedelta(hours=6)


def erase_uploads(session: Session, which: ColumnElement[bool]) -> None:
    with writing(session):
        if session.scalars(delete(Upload).where(which).returning(Upload.id)).all():
            flush_log(session)


def erase_abandoned_uploads(session: Session) -> None:
    erase_uploads(session, Upload.created_at < now() - KEPT_FOR)
