"""Storing a study's lists, and the slots in which they are handed out."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sqlalchemy import delete, exists, func, insert, select, update
from sqlalchemy.orm import Session

from wordlikeness.db.tables import Participant, Playback, Response, Slot, StoredTrial, Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.lists import slot_lists
from wordlikeness.design.parts import KEY_SEPARATOR
from wordlikeness.design.presentation import Trial
from wordlikeness.models.errors import UserError
from wordlikeness.participants.counting import recount_study
from wordlikeness.studies.pieces import PIECE_ROWS, HiddenStudy


def store_lists(
    session: Session, study: Study, definition: StudyDefinition, lists: list[list[Trial]]
) -> None:
    if not lists:
        return
    session.connection().execute(insert(StoredTrial), list(_list_rows(study.id, lists)))
    resize_slots(session, study, definition, len(lists))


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


def discard_lists(session: Session, study: Study) -> None:
    """Remove the lists of a study that is not frozen. Its previews go back to the instructions."""
    previews = (Participant.study_id == study.id) & Participant.number.is_(None)
    people = select(Participant.id).where(previews)
    for answers in (Response, Playback):
        session.execute(delete(answers).where(answers.participant_id.in_(people)))
    unstarted = dict.fromkeys(
        ("slot_id", "list_number", "started_at", "finished_at", "revising_visit")
    )
    session.execute(update(Participant).where(previews).values(trials=0, answered=0, **unstarted))
    for table in (Slot, StoredTrial):
        session.execute(delete(table).where(table.study_id == study.id))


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
