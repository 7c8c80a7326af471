"""Long writes, in pieces between which answers are saved.

The rows go to a study that nobody sees, and one short transaction at the end brings them to light.
Deleting goes the other way: the study is hidden at once, and then erased.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, select, tuple_, update
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from wordlikeness.db.engine import is_sqlite, writing
from wordlikeness.db.tables import (
    Base,
    Job,
    JobRequest,
    Participant,
    Picture,
    Pilot,
    Playback,
    ProlificStudy,
    Recording,
    ReplacedRecording,
    Response,
    Share,
    Slot,
    StoredTrial,
    Study,
    now,
)
from wordlikeness.models.errors import UserError

PIECE_ROWS = 1500
PIECE_FILES = 20  # recordings or pictures
PAUSE_SECONDS = 0.03  # another process looks for SQLite's lock every 25 ms at first
ABANDONED_AFTER = timedelta(minutes=5)  # since its last piece


@dataclass(frozen=True)
class HiddenStudy:
    session: Session
    id: int
    slug: str  # SQLite reuses ids

    @contextmanager
    def piece(self) -> Iterator[None]:
        """A transaction in which the hidden study is known to be whole, and ours."""
        ours = update(Study).filter_by(id=self.id, slug=self.slug).values(created_at=now())
        with writing(self.session):
            if self.session.scalar(ours.returning(Study.id)) is None:
                raise UserError("Saving was interrupted, and nothing was kept. Please try again.")
            yield

    def let_others_write(self) -> None:
        if is_sqlite(self.session) and not self.session.info.get("writing"):
            time.sleep(PAUSE_SECONDS)

    def erase(self) -> None:
        people = select(Participant.id).filter_by(study_id=self.id)
        recordings = select(Recording.id).filter_by(study_id=self.id)
        self._erase_rows(Response, Response.participant_id.in_(people), PIECE_ROWS)
        self._erase_rows(Playback, Playback.participant_id.in_(people), PIECE_ROWS)
        for table in (Participant, Slot, StoredTrial):
            self._erase_rows(table, table.study_id == self.id, PIECE_ROWS)
        replaced = ReplacedRecording.recording_id.in_(recordings)
        self._erase_rows(ReplacedRecording, replaced, PIECE_FILES)
        for media in (Recording, Picture):
            self._erase_rows(media, media.study_id == self.id, PIECE_FILES)
        with self.piece():
            self.session.execute(delete(Study).filter_by(id=self.id))

    def _erase_rows(self, table: type[Base], ours: ColumnElement[bool], at_once: int) -> None:
        key = list(table.__table__.primary_key)
        some = select(*key).where(ours).limit(at_once).correlate(None)
        while self.session.execute(some).first():
            with self.piece():
                erased = self.session.connection().execute(
                    delete(table).where(tuple_(*key).in_(some))
                )
            if erased.rowcount == at_once:
                self.let_others_write()


def hide_study(session: Session, study: Study) -> HiddenStudy:
    """Put a locked study beyond every link, page and chore, to be erased. Its name is free."""
    for table in (Pilot, Share, ProlificStudy, JobRequest, Job):
        session.execute(delete(table).where(table.study_id == study.id))
    study.slug, study.source, study.created_at = _make_slug(), "unfinished", now()
    study.title = study.study_file = study.fingerprint = ""
    study.lexicon_id = study.imported = study.import_details = None
    return HiddenStudy(session, study.id, study.slug)


@contextmanager
def hidden_study(session: Session, owner_id: int) -> Iterator[HiddenStudy]:
    """An empty study to write to. The last piece must publish or delete it; an error erases it."""
    slug = _make_slug()
    with writing(session):
        blank = {"title": "", "study_file": "", "fingerprint": ""}
        study = Study(slug=slug, owner_id=owner_id, source="unfinished", **blank)
        session.add(study)
        session.flush()
        hidden = HiddenStudy(session, study.id, slug)
    try:
        yield hidden
    except BaseException:
        if not session.info.get("writing"):  # or else the caller's transaction undoes it all
            with suppress(SQLAlchemyError, UserError):  # then it is erased as abandoned
                hidden.erase()
        raise


def erase_abandoned_studies(session: Session) -> None:
    """Erase what a process was writing or deleting when it was killed."""
    abandoned = (Study.source == "unfinished") & (Study.created_at < now() - ABANDONED_AFTER)
    for study_id in session.scalars(select(Study.id).where(abandoned)).all():
        slug = _make_slug()  # a writer that was only asleep can then publish no remnant
        claim = update(Study).where(abandoned, Study.id == study_id).values(slug=slug)
        with writing(session):
            claimed = session.scalar(claim.values(created_at=now()).returning(Study.id))
        if claimed:
            HiddenStudy(session, study_id, slug).erase()


def _make_slug() -> str:
    return f"~{secrets.token_hex(16)}"  # no real one begins so
