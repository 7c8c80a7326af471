"""Knowing people by the ID that a recruiter puts in their link."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import with_pilots
from wordlikeness.db.tables import Participant, Study
from wordlikeness.design.definition import Recruiter, StudyDefinition

# Not a placeholder that the recruiter failed to fill in, which everyone would share.
_RECRUITER_ID = re.compile(r"[^\x00-\x20{}%<>\[\]$]{1,200}")


@dataclass(frozen=True)
class Recruit:
    recruiter: Recruiter
    id: str

    @property
    def key(self) -> tuple[str, str]:
        """As a participant's row has it."""
        return self.recruiter.name, self.id


def read_recruit(definition: StudyDefinition, query: Mapping[str, str]) -> Recruit | None:
    for recruiter in definition.recruiters:
        if _RECRUITER_ID.fullmatch(given := (_find_id(recruiter, query) or "").strip()):
            return Recruit(recruiter, given)
    return None


def lacks_id(definition: StudyDefinition, query: Mapping[str, str]) -> bool:
    """Whether someone came without the ID that their payment, or their admission, depends on."""
    named = any(_find_id(recruiter, query) is not None for recruiter in definition.recruiters)
    return (named or not definition.open_link) and read_recruit(definition, query) is None


def _find_id(recruiter: Recruiter, query: Mapping[str, str]) -> str | None:
    """A link that was typed in another letter case must not cost someone their pay."""
    alike = (value for name, value in query.items() if name.lower() == recruiter.parameter.lower())
    return query.get(recruiter.parameter, next(alike, None))


def find_by_id(session: Session, study: Study, recruit: Recruit | None) -> Participant | None:
    return find_by_ids(session, study, [recruit]).get(recruit.key) if recruit else None


def find_by_ids(
    session: Session, study: Study, recruits: Sequence[Recruit]
) -> dict[tuple[str | None, str | None], Participant]:
    """Those who have come before, by `Recruit.key`.

    Someone who was in a pilot has met the items, so they too are led back to their own link.
    """
    if not recruits:
        return {}
    known = select(Participant).where(
        Participant.study_id.in_(with_pilots(study)),
        Participant.recruiter.in_({recruit.recruiter.name for recruit in recruits}),
        Participant.recruiter_id.in_({recruit.id for recruit in recruits}),
    )
    return {(each.recruiter, each.recruiter_id): each for each in session.scalars(known)}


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
