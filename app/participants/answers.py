"""Saving answers. Each is committed before it is acknowledged, and a retry is harmless.

One trial at a time, the first answer stands. On one page, the one with the highest sequence number
does, so that a late retry cannot undo a change. Many people's answers share a transaction, whose
number of statements does not grow with theirs.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from sqlalchemy import Executable, bindparam, case, func, or_, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from wordlikeness.db.engine import is_sqlite, writing
from wordlikeness.db.stored_studies import is_parsed, lock_study
from wordlikeness.db.tables import Participant, Response, StoredTrial, TimeProblem, now
from wordlikeness.db.versions import version_shown
from wordlikeness.design.blocks import Block
from wordlikeness.design.parts import MISSED, UNHEARD
from wordlikeness.participants.lifecycle import end_tasks
from wordlikeness.participants.visit import Visit, lock_participants, make_visit

# `saved`: every answer now stands. `impossible`: one is not what its task allows, or not for a
# trial of this list. `left`: nothing was done, and the submission is for `save_answers`.
Outcome = Literal["saved", "unsaved", "impossible", "left"]


@dataclass(frozen=True)
class Answer:
    trial_number: int
    answer: str | None  # as posted; None if the deadline was missed
    milliseconds: int | None = None
    plays: int | None = None
    recordings: str | None = None  # the version heard of each stimulus
    time_problem: TimeProblem | None = None
    skipped: bool = False  # its recording or picture failed. A typed “unheard” is only a word.
    sequence: int | None = None  # if it is not that of its submission


@dataclass(frozen=True)
class Submission:
    """The answers of one request."""

    token: str
    answers: list[Answer]
    sequence: int
    queued: bool = False  # they had to wait in the browser, so a closed study still takes them
    version: str | None = None  # of the page that was answered; by default, as the task began
    visit_key: str = ""  # of the visit in which they were given, if that was an earlier one


@dataclass(frozen=True)
class _Checked:
    """A submission, with those of its answers that are to be stored."""

    visit: Visit
    submission: Submission
    answers: list[Answer]
    changeable: bool = False
    refusal: Outcome | None = None


def sequence_now() -> int:
    """Sequence numbers are milliseconds on the server's clock, so two tabs' can be compared."""
    return time.time_ns() // 1_000_000


def save_ordinary_answers(session: Session, submissions: Sequence[Submission]) -> list[Outcome]:
    """Store what needs no study's lock and no wait: all but a list's last answers, as a rule."""

    def is_ordinary(participant: Participant, submission: Submission) -> bool:
        midway = participant.answered + len(submission.answers) < participant.trials
        return midway and is_parsed(participant.study)  # parsing would keep other writers waiting

    with writing(session):
        found = lock_participants(session, [each.token for each in submissions], wait=False)
        people = [
            person if person and is_ordinary(person, submission) else None
            for person, submission in zip(found, submissions, strict=True)
        ]
        return _save(session, people, submissions)


def save_answers(
    session: Session, study_id: int, submissions: Sequence[Submission]
) -> list[Outcome]:
    """Store any answers to one study. A list's last finishes its participant, in one transaction.

    Left are a person's second submission, and one whose link no longer leads to this study.
    """
    with writing(session):
        lock_study(session, study_id)
        found = lock_participants(session, [each.token for each in submissions])
        people = [person if person and person.study_id == study_id else None for person in found]
        return _save(session, people, submissions)


def _save(
    session: Session, people: list[Participant | None], submissions: Sequence[Submission]
) -> list[Outcome]:
    places: dict[Participant, int] = {}
    for place, person in enumerate(people):
        if person:
            places.setdefault(person, place)
    checked = {
        place: _check(session, person, submissions[place]) for person, place in places.items()
    }
    storing = [each for each in checked.values() if each.answers and _takes_answers(session, each)]
    answered = _store(session, storing)
    outcomes: list[Outcome] = ["left"] * len(submissions)
    ending = []
    for place, each in checked.items():
        person = each.visit.participant
        all_new = answered.get(person.id) == person.answered + len(each.answers)
        stand = each.refusal or all_new or _are_stored(session, person.id, each.answers)
        outcomes[place] = each.refusal or ("saved" if stand else "unsaved")
        if answered.get(person.id) == person.trials:
            person.revising_visit = each.visit.name if each.changeable else None
            ending.append(person)
    end_tasks(session, ending)
    return outcomes


def _check(session: Session, participant: Participant, submission: Submission) -> _Checked:
    visit = make_visit(participant, submission.token).signed_by(submission.visit_key)
    given = submission.answers
    if not participant.trials or not given:
        return _Checked(visit, submission, [], refusal=None if participant.trials else "unsaved")
    found = _find_block(session, visit, [answer.trial_number for answer in given])
    if found is None:
        return _Checked(visit, submission, [], refusal="impossible")
    block, last = found
    read = [stored for answer in given if (stored := _read_answer(block, answer))]
    # An answer on one page can change, until the next block is begun.
    changeable = block.layout == "page" and participant.answered <= last
    if len(read) == len(given):
        return _Checked(visit, submission, read, changeable)
    kept = read if block.task.written else []  # a typo loses no other answer
    return _Checked(visit, submission, kept, changeable, "impossible")


def _store(session: Session, checked: list[_Checked]) -> dict[int, int]:
    """Write the answers. Gives each of these participants' number of answers, by id."""
    if not checked:
        return {}
    connection = session.connection()
    for changeable in {each.changeable for each in checked}:
        rows = [
            row for each in checked if each.changeable == changeable for row in _list_rows(each)
        ]
        connection.execute(_build_upsert(is_sqlite(session), changeable), rows)
    activity = {"who": [each.visit.participant.id for each in checked], "when": now()}
    return dict(connection.execute(_NOTE_ACTIVITY, activity).all())


def _list_rows(checked: _Checked) -> list[dict[str, Any]]:
    participant, submission = checked.visit.participant, checked.submission
    version = version_shown(participant.study, submission.version)
    return [
        {
            "participant_id": participant.id,
            "trial_number": answer.trial_number,
            "answer": answer.answer,
            "milliseconds": answer.milliseconds,
            "plays": answer.plays,
            "recordings": answer.recordings,
            "time_problem": answer.time_problem,
            "sequence": answer.sequence or submission.sequence,
            "visit": checked.visit.name,
            "version": version or participant.instructions_version,
        }
        for answer in checked.answers
    ]


def _find_block(session: Session, visit: Visit, numbers: list[int]) -> tuple[Block, int] | None:
    """The one block that these trials are in, and the number of its last trial."""
    participant, definition = visit.participant, visit.definition
    spans = [(definition.blocks[0].name, 1, participant.trials)]
    if definition.blocks[1:]:
        its_list = {"study": participant.study_id, "list": participant.list_number}
        spans = [(name, a, b) for name, a, b in session.execute(_BLOCK_SPANS, its_list)]
    for name, first, last in spans:
        if len(set(numbers)) == len(numbers) and first <= min(numbers) and max(numbers) <= last:
            return definition.block_named(name), last
    return None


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


def _takes_answers(session: Session, checked: _Checked) -> bool:
    """A closed study still takes answers that were queued, and those that complete the list."""
    visit = checked.visit
    if (step := visit.step) != "closed":
        return step == "task"
    given = {answer.trial_number for answer in checked.answers}
    stored = read_responses(session, visit.participant)
    return checked.submission.queued or len(given | stored.keys()) == visit.participant.trials


def _are_stored(session: Session, participant_id: int, answers: list[Answer]) -> bool:
    given = select(Response.trial_number, Response.answer).filter_by(participant_id=participant_id)
    stored = dict(session.execute(given).all())
    return all(stored.get(answer.trial_number) == answer.answer for answer in answers)


def read_responses(session: Session, participant: Participant) -> dict[int, Response]:
    stored = select(Response).where(Response.participant_id == participant.id)
    return {response.trial_number: response for response in session.scalars(stored)}


# These run for every answer, so they are built once.
_BLOCK_SPANS = (
    select(StoredTrial.block, func.min(StoredTrial.number), func.max(StoredTrial.number))
    .where(StoredTrial.study_id == bindparam("study"), StoredTrial.list_number == bindparam("list"))
    .group_by(StoredTrial.block)
)
_NOTE_ACTIVITY = (
    update(Participant)
    .where(Participant.id.in_(bindparam("who", expanding=True)))
    .values(
        active_at=bindparam("when"),
        answered=select(func.count())
        .where(Response.participant_id == Participant.id)
        .scalar_subquery(),
    )
    .returning(Participant.id, Participant.answered)
)


@cache
def _build_upsert(on_sqlite: bool, changeable: bool) -> Executable:
    statement = sqlite.insert(Response) if on_sqlite else postgresql.insert(Response)
    new = statement.excluded
    if not changeable:
        return statement.on_conflict_do_nothing()
    return statement.on_conflict_do_update(
        index_elements=[Response.participant_id, Response.trial_number],
        set_={name: new[name] for name in ("answer", "plays", "sequence", "visit")}
        | {"recordings": func.coalesce(new.recordings, Response.recordings)}
        # Finish sends every answer again, perhaps from a page with a later wording.
        | {"version": case((new.answer == Response.answer, Response.version), else_=new.version)},
        where=(new.sequence >= Response.sequence)
        & or_(new.visit == "", new.visit == Response.visit)
        & (new.answer != UNHEARD),
    )
