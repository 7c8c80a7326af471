"""Who is behind a link, and which step of the survey they have reached."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session, contains_eager

from wordlikeness.db.stored_studies import IS_WHOLE, definition_of
from wordlikeness.db.tables import Participant
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.participants.entry import LINK
from wordlikeness.participants.lifecycle import Step, find_step
from wordlikeness.participants.standing import has_ended

_NAME = re.compile(r"[0-9a-f]{16}")
_TOKEN = re.compile(rf"({LINK.pattern})(?:\.({_NAME.pattern}))?")
_PARTICIPANT = (
    select(Participant)
    .join(Participant.study)
    .where(IS_WHOLE)
    .options(contains_eager(Participant.study))
)
_BY_LINK = _PARTICIPANT.where(Participant.link == bindparam("link"))
_BY_RESUME_LINK = _PARTICIPANT.where(Participant.resume_link == bindparam("link"))


@dataclass(frozen=True)
class Visit:
    """A participant, through their personal link or through one given for a recruiter's ID.

    Such an ID can be guessed. So each link given for one has a `name` of its own, and shows and
    changes only the answers that came through it.
    """

    participant: Participant
    definition: StudyDefinition
    name: str  # empty for the personal link

    @property
    def step(self) -> Step:
        return find_step(self.participant, self.definition, self.name)

    @property
    def key(self) -> str:
        """Signs the answers that a browser queues, so that a later visit can send them."""
        return self.name or _personal_key(self.participant)

    @property
    def memory_key(self) -> str:
        """Names the participant in a browser's storage, whichever link they come by."""
        return _digest(self.participant.resume_link)

    @property
    def queue_token(self) -> str:
        """Where queued answers go once the browser has passed on: never the personal link."""
        return f"{self.participant.resume_link}.{self.name or self.memory_key}"

    def signed_by(self, key: str) -> "Visit":
        """The visit in which an answer was given, if it carries that visit's key."""
        if not _NAME.fullmatch(key) or key == self.key:
            return self
        return replace(self, name="" if key == _personal_key(self.participant) else key)


def find_visit(session: Session, token: str) -> Visit | None:
    if not (parts := _TOKEN.fullmatch(token)):
        return None
    link, name = parts.groups("")
    participant = session.scalar(_BY_RESUME_LINK if name else _BY_LINK, {"link": link})
    return make_visit(participant, token) if participant else None


def make_visit(participant: Participant, token: str) -> Visit:
    return Visit(participant, definition_of(participant.study), token.partition(".")[2])


def lock_participants(
    session: Session, tokens: Sequence[str], wait: bool = True
) -> list[Participant | None]:
    """Whoever is behind each link, locked. Call it first in `writing`, which reads rows afresh.

    Without `wait`, those whom another writer holds are missing too.
    """
    wanted = [
        ("resume_link" if parts[2] else "link", parts[1]) if parts else None
        for parts in map(_TOKEN.fullmatch, tokens)
    ]
    found: dict[tuple[str, str] | None, Participant] = {}
    for column in ("link", "resume_link"):
        if links := [each[1] for each in wanted if each and each[0] == column]:
            people = session.scalars(_build_locking(column, wait), {"links": links})
            found |= {(column, getattr(person, column)): person for person in people}
    return [found.get(each) for each in wanted]


@cache
def _build_locking(column: str, wait: bool) -> Select[Participant]:
    return _PARTICIPANT.where(
        getattr(Participant, column).in_(bindparam("links", expanding=True))
    ).with_for_update(key_share=True, of=Participant, skip_locked=not wait)


def make_limited_token(participant: Participant) -> str:
    return f"{participant.resume_link}.{secrets.token_hex(8)}"


def make_browser_token(participant: Participant) -> str:
    """What the browser that consented keeps. Alone it is a limited link: browsers are shared."""
    return f"{participant.resume_link}.{_digest('browser ' + participant.link)}"


def choose_token(participant: Participant, browser_token: str | None) -> str:
    """For someone who gives their recruiter's ID: the personal link only in the browser that
    consented, and only until the end.
    """
    own_browser = browser_token == make_browser_token(participant)
    if own_browser and not has_ended(participant):
        return participant.link
    return make_limited_token(participant)


def _personal_key(participant: Participant) -> str:
    return _digest(participant.link)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:16]
