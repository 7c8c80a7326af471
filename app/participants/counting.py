"""Who is counted: a list's first usable finishers, one in each of its slots.

Every function here needs the study to be locked.
"""

from collections.abc import Mapping, Sequence

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from wordlikeness.db.tables import Participant, Slot, Study
from wordlikeness.participants.standing import UNFINISHED, USABLE, exclusion_of


def read_slots(session: Session, participants: Sequence[Participant]) -> dict[int, Slot]:
    """The slots that these people were handed, by id."""
    handed = select(Slot).where(Slot.id.in_([each.slot_id for each in participants]))
    slots = session.scalars(handed.execution_options(populate_existing=True))
    return {slot.id: slot for slot in slots}


def count_finisher(session: Session, participant: Participant, slots: Mapping[int, Slot]) -> None:
    """Nearly always the slot that they were handed is free, and nobody else need be looked at."""
    if participant.slot_id is None:
        return
    usable = not exclusion_of(participant)
    if participant.counted == usable:
        return
    slot = slots.get(participant.slot_id)  # a recount may have moved them to another
    if usable and slot and not slot.filled:
        participant.counted = slot.filled = True
    else:
        recount_list(session, participant.study_id, participant.list_number)


def recount_study(session: Session, study: Study) -> None:
    with_finishers = select(Participant.list_number).where(
        Participant.study_id == study.id, Participant.finished_at.is_not(None)
    )
    for list_number in session.scalars(with_finishers.distinct()).all():
        recount_list(session, study.id, list_number)


def recount_list(session: Session, study_id: int, list_number: int | None) -> None:
    """Someone whose own slot is filled moves to a free one of the same list."""
    if list_number is None:
        return
    slots = (Slot.study_id == study_id) & (Slot.list_number == list_number)
    people = select(Participant.id).where(
        Participant.study_id == study_id,
        Participant.list_number == list_number,
        Participant.slot_id.is_not(None),
    )
    places = session.execute(select(func.count()).where(slots)).scalar_one()
    first = people.where(USABLE).order_by(Participant.finished_at, Participant.id).limit(places)
    wanted = session.scalars(first).all()
    counted = set(session.scalars(people.where(Participant.counted)))
    for participant_id in counted.difference(wanted):
        leaving = session.get_one(Participant, participant_id, populate_existing=True)
        leaving.counted = False
        session.execute(update(Slot).where(Slot.id == leaving.slot_id).values(filled=False))
    for participant_id in wanted:
        if participant_id not in counted:
            _seat(session, session.get_one(Participant, participant_id, populate_existing=True))


def _seat(session: Session, participant: Participant) -> None:
    """In their own slot if it is free, or else in the one that is least likely to be finished."""
    last_active = (
        select(func.max(Participant.active_at))
        .where(Participant.slot_id == Slot.id, UNFINISHED)
        .scalar_subquery()
    )
    slot = session.scalars(
        select(Slot)
        .filter_by(study_id=participant.study_id, list_number=participant.list_number, filled=False)
        .order_by(Slot.id != participant.slot_id, last_active.nulls_first(), Slot.number)
        .limit(1)
        .execution_options(populate_existing=True)
    ).one()
    participant.slot_id = slot.id
    participant.counted = slot.filled = True
