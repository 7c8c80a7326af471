"""How far a study's collection has come."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wordlikeness.db.tables import Participant, Slot, StoredTrial, Study
from wordlikeness.participants.allocation import select_unfilled_slots
from wordlikeness.participants.standing import status_of


class Places(NamedTuple):
    counted: int
    wanted: int


@dataclass
class ListProgress:
    number: int
    slots: int
    group: str
    held: int = 0  # slots with someone at work
    free: int = 0

    @property
    def counted(self) -> int:
        return self.slots - self.held - self.free


def count_places(session: Session, study: Study) -> Places:
    counted = select(func.count()).where(Participant.study_id == study.id, Participant.counted)
    wanted = select(func.count()).where(Slot.study_id == study.id)
    return Places(session.execute(counted).scalar_one(), session.execute(wanted).scalar_one())


def find_list_groups(session: Session, study: Study) -> dict[int, str]:
    """Each list's group, by the list's number."""
    first_trials = select(StoredTrial.list_number, StoredTrial.group)
    return dict(session.execute(first_trials.filter_by(study_id=study.id, number=1)).all())


def list_progress(session: Session, study: Study) -> list[ListProgress]:
    slots = Counter(session.scalars(select(Slot.list_number).where(Slot.study_id == study.id)))
    groups = find_list_groups(session, study)
    lists = {n: ListProgress(n, slots[n], groups[n]) for n in sorted(slots)}
    for slot in session.execute(select_unfilled_slots(study)):
        if slot.at_work:
            lists[slot.list_number].held += 1
        else:
            lists[slot.list_number].free += 1
    return list(lists.values())


def list_participants(session: Session, study: Study) -> list[Participant]:
    """All who consented, the withdrawn included. For managing a study, never for its results."""
    real = (Participant.study_id == study.id) & Participant.number.is_not(None)
    return list(session.scalars(select(Participant).where(real).order_by(Participant.number)))


def count_statuses(session: Session, study: Study) -> Counter[str]:
    return Counter(status_of(participant) for participant in list_participants(session, study))


def count_left_out(session: Session, study: Study) -> Counter[str]:
    """How many people stay out of the analysis, by status."""
    counts = count_statuses(session, study)
    for status in ("counted", "surplus") if study.include_surplus else ("counted",):
        del counts[status]
    return counts
