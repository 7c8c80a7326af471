"""Handing lists out, so that the design completes itself whoever drops out."""

import secrets
from typing import Any, Literal

from sqlalchemy import Select, bindparam, case, func, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import list_count
from wordlikeness.db.tables import Participant, Slot, StoredTrial, Study, now
from wordlikeness.participants.standing import UNFINISHED, is_at_work

Refusal = Literal["closed", "full", "busy"]


# In a rush nearly everyone gets such a slot, while all other writers wait: so it is built once.
# NOT IN reads the held slots once. With NOT EXISTS, PostgreSQL compares every slot with every
# participant when its statistics are from before the rush.
_HELD_SLOTS = select(Participant.slot_id).where(
    Participant.study_id == bindparam("study"), Participant.slot_id.is_not(None), UNFINISHED
)
_FIRST_EMPTY_SLOT = (
    select(Slot.id, Slot.list_number)
    .where(Slot.study_id == bindparam("study"), ~Slot.filled, Slot.id.not_in(_HELD_SLOTS))
    .order_by(Slot.number)
    .limit(1)
)


def count_spare_places(slots: int) -> int:
    """How many may be at work beyond the places left. Each may turn out surplus, and be paid."""
    return max(5, slots // 4)


def select_unfilled_slots(study: Study) -> Select[Any, Any, Any, Any]:
    """The slots with nobody counted, how many are at work on each, and the last sign of life."""
    return (
        select(
            Slot.id,
            Slot.list_number,
            func.count(case((is_at_work(), 1))).label("at_work"),
            func.max(case((UNFINISHED, Participant.active_at))).label("active_at"),
        )
        .outerjoin(Participant, Participant.slot_id == Slot.id)
        .where(Slot.study_id == study.id, ~Slot.filled)
        .group_by(Slot.id, Slot.list_number, Slot.number)
    )


def choose_slot(session: Session, study: Study) -> tuple[int, int] | Refusal:
    """The id and list of the slot that goes out next, or why there is none.

    Free slots go first: those that nobody is left in, in the study's own order, then those whose
    holders have gone idle. When all are held, the one that has been idle longest goes out again,
    since a recruiter replaces a drop-out long before we would notice.
    """
    if empty := session.execute(_FIRST_EMPTY_SLOT, {"study": study.id}).first():
        return empty.id, empty.list_number
    slots = select_unfilled_slots(study)
    columns = slots.selected_columns
    best = session.execute(
        slots.order_by(columns.at_work > 0, columns.active_at, Slot.number).limit(1)
    ).first()
    if best is None:
        return "full"
    if best.at_work:
        doubled = session.scalar(select(func.sum(slots.subquery().c.at_work - 1))) or 0
        wanted = select(func.count()).where(Slot.study_id == study.id)
        if doubled >= count_spare_places(session.execute(wanted).scalar_one()):
            return "busy"
    return best.id, best.list_number


def find_refusal(session: Session, study: Study) -> Refusal | None:
    """Why a newcomer cannot begin, if they cannot. It reserves nothing, so it needs no lock."""
    if study.state != "open":
        return "closed"
    slot = choose_slot(session, study)
    return slot if isinstance(slot, str) else None


def hand_out_list(
    session: Session,
    participant: Participant,
    version: int | None = None,
    preview_list: int | None = None,
) -> Refusal | None:
    """Give the participant a list, in one transaction. Asking twice changes nothing.

    `version` is that of the instructions that they read, if not the present one.
    """
    with writing(session):
        study = participant.study
        lock(session, study)
        lock(session, participant)
        if participant.list_number is not None:
            return None
        if participant.number is None:  # a preview takes no slot
            drawn = 1 + secrets.randbelow(list_count(session, study))
            participant.list_number = preview_list or drawn
        elif study.state == "closed":
            return "closed"
        else:
            slot = choose_slot(session, study)
            if isinstance(slot, str):
                return slot
            participant.slot_id, participant.list_number = slot
        participant.trials = session.execute(
            select(func.count()).where(
                StoredTrial.study_id == study.id, StoredTrial.list_number == participant.list_number
            )
        ).scalar_one()
        participant.started_at = participant.active_at = now()
        participant.instructions_version = version or study.version
    return None
