"""Saving answers. Each is committed before it is acknowledged, and a retry is harmless."""

import time
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from sqlalchemy import Executable, bindparam, case, func, or_, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from wordlikeness.db.engine import is_sqlite, lock, writing
from wordlikeness.db.tables import Participant, Response, StoredTrial, TimeProblem, now
from wordlikeness.design.blocks import Block
from wordlikeness.design.parts import MISSED, UNHEARD
from wordlikeness.participants.lifecycle import end_task
from wordlikeness.participants.visit import Visit


class ImpossibleAnswer(Exception):
    """The answer is not one that its task allows, or not for a trial of this list."""


@dataclass(frozen=True)
class Answer:
    trial_number: int
    answer: str | None  # as posted; None if the deadline was missed
    milliseconds: int | None = None
    plays: int | None = None
    recordings: str | None = None  # the version heard of each stimulus
    time_problem: TimeProblem | None = None
    skipped: bool = False  # its recording or picture failed. A typed “unheard” is only a word.


def sequence_now() -> int:
    """Sequence numbers are milliseconds on the server's clock, so two tabs' can be compared."""
    return time.time_ns() // 1_000_000


def save_answers(
    session: Session,
    visit: Visit,
    answers: list[Answer],
    sequence: int,
    queued: bool = False,
    version: int | None = None,
) -> bool:
    """Store the answers, and say whether every one of them now stands.

    One trial at a time, the first answer stands. On one page, the one with the highest sequence
    number does, so that a late retry cannot undo a change. The last answer finishes the
    participant in the same transaction. A closed study still takes answers that a browser had
    `queued`, and those that complete the list.

    `version` is the study's on the page that was answered: by default, as the task was started.
    """
    if not visit.participant.trials:
        return False
    if not answers:
        return True
    block, last = _find_block(session, visit, [answer.trial_number for answer in answers])
    read = [stored for answer in answers if (stored := _read_answer(block, answer))]
    # An answer on one page can change, until the next block is begun.
    changeable = block.layout == "page" and visit.participant.answered <= last
    saved = False
    if read and (len(read) == len(answers) or block.task.written):  # a typo loses no other answer
        saved = _store(session, visit, read, sequence, queued, version, changeable)
    if len(read) < len(answers):
        raise ImpossibleAnswer
    return saved


def _store(
    session: Session,
    visit: Visit,
    answers: list[Answer],
    sequence: int,
    queued: bool,
    version: int | None,
    changeable: bool,
) -> bool:
    participant = visit.participant
    participant_id, trials = participant.id, participant.trials
    if not _takes_answers(session, visit, answers, queued):
        return _are_stored(session, participant_id, answers)
    rows = [
        {
            "participant_id": participant_id,
            "sequence": sequence,
            "visit": visit.name,
            "version": version or participant.instructions_version,
            **{name: value for name, value in vars(answer).items() if name != "skipped"},
        }
        for answer in answers
    ]
    store = _build_upsert(is_sqlite(session), changeable)
    activity = {"who": participant_id, "when": now()}
    with writing(session):
        connection = session.connection()
        if connection.scalar(_UNFINISHED, {"who": participant_id}) is not None:
            written = connection.execute(store, rows).rowcount
            if connection.execute(_NOTE_ACTIVITY, activity).scalar_one() < trials:
                return written == len(rows) or _are_stored(session, participant_id, answers)
        session.rollback()  # finishing must lock the study before the participant
    with writing(session):
        lock(session, participant.study)
        lock(session, participant)
        revising = participant.revising_visit == visit.name
        ended = participant.finished_at or participant.task_ended_at
        if not participant.withdrawal and (revising or not ended):
            session.connection().execute(store, rows)
            if session.connection().scalar(_NOTE_ACTIVITY, activity) == trials:
                end_task(session, participant, visit.name if changeable else None)
        return _are_stored(session, participant_id, answers)


def _find_block(session: Session, visit: Visit, numbers: list[int]) -> tuple[Block, int]:
    """The one block that these trials are in, and the number of its last trial."""
    participant, definition = visit.participant, visit.definition
    spans = [(definition.blocks[0].name, 1, participant.trials)]
    if definition.blocks[1:]:
        its_list = {"study": participant.study_id, "list": participant.list_number}
        spans = [(name, a, b) for name, a, b in session.execute(_BLOCK_SPANS, its_list)]
    for name, first, last in spans:
        if len(set(numbers)) == len(numbers) and first <= min(numbers) and max(numbers) <= last:
            return definition.block_named(name), last
    raise ImpossibleAnswer


def _read_answer(block: Block, given: Answer) -> Answer | None:
    """The answer as it is stored; None if it is impossible."""
    if given.answer is None:
        return replace(given, answer=MISSED) if block.timing.deadline_ms else None
    if given.skipped:
        return replace(given, answer=UNHEARD) if block.audio or block.picture else None
    stored = block.task.read_answer(given.answer)
    if block.audio and not (given.plays and stored):
        return given if given.answer == UNHEARD else None
    if stored is None:
        return None
    if block.timing.is_timed and given.milliseconds is None and not given.time_problem:
        return replace(given, answer=stored, time_problem="untimed")
    return given if stored == given.answer else replace(given, answer=stored)


def _takes_answers(session: Session, visit: Visit, answers: list[Answer], queued: bool) -> bool:
    if visit.step != "closed":
        return visit.step == "task"
    given = {answer.trial_number for answer in answers}
    stored = responses_of(session, visit.participant)
    return queued or len(given | stored.keys()) == visit.participant.trials


def _are_stored(session: Session, participant_id: int, answers: list[Answer]) -> bool:
    given = select(Response.trial_number, Response.answer).filter_by(participant_id=participant_id)
    stored = dict(session.execute(given).all())
    return all(stored.get(answer.trial_number) == answer.answer for answer in answers)


def responses_of(session: Session, participant: Participant) -> dict[int, Response]:
    stored = select(Response).where(Response.participant_id == participant.id)
    return {response.trial_number: response for response in session.scalars(stored)}


# These run for every answer, so they are built once.
_THIS_PARTICIPANT = Participant.id == bindparam("who")
_BLOCK_SPANS = (
    select(StoredTrial.block, func.min(StoredTrial.number), func.max(StoredTrial.number))
    .where(StoredTrial.study_id == bindparam("study"), StoredTrial.list_number == bindparam("list"))
    .group_by(StoredTrial.block)
)
_UNFINISHED = (
    select(Participant.id)
    .where(_THIS_PARTICIPANT, Participant.finished_at.is_(None), Participant.withdrawal.is_(None))
    .with_for_update(key_share=True)
)
_NOTE_ACTIVITY = (
    update(Participant)
    .where(_THIS_PARTICIPANT)
    .values(
        active_at=bindparam("when"),
        answered=select(func.count())
        .where(Response.participant_id == bindparam("who"))
        .scalar_subquery(),
    )
    .returning(Participant.answered)
)


@cache
def _build_upsert(on_sqlite: bool, changeable: bool) -> Executable:
    statement: Any = (sqlite if on_sqlite else postgresql).insert(Response)
    new = statement.excluded
    if changeable:
        statement = statement.on_conflict_do_update(
            index_elements=[Response.participant_id, Response.trial_number],
            set_={name: new[name] for name in ("answer", "plays", "sequence", "visit")}
            | {"recordings": func.coalesce(new.recordings, Response.recordings)}
            # Finish sends every answer again, perhaps from a page with a later wording.
            | {
                "version": case(
                    (new.answer == Response.answer, Response.version), else_=new.version
                )
            },
            where=(new.sequence >= Response.sequence)
            & or_(new.visit == "", new.visit == Response.visit)
            & (new.answer != UNHEARD),
        )
    else:
        statement = statement.on_conflict_do_nothing()
    built: Executable = statement.execution_options(preserve_rowcount=True)
    return built
