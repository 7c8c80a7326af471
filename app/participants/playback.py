"""How often each trial's recordings were played, and how often they failed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

from sqlalchemy import case, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import upsert, writing
from wordlikeness.db.tables import Participant, Playback

MAX_COUNT = 9999


@dataclass(frozen=True)
class PlayCounts:
    started: int = 0
    heard: int = 0  # to the end
    failed: int = 0


class PlayReport(NamedTuple):
    participant_id: int
    trial_number: int
    counts: PlayCounts


def record_playback(session: Session, reports: Sequence[PlayReport]) -> list[None]:
    """Store pages' running totals. They never fall, so reports may come twice or out of order."""
    rows = [
        {"participant_id": who, "trial_number": number}
        | {name: min(count, MAX_COUNT) for name, count in asdict(counts).items()}
        # In one order, so that two processes cannot wait for each other.
        for who, number, counts in sorted(reports, key=lambda report: report[:2])
    ]
    statement, stored = upsert(session, Playback), Playback.__table__.c
    new = statement.excluded
    highest = {
        name: case((stored[name] < new[name], new[name]), else_=stored[name])
        for name in asdict(PlayCounts())
    }
    key = [Playback.participant_id, Playback.trial_number]
    with writing(session):
        session.connection().execute(
            statement.on_conflict_do_update(index_elements=key, set_=highest), rows
        )
    return [None] * len(reports)


def read_play_counts(session: Session, participant: Participant) -> dict[int, PlayCounts]:
    stored = session.scalars(select(Playback).where(Playback.participant_id == participant.id))
    return {row.trial_number: PlayCounts(row.started, row.heard, row.failed) for row in stored}
