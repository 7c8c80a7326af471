"""Handing lists out, so that the design completes itself whoever drops out."""

import secrets
from collections import deque
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import Select, bindparam, case, func, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import list_count, lock_study
from wordlikeness.db.tables import Participant, Slot, StoredTrial, Study, now
from wordlikeness.participants.standing import UNFINISHED, is_at_work

Refusal = Literal["closed", "full", "busy"]


class Start(NamedTuple):
    """A participant's wish for a list."""

    participant_id: int
    version: int | None = None  # of the instructions that they read, if not the present one
    preview_list: int | None = None


# In a rush nearly everyone gets such a slot, while all other writers wait: so it is built once.
# NOT IN reads the held slots once. With NOT EXISTS, PostgreSQL compares every slot with every
# participant when its statistics are from before the rush.
_HELD_SLOTS = select(Participant.slot_id).where(
    Participant.study_id == bindparam("study"), Participant.slot_id.is_not(None), UNFINISHED
)
_EMPTY_SLOTS = (
    select(Slot.id, Slot.list_number)
    .where(Slot.study_id == bindparam("study"), ~Slot.filled, Slot.id.not_in(_HELD_SLOTS))
    .order_by(Slot.number)
    .limit(bindparam("wanted"))
)
_SLOT_BEYOND = select(Slot.id).where(
    Slot.study_id == bindparam("study"), Slot.number == bindparam("number")
)
_STARTERS = (
    select(Participant)
    .where(
        Participant.study_id == bindparam("study"),
        Participant.id.in_(bindparam("who", expanding=True)),
    )
    .with_for_update(key_share=True)
    .execution_options(populate_existing=True)
)
_LIST_LENGTHS = (
    select(StoredTrial.list_number, func.count())
    .where(
        StoredTrial.study_id == bindparam("study"),
        StoredTrial.list_number.in_(bindparam("lists", expanding=True)),
    )
    .group_by(StoredTrial.list_number)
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
    if empty := session.execute(_EMPTY_SLOTS, {"study": study.id, "wanted": 1}).first():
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
    if session.scalar(_SLOT_BEYOND, {"study": study.id, "number": study.participants_numbered + 1}):
        return None  # there are more slots than people have ever come
    slot = choose_slot(session, study)
    return slot if isinstance(slot, str) else None


def hand_out_list(
    session: Session, participant: Participant, preview_list: int | None = None
) -> Refusal | None:
    start = Start(participant.id, preview_list=preview_list)
    return hand_out_lists(session, participant.study_id, [start])[0]


def hand_out_lists(
    session: Session, study_id: int, starts: Sequence[Start]
) -> list[Refusal | None]:
    """Give each participant a list or a refusal, in one transaction. Asking twice changes nothing.

    While there are empty slots, the number of statements does not grow with that of the people.
    """
    refusals: dict[int, Refusal] = {}
    with writing(session):
        if (study := lock_study(session, study_id)) is None:
            return ["closed"] * len(starts)
        wishes = {start.participant_id: start for start in starts}
        found = session.scalars(_STARTERS, {"study": study_id, "who": list(wishes)})
        people = sorted((each for each in found if not each.list_number), key=lambda each: each.id)
        wanted = {"study": study_id, "wanted": len(people)}
        empty = deque((row.id, row.list_number) for row in session.execute(_EMPTY_SLOTS, wanted))
        for person in people:
            wish = wishes[person.id]
            if person.number is None:  # a preview takes no slot
                drawn = 1 + secrets.randbelow(list_count(session, study))
                person.list_number = wish.preview_list or drawn
            elif study.state == "closed":
                refusals[person.id] = "closed"
                continue
            else:
                slot = empty.popleft() if empty else choose_slot(session, study)
                if isinstance(slot, str):
                    refusals[person.id] = slot
                    continue
                person.slot_id, person.list_number = slot
            person.started_at = person.active_at = now()
            person.instructions_version = wish.version or study.version
        _note_list_lengths(session, study, [each for each in people if each.list_number])
    return [refusals.get(start.participant_id) for start in starts]


def _note_list_lengths(session: Session, study: Study, people: list[Participant]) -> None:
    lists = {"study": study.id, "lists": [person.list_number for person in people]}
    lengths: dict[int | None, int] = dict(session.connection().execute(_LIST_LENGTHS, lists).all())
    for person in people:
        person.trials = lengths.get(person.list_number, 0)
