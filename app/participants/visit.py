"""Who is behind a link, and which step of the survey they have reached."""

import re
import secrets
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, joinedload

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.participants.entry import LINK

Step = Literal[
    "consent",
    "background",
    "sound",
    "instructions",
    "task",
    "completed",
    "screened_out",
    "sound_failed",
    "withdrawn",
    "closed",
]

_TOKEN = re.compile(rf"({LINK.pattern})(?:\.([0-9a-f]{{16}}))?")
_PARTICIPANT = select(Participant).options(joinedload(Participant.study, innerjoin=True))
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
        participant = self.participant
        if participant.withdrawal:
            return "withdrawn"
        if participant.turned_away:
            return participant.turned_away
        if participant.finished_at:
            return "completed"
        if participant.study.state == "closed" and participant.number is not None:
            return "closed"
        if participant.list_number is not None:
            return "task"
        if participant.consent_id is None:
            return "consent"
        if self.definition.background and participant.background is None:
            return "background"
        if self.definition.audio and not participant.sound_passed:
            return "sound"
        return "instructions"


def visit_with(session: Session, token: str) -> Visit | None:
    if not (parts := _TOKEN.fullmatch(token)):
        return None
    link, name = parts.groups("")
    participant = session.scalar(_BY_RESUME_LINK if name else _BY_LINK, {"link": link})
    return Visit(participant, definition_of(participant.study), name) if participant else None


def token_for(participant: Participant, link_shown: str | None) -> str:
    """The personal link for someone who has shown it, and a limited one for anyone else."""
    if participant.link == link_shown:
        return participant.link
    return f"{participant.resume_link}.{secrets.token_hex(8)}"
