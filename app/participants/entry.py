"""Admitting people: consent given or declined, and the links and code that each one gets."""

import hashlib
import re
import secrets
from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import flush_log, lock, writing
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Consent, Participant, Study, now
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.participants.allocation import Refusal, find_refusal
from wordlikeness.participants.recruits import Recruit, find_by_id

# Starts that gave no answer. Past this many, those abandoned for an hour make room.
MAX_EMPTY_STARTS = 5000
ABANDONED_AFTER = timedelta(hours=1)

LINK = re.compile(r"[A-Za-z0-9_-]{32}")
_CODE_LETTERS = "ACDFGHJKLMNPQRTUVWXY"  # none that is mistaken for a digit


def find_survey(session: Session, slug: str) -> Study | None:
    """The study behind a public link. Uploaded data has none."""
    surveys = select(Study).where(Study.source.in_(["survey", "demonstration"]))
    return session.scalar(surveys.where(Study.slug == slug))


def new_link() -> str:
    return secrets.token_urlsafe(24)


def find_by_link(session: Session, study: Study, link: str) -> Participant | None:
    if not LINK.fullmatch(link):
        return None
    return session.scalar(select(Participant).filter_by(study_id=study.id, link=link))


def new_participant(study: Study, preview: bool = False) -> Participant:
    """The study must be locked, since it numbers its participants."""
    study.participants_numbered += not preview
    return Participant(
        study_id=study.id,
        number=None if preview else study.participants_numbered,
        link=new_link(),
        resume_link=new_link(),
        code="PREVIEW" if preview else "".join(secrets.choice(_CODE_LETTERS) for _ in range(8)),
    )


def admit(
    session: Session, study: Study, link: str, recruit: Recruit | None, wording: str
) -> Participant | Refusal:
    """Record consent. The consent form brings the link, so sending it twice admits one person.

    `wording` is the fingerprint of the text that the form showed; if that has been edited since,
    the participant is asked again.
    """
    refusal = find_refusal(session, study)
    with writing(session):
        lock(session, study)
        if known := find_by_id(session, study, recruit):
            return known
        if same_form := session.scalar(select(Participant).where(Participant.link == link)):
            return same_form
        if study.state != "open":
            return "closed"
        if refusal:
            return refusal
        if not _make_room(session, study):
            return "busy"
        participant = new_participant(study)
        participant.link = link
        if recruit:
            participant.recruiter, participant.recruiter_id = recruit.recruiter.name, recruit.id
        participant.consent = _find_or_make_consent(session, study, wording)
        session.add(participant)
    return participant


def start_preview(session: Session, study: Study) -> Participant:
    with writing(session):
        participant = new_participant(study, preview=True)
        session.add(participant)
    return participant


def consent_fingerprint(definition: StudyDefinition) -> str:
    return hashlib.sha256(definition.texts.consent.encode()).hexdigest()[:16]


def record_consent(session: Session, participant: Participant, study: Study, wording: str) -> None:
    with writing(session):
        lock(session, study)
        participant.consent = _find_or_make_consent(session, study, wording) or participant.consent


def _find_or_make_consent(session: Session, study: Study, wording: str) -> Consent | None:
    definition = definition_of(study)
    fingerprint = consent_fingerprint(definition)
    if wording not in ("", fingerprint):
        return None
    known = select(Consent).filter_by(study_id=study.id, fingerprint=fingerprint)
    return session.scalar(known) or Consent(
        study_id=study.id, fingerprint=fingerprint, text=definition.texts.consent
    )


def decline(session: Session, study: Study, participant: Participant | None = None) -> bool:
    """Count a refusal of consent, and say whether nothing is kept of the person.

    Someone who had agreed is forgotten, unless they have a list or were turned away: they may
    have answers, or be owed.
    """
    with writing(session):
        lock(session, study)
        if participant:
            lock(session, participant)
            if participant.list_number is not None or participant.turned_away:
                return False
            session.delete(participant)
        if participant or study.state == "open":
            study.declined += 1
    if participant:
        flush_log(session)
    return True


def _make_room(session: Session, study: Study) -> bool:
    if study.participants_numbered < MAX_EMPTY_STARTS:
        return True
    empty = (Participant.study_id == study.id) & (Participant.answered == 0)
    # Those who may be owed stay: the screened out with an ID, and erased finishers.
    empty &= Participant.turned_away.is_(None) | Participant.recruiter.is_(None)
    empty &= Participant.finished_at.is_(None)
    count = select(func.count()).where(empty)
    if session.execute(count).scalar_one() >= MAX_EMPTY_STARTS:
        abandoned = Participant.active_at < now() - ABANDONED_AFTER
        session.execute(delete(Participant).where(empty, abandoned))
    return session.execute(count).scalar_one() < MAX_EMPTY_STARTS
