"""How often each trial's recordings were played, and how often they failed."""

from dataclasses import asdict, dataclass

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


def record_playback(
    session: Session, participant: Participant, trial_number: int, counts: PlayCounts
) -> None:
    """Store a page's running totals. They never fall, so reports may come twice or out of order."""
    totals = {name: min(count, MAX_COUNT) for name, count in asdict(counts).items()}
    stored = Playback.__table__.c
    statement = (
        upsert(session, Playback)
        .values(participant_id=participant.id, trial_number=trial_number, **totals)
        .on_conflict_do_update(
            index_elements=[Playback.participant_id, Playback.trial_number],
            set_={
                name: case((stored[name] < total, total), else_=stored[name])
                for name, total in totals.items()
            },
        )
    )
    with writing(session):
        session.execute(statement)


def play_counts_of(session: Session, participant: Participant) -> dict[int, PlayCounts]:
    stored = session.scalars(select(Playback).where(Playback.participant_id == participant.id))
    return {row.trial_number: PlayCounts(row.started, row.heard, row.failed) for row in stored}
