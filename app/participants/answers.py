"""Saving answers. Each is committed before it is acknowledged, and a retry is harmless."""

import time
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Executable, bindparam, case, func, or_, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from wordlikeness.db.engine import is_sqlite, lock, writing
from wordlikeness.db.tables import Participant, Response, now
from wordlikeness.design.definition import UNHEARD, StudyDefinition
from wordlikeness.participants.lifecycle import finish
from wordlikeness.participants.visit import Visit


class ImpossibleAnswer(Exception):
    """The answer is off the scale, not one of the pair, or not for a trial of this list."""


@dataclass(frozen=True)
class Answer:
    trial_number: int
    answer: str
    milliseconds: int | None = None
    plays: int | None = None
    recordings: str | None = None  # the version heard of each stimulus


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
    participant, definition = visit.participant, visit.definition
    participant_id, trials = participant.id, participant.trials
    if not trials:
        return False
    _check_answers(definition, answers, trials)
    if not answers:
        return True
    if not _takes_answers(session, visit, answers, queued):
        return _are_stored(session, participant_id, answers)
    rows = [
        {
            "participant_id": participant_id,
            "sequence": sequence,
            "visit": visit.name,
            "version": version or participant.instructions_version,
            **vars(answer),
        }
        for answer in answers
    ]
    changeable = definition.layout == "page"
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
        if not participant.withdrawal and (revising or not participant.finished_at):
            session.connection().execute(store, rows)
            if session.connection().scalar(_NOTE_ACTIVITY, activity) == trials:
                finish(session, participant, visit.name if changeable else None)
        return _are_stored(session, participant_id, answers)


def _check_answers(definition: StudyDefinition, answers: list[Answer], trials: int) -> None:
    if len({answer.trial_number for answer in answers}) < len(answers):
        raise ImpossibleAnswer
    for answer in answers:
        if definition.audio and answer.answer == UNHEARD:
            possible = True
        else:
            heard = not definition.audio or bool(answer.plays)
            possible = heard and answer.answer in definition.answers
        if not (possible and 1 <= answer.trial_number <= trials):
            raise ImpossibleAnswer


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
