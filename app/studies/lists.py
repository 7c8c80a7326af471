"""Storing a study's lists, and the slots in which they are handed out."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sqlalchemy import delete, exists, func, insert, literal, select, update
from sqlalchemy.orm import Session

from wordlikeness.db.tables import (
    Participant,
    Picture,
    Playback,
    Recording,
    Response,
    Slot,
    StoredTrial,
    Study,
)
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.lists import slot_lists
from wordlikeness.design.parts import KEY_SEPARATOR
from wordlikeness.design.presentation import Trial
from wordlikeness.models.errors import UserError
from wordlikeness.participants.counting import recount_study
from wordlikeness.studies.pieces import PIECE_ROWS, HiddenStudy


def store_trials_in_pieces(hidden: HiddenStudy, lists: list[list[Trial]]) -> None:
    rows = _list_rows(hidden.id, lists)
    while some := list(islice(rows, PIECE_ROWS)):
        with hidden.piece():
            hidden.session.connection().execute(insert(StoredTrial), some)
        if len(some) == PIECE_ROWS:
            hidden.let_others_write()


def _list_rows(study_id: int, lists: list[list[Trial]]) -> Iterator[dict[str, Any]]:
    for list_number, trials in enumerate(lists, 1):
        for row in _trial_rows(trials):
            yield {"study_id": study_id, "list_number": list_number, **row}


def _trial_rows(trials: list[Trial]) -> Iterator[dict[str, Any]]:
    positions: Counter[bool] = Counter()
    for number, trial in enumerate(trials, 1):
        positions[trial.kind == "practice"] += 1
        yield {
            "number": number,
            "position": positions[trial.kind == "practice"],
            "kind": trial.kind,
            "first": trial.stimuli[0],
            "second": trial.stimuli[1] if trial.stimuli[1:] else None,
            "check_index": trial.check,
            "block": trial.block,
            "group": trial.group,
            "options": KEY_SEPARATOR.join(trial.options),
        }


def replace_trials(session: Session, study: Study, hidden: HiddenStudy) -> None:
    """Give the study the hidden one's trials. The database copies them far quicker than Python."""
    connection = session.connection()
    connection.execute(delete(StoredTrial).where(StoredTrial.study_id == study.id))
    copy_rows(session, StoredTrial, hidden.id, study.id)


def copy_rows(
    session: Session, table: type[Recording | Picture | StoredTrial], from_id: int, to_id: int
) -> None:
    """Give one study the recordings, pictures or lists of another."""
    kept = [column for column in table.__table__.c if column.name not in ("id", "study_id")]
    originals = select(literal(to_id), *kept).where(table.study_id == from_id)
    session.execute(insert(table).from_select([table.study_id, *kept], originals))


def discard_slots(session: Session, study: Study) -> None:
    """For a study that is not frozen. Its previews go back to the instructions."""
    previews = (Participant.study_id == study.id) & Participant.number.is_(None)
    people = select(Participant.id).where(previews)
    for answers in (Response, Playback):
        session.execute(delete(answers).where(answers.participant_id.in_(people)))
    unstarted = dict.fromkeys(
        ("slot_id", "list_number", "started_at", "task_ended_at", "finished_at", "revising_visit")
    )
    session.execute(update(Participant).where(previews).values(trials=0, answered=0, **unstarted))
    session.execute(delete(Slot).where(Slot.study_id == study.id))


def resize_slots(session: Session, study: Study, definition: StudyDefinition, lists: int) -> None:
    """Give the study a slot for each participant that it wants."""
    wanted = definition.participants or lists
    spare = (Slot.study_id == study.id) & (Slot.number > wanted)
    if session.scalar(select(exists().where(spare, Participant.slot_id == Slot.id))):
        raise UserError("The number of participants cannot fall below the places handed out.")
    session.execute(delete(Slot).where(spare))
    present = session.execute(select(func.count()).where(Slot.study_id == study.id)).scalar_one()
    added = [
        {"study_id": study.id, "number": number, "list_number": index + 1}
        for number, index in enumerate(slot_lists(definition, lists, wanted), 1)
        if number > present
    ]
    if added:
        session.connection().execute(insert(Slot), added)
        recount_study(session, study)  # the surplus take the new places
