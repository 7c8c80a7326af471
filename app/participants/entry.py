"""Admitting people: consent given or declined, and the links and code that each one gets."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import flush_log, lock, writing
from wordlikeness.db.stored_studies import definition_of, lock_study
from wordlikeness.db.tables import Consent, Participant, Study, now
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.participants.allocation import Refusal, find_refusal
from wordlikeness.participants.recruits import Recruit, find_by_ids

# Starts that gave no answer. Past this many, those abandoned for an hour make room.
MAX_EMPTY_STARTS = 5000
ABANDONED_AFTER = timedelta(hours=1)

LINK = re.compile(r"[A-Za-z0-9_-]{32}")
_CODE_LETTERS = "ACDFGHJKLMNPQRTUVWXY"  # none that is mistaken for a digit

_SURVEY = select(Study).where(
    Study.source.in_(["survey", "demonstration"]), Study.slug == bindparam("slug")
)


class Arrival(NamedTuple):
    """What a consent form brings."""

    link: str
    recruit: Recruit | None = None
    wording: str = ""  # the fingerprint of its text; if that has been edited, they are asked again


def find_survey(session: Session, slug: str) -> Study | None:
    """The study behind a public link. Uploaded data has none."""
    return session.scalar(_SURVEY, {"slug": slug})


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
    session: Session, study_id: int, arrivals: Sequence[Arrival]
) -> list[Participant | Refusal]:
    """Record these people's consent, in one transaction. A form sent twice admits one person."""
    with writing(session), session.no_autoflush:
        if (study := lock_study(session, study_id)) is None:
            return ["closed"] * len(arrivals)
        by_id = find_by_ids(session, study, [each.recruit for each in arrivals if each.recruit])
        same_forms = select(Participant).where(Participant.link.in_([a.link for a in arrivals]))
        by_link = {person.link: person for person in session.scalars(same_forms)}
        refusal, room = find_refusal(session, study), _make_room(session, study, len(arrivals))
        consent = _find_or_make_consent(session, study)
        admitted: list[Participant | Refusal] = []
        for link, recruit, wording in arrivals:
            person = (by_id.get(recruit.key) if recruit else None) or by_link.get(link)
            if person is None and not refusal and room > 0:
                person = by_link[link] = new_participant(study)
                person.link, room = link, room - 1
                if recruit:
                    person.recruiter, person.recruiter_id = recruit.key
                    by_id[recruit.key] = person
                person.consent = consent if wording in ("", consent.fingerprint) else None
                session.add(person)
            admitted.append(person or refusal or "busy")
    return admitted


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
        consent = _find_or_make_consent(session, study)
        if wording in ("", consent.fingerprint):
            participant.consent = consent


def _find_or_make_consent(session: Session, study: Study) -> Consent:
    """The present wording. A new one is stored only if someone is given it."""
    definition = definition_of(study)
    fingerprint = consent_fingerprint(definition)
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


def _make_room(session: Session, study: Study, wanted: int) -> int:
    """How many of so many newcomers the cap on empty starts lets in, or more."""
    if study.participants_numbered + wanted <= MAX_EMPTY_STARTS:
        return wanted
    empty = (Participant.study_id == study.id) & (Participant.answered == 0)
    # Those who may be owed stay: the screened out with an ID, and erased finishers.
    empty &= Participant.turned_away.is_(None) | Participant.recruiter.is_(None)
    empty &= Participant.finished_at.is_(None)
    count = select(func.count()).where(empty)
    if session.execute(count).scalar_one() + wanted > MAX_EMPTY_STARTS:
        abandoned = Participant.active_at < now() - ABANDONED_AFTER
        session.execute(delete(Participant).where(empty, abandoned))
    return MAX_EMPTY_STARTS - session.execute(count).scalar_one()
