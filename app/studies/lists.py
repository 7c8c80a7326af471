"""Storing a study's lists, and the slots in which they are handed out."""

from collections import Counter
from collections.abc import Iterator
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


def store_lists(
    session: Session, study: Study, definition: StudyDefinition, lists: list[list[Trial]]
) -> None:
    if not lists:
        return
    rows = [
        {"study_id": study.id, "list_number": list_number, **row}
        for list_number, trials in enumerate(lists, 1)
        for row in _trial_rows(trials)
    ]
    session.connection().execute(insert(StoredTrial), rows)
    resize_slots(session, study, definition, len(lists))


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
    session.add_all(
        Slot(study_id=study.id, number=number, list_number=index + 1)
        for number, index in enumerate(slot_lists(definition, lists, wanted), 1)
        if number > present
    )
    if wanted > present:
        recount_study(session, study)  # the surplus take the new places
