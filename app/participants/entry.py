"""From consent to the start of the task."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import flush_log, lock, writing
from wordlikeness.db.stored_studies import definition_of, with_pilots
from wordlikeness.db.tables import Consent, Participant, Study, now
from wordlikeness.db.versions import definition_as_asked
from wordlikeness.design.definition import Recruiter, StudyDefinition
from wordlikeness.participants.allocation import Refusal, find_refusal
from wordlikeness.participants.rules import background_reason, find_unaccepted

MAX_FREE_TEXT = 1000
# Starts that gave no answer. Past this many, those abandoned for an hour make room.
MAX_EMPTY_STARTS = 5000
ABANDONED_AFTER = timedelta(hours=1)

LINK = re.compile(r"[A-Za-z0-9_-]{32}")
# Not a placeholder that the recruiter failed to fill in, which everyone would share.
_RECRUITER_ID = re.compile(r"[^\x00-\x20{}%<>\[\]$]{1,200}")
_CODE_LETTERS = "ACDFGHJKLMNPQRTUVWXY"  # none that is mistaken for a digit


@dataclass(frozen=True)
class Recruit:
    recruiter: Recruiter
    id: str


def recruit_in(definition: StudyDefinition, query: Mapping[str, str]) -> Recruit | None:
    for recruiter in definition.recruiters:
        if _RECRUITER_ID.fullmatch(given := query.get(recruiter.parameter, "").strip()):
            return Recruit(recruiter, given)
    return None


def lacks_id(definition: StudyDefinition, query: Mapping[str, str]) -> bool:
    """Whether someone came without the ID that their payment, or their admission, depends on."""
    expected = not definition.open_link or any(r.parameter in query for r in definition.recruiters)
    return expected and recruit_in(definition, query) is None


def returning(session: Session, study: Study, recruit: Recruit | None) -> Participant | None:
    """Someone who was in a pilot has met the items, so they too are led back to their own link."""
    if recruit is None:
        return None
    return session.scalar(
        select(Participant).where(
            Participant.study_id.in_(with_pilots(study)),
            Participant.recruiter == recruit.recruiter.name,
            Participant.recruiter_id == recruit.id,
        )
    )


def digest_id(study_id: int, recruiter: str | None, recruiter_id: str) -> str:
    """What stays of an erased ID: enough to know it when it is shown again, and no more."""
    return hashlib.sha256(f"{study_id} {recruiter} {recruiter_id}".encode()).hexdigest()


def find_erased(session: Session, study: Study, recruit: Recruit | None) -> Participant | None:
    """The erased participant who had this ID, if they had earned an exit."""
    if recruit is None:
        return None
    digest = digest_id(study.id, recruit.recruiter.name, recruit.id)
    return session.scalar(
        select(Participant).where(
            Participant.id_digest == digest,
            Participant.finished_at.is_not(None) | Participant.turned_away.is_not(None),
        )
    )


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
        if known := returning(session, study, recruit):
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
        participant.consent = _consent_to(session, study, wording)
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
        participant.consent = _consent_to(session, study, wording) or participant.consent


def _consent_to(session: Session, study: Study, wording: str) -> Consent | None:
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


def background_in(definition: StudyDefinition, form: Mapping[str, str]) -> dict[str, str]:
    return {
        question.name: form.get(question.name, "").replace("\0", "").strip()
        for question in definition.background
    }


def background_errors(definition: StudyDefinition, background: Mapping[str, str]) -> dict[str, str]:
    errors = {}
    for question in definition.background:
        answer = background[question.name]
        if not answer and question.required:
            errors[question.name] = definition.texts.required
        elif len(answer) > MAX_FREE_TEXT or (
            answer and question.options and answer not in question.options
        ):
            errors[question.name] = definition.texts.refused
    return errors


def record_background(
    session: Session,
    participant: Participant,
    background: dict[str, str],
    version: int | None = None,
) -> None:
    """The first answers stand, so that nobody can go back and try others to get past a screen.

    `version` is that of the page on which they were given, if not the present one.
    """
    with writing(session):
        lock(session, participant)
        if participant.background is not None:
            return
        participant.background, participant.active_at = background, now()
        participant.background_version = version or participant.study.version
        for question in find_unaccepted(definition_as_asked(session, participant), background):
            if question.otherwise == "screen_out":
                participant.turned_away = "screened_out"
                participant.broken_rule = background_reason(question, background)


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
