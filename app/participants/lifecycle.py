"""The state machine of a participant, and the events that move one through it.

    arrived --Start--> task --last answer stored--> finished: counted, surplus or excluded
       |                  '--> questions, if any come after the task --answered--> finished
       |--screened out, or failed the sound check--> turned away
       '--declines after all--> no record
    any state --withdraws, is returned at the recruiter, is erased--> withdrawn

    The study is   newcomers   arrived   task
    open           enter       go on     go on
    paused         refused     go on     go on
    closed         refused     stopped   stopped, but answers already given are still taken

Someone at the last questions still holds their slot, is not yet counted, and goes on in any state.

Going idle is no event: it frees a slot for a newcomer and takes nothing from its holder. A second
device is none either: see `visit.Visit`. Three things hold after any order of events:

1. An answer that was called saved is stored (`answers`).
2. A usable finisher is surplus only if every slot of their list is filled (`counting`).
3. Whoever finished or was screened out stays so through withdrawal and erasure, and so keeps their
   place on the payment page (`recruiting.payment`) and their exit (`exits`).
"""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, Study, now
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.jobs.queue import forget_results
from wordlikeness.participants.counting import (
    count_finisher,
    read_slots,
    recount_list,
    recount_study,
)
from wordlikeness.participants.rules import apply_rules
from wordlikeness.participants.standing import is_at_work

_JUDGED_AT_ONCE = 100  # their answers and lists are in memory together

Step = Literal[
    "consent",
    "background",
    "sound",
    "instructions",
    "task",
    "questions",
    "completed",
    "screened_out",
    "sound_failed",
    "withdrawn",
    "closed",
]


def find_step(participant: Participant, definition: StudyDefinition, visit_name: str) -> Step:
    """The page that a participant has reached, as seen through one visit."""
    closed = participant.study.state == "closed" and participant.number is not None
    if participant.withdrawal:
        return "withdrawn"
    if participant.turned_away:
        return participant.turned_away
    if participant.finished_at or participant.task_ended_at:
        if participant.revising_visit == visit_name and not closed:
            return "task"
        return "completed" if participant.finished_at else "questions"
    if closed:
        return "closed"
    if participant.list_number is not None:
        return "task"
    if participant.consent_id is None:
        return "consent"
    if definition.questions("before") and participant.background is None:
        return "background"
    if definition.audio and not participant.sound_passed:
        return "sound"
    return "instructions"


def end_tasks(session: Session, participants: Sequence[Participant]) -> None:
    """These people of one study have answered every trial. The study must be locked.

    On one page, answers may change until Finish, and each change comes here again.
    """
    finishers = []
    for participant in participants:
        if definition_of(participant.study).questions("after") and not participant.finished_at:
            participant.task_ended_at = participant.task_ended_at or now()
        else:
            finishers.append(participant)
    finish(session, finishers)


def finish(session: Session, participants: Sequence[Participant]) -> None:
    """Judge and count people of one study whose every answer is stored. It must be locked."""
    if not participants:
        return
    with session.no_autoflush:  # so that each row is written once
        for participant in participants:
            participant.finished_at = participant.finished_at or now()
            participant.cut_off = None
        apply_rules(session, participants, definition_of(participants[0].study))
        slots = read_slots(session, participants)
    for participant in participants:
        count_finisher(session, participant, slots)


def end_revision(session: Session, participant: Participant) -> None:
    """Finish was pressed: the answers can no longer change."""
    with writing(session):
        participant.revising_visit = None


def overrule(
    session: Session,
    participant: Participant,
    verdict: Literal["include", "exclude"] | None,
    reason: str = "",
) -> None:
    """Record a researcher's own decision; None goes back to the study's rules."""
    with writing(session):
        lock(session, participant.study)
        participant.verdict, participant.verdict_reason = verdict, reason or None
        recount_list(session, participant.study_id, participant.list_number)


def withdraw(
    session: Session,
    participant: Participant,
    how: Literal["withdrew", "returned", "erased"] | None,
) -> None:
    """Take someone out of every result at once, stored ones included, and reopen their list.

    None takes a return back.
    """
    with writing(session):
        lock(session, participant.study)
        participant.withdrawal = how
        recount_list(session, participant.study_id, participant.list_number)
        if participant.list_number is not None:
            forget_results(session, participant.study_id)


def apply_rules_to_all(session: Session, study: Study, definition: StudyDefinition) -> None:
    """Judge every finisher by changed rules. The study must be locked."""
    finished = select(Participant).where(
        Participant.study_id == study.id,
        Participant.finished_at.is_not(None),
        Participant.withdrawal.is_distinct_from("erased"),
    )
    people = session.scalars(finished).all()
    for first in range(0, len(people), _JUDGED_AT_ONCE):
        apply_rules(session, people[first : first + _JUDGED_AT_ONCE], definition)
    recount_study(session, study)


def mark_cut_off(session: Session, study: Study) -> None:
    """On closing, note who is stopped in the middle of the task, so that they can be paid."""
    stopped = update(Participant).where(
        Participant.study_id == study.id, Participant.slot_id.is_not(None), is_at_work()
    )
    session.execute(stopped.values(cut_off=True).execution_options(synchronize_session=False))
