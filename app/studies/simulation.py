"""Demonstrations: simulated participants, made of attestedness, sonority and noise.

No phonotactic model has any part in them, so a model's fit to a demonstration means nothing.
"""

import random
from datetime import timedelta

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, trials_of
from wordlikeness.db.tables import Participant, Response, Slot, Study, now
from wordlikeness.design.attributes import attestedness_class, attribute_value
from wordlikeness.design.definition import Item, StudyDefinition
from wordlikeness.design.presentation import Trial, find_right_answer
from wordlikeness.design.tasks.base import Impression
from wordlikeness.models.errors import UserError
from wordlikeness.participants.entry import new_participant

CLASS_EFFECTS = {"attested": 1.9, "marginal": 0.2, "unattested": -1.6}
SONORITY_EFFECT = 0.25  # for each step of rise, in unattested onsets
ONSET_SD, TAIL_SD, ITEM_SD, PARTICIPANT_SD = 0.3, 0.15, 0.2, 0.5


def simulate(session: Session, study: Study) -> None:
    """Turn a study that was never opened into a demonstration, for good, and fill it."""
    with writing(session):
        lock(session, study)
        if study.source == "demonstration":
            raise UserError(f"“{study.slug}” is already a demonstration.")
        if (study.source, study.state) != ("survey", "draft"):
            raise UserError(
                "Only a study that was never opened can become a demonstration: simulated "
                "participants must not mix with real ones."
            )
        study.source, study.state = "demonstration", "closed"
        session.execute(delete(Participant).where(Participant.study_id == study.id))
        definition = definition_of(study)
        rng = random.Random(definition.seed)
        goodness = _goodness(definition)
        slots = select(Slot).where(Slot.study_id == study.id).order_by(Slot.number)
        for slot in session.scalars(slots).all():
            trials = trials_of(session, study, slot.list_number)
            participant = _finished_participant(study, definition, slot, len(trials))
            session.add(participant)
            session.flush()
            leniency = rng.gauss(0, PARTICIPANT_SD)
            responses = [
                {
                    "participant_id": participant.id,
                    "trial_number": trial.number,
                    "answer": _answer(definition, trial.planned, goodness, leniency, rng),
                    "sequence": 0,
                    "visit": "",
                }
                for trial in trials
            ]
            session.connection().execute(insert(Response), responses)


def _goodness(definition: StudyDefinition) -> dict[str, float]:
    def noise(kind: str, name: str, sd: float) -> float:
        # Seeded by name, so that two demonstrations with the same items agree about them.
        return random.Random(f"{kind} {name}").gauss(0, sd)

    def of(item: Item) -> float:
        stated = attribute_value(item, "attestedness")
        value = noise("item", item.name, ITEM_SD if stated else 1.0)
        value += noise("onset", attribute_value(item, "onset"), ONSET_SD)
        value += noise("tail", attribute_value(item, "tail"), TAIL_SD)
        value += CLASS_EFFECTS.get(attestedness_class(stated), 0)
        rise = attribute_value(item, "sonority")
        unattested = not stated or attestedness_class(stated) == "unattested"
        if unattested and rise.removeprefix("-").isdecimal():
            value += SONORITY_EFFECT * int(rise)
        return value

    return {item.name: of(item) for item in definition.items}


def _finished_participant(
    study: Study, definition: StudyDefinition, slot: Slot, trials: int
) -> Participant:
    participant = new_participant(study)
    participant.background = {
        question.name: next(iter(question.accept or question.options), "")
        for question in definition.background
    }
    participant.slot_id, participant.list_number = slot.id, slot.list_number
    participant.trials = participant.answered = trials
    participant.finished_at = now()
    participant.started_at = now() - timedelta(seconds=3 * trials)
    participant.counted = slot.filled = True
    return participant


def _answer(
    definition: StudyDefinition,
    trial: Trial,
    goodness: dict[str, float],
    leniency: float,
    rng: random.Random,
) -> str:
    block = definition.block_named(trial.block)
    if trial.check is not None:
        answer = block.task.read_key(block.checks[trial.check].accept[0], trial.stimuli)
    else:
        own = [goodness.get(stimulus, 0.0) for stimulus in trial.stimuli]
        right = find_right_answer(definition, trial)
        impression = Impression(own, leniency, trial.stimuli, right, rng)
        answer = block.task.read_answer(block.task.simulate(impression))
    assert answer is not None
    return answer
