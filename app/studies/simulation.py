"""Demonstrations: simulated participants, made of attestedness, sonority, group and noise.

No phonotactic model has any part in them, so a model's fit to a demonstration means nothing.
"""

import math
import random
from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock
from wordlikeness.db.stored_studies import definition_of, trials_of
from wordlikeness.db.tables import Participant, Response, Slot, Study, now
from wordlikeness.design.attributes import attestedness_class, attribute_value
from wordlikeness.design.definition import Block, Item, StudyDefinition
from wordlikeness.design.parts import MISSED, write_number
from wordlikeness.design.presentation import Trial, find_right_answer
from wordlikeness.design.questions import Question
from wordlikeness.design.tasks.base import Impression
from wordlikeness.jobs.queue import Progress, ignore_progress
from wordlikeness.models.errors import UserError
from wordlikeness.participants.entry import new_participant
from wordlikeness.studies.pieces import PIECE_ROWS, HiddenStudy, hidden_study

CLASS_EFFECTS = {"attested": 1.9, "marginal": 0.2, "unattested": -1.6}
SONORITY_EFFECT = 0.25  # for each step of rise, in unattested onsets
LEARNING_EFFECT = 2.0  # between items that have an attribute named like the group, and the rest
MEDIAN_MS, LOG_TIME_SD = 1100, 0.4
REMARKS = ("No.", "Nothing in particular.", "Some of the words began alike.")
ONSET_SD, TAIL_SD, ITEM_SD, PARTICIPANT_SD = 0.3, 0.15, 0.2, 0.5
PARTICIPANT_ROWS = 20  # storing a participant takes as long as so many responses

Simulated = tuple[Participant, list[dict[str, object]]]


def simulate(session: Session, study: Study, progress: Progress = ignore_progress) -> None:
    """Turn a study that was never opened into a demonstration, for good, and fill it."""
    _require_draft(study)
    before = (study.fingerprint, study.participants_numbered)
    with hidden_study(session, study.owner_id) as hidden:
        piece: list[Simulated] = []
        for person in _simulate_people(session, study, hidden.id, progress):
            piece.append(person)
            if sum(PARTICIPANT_ROWS + len(responses) for _, responses in piece) >= PIECE_ROWS:
                _store(hidden, piece)
                hidden.let_others_write()
                piece = []
        _store(hidden, piece)
        with hidden.piece():
            lock(session, study)
            _require_draft(study)
            if (study.fingerprint, study.participants_numbered) != before:
                raise UserError("The study was changed during the simulation. Please try again.")
            _move_in(hidden, study)


def _require_draft(study: Study) -> None:
    if study.source == "demonstration":
        raise UserError(f"“{study.slug}” is already a demonstration.")
    if (study.source, study.state) != ("survey", "draft"):
        raise UserError(
            "Only a study that was never opened can become a demonstration: simulated "
            "participants must not mix with real ones."
        )


def _simulate_people(
    session: Session, study: Study, hidden_id: int, progress: Progress
) -> Iterator[Simulated]:
    """One for each slot, in the slots' order."""
    definition = definition_of(study)
    numbering = Study(id=hidden_id, participants_numbered=study.participants_numbered)  # not stored
    rng = random.Random(definition.seed)
    # Apart, so that timing a block or adding a question changes no judgement.
    aside = random.Random(f"aside {definition.seed}")
    goodness = {group: _goodness(definition, group) for group in definition.groups or [""]}
    slots = select(Slot.list_number).where(Slot.study_id == study.id).order_by(Slot.number)
    lists = session.scalars(slots).all()
    for done, list_number in enumerate(lists):
        progress(done / len(lists), "Simulating participants")
        trials = trials_of(session, study, list_number)
        participant = _finished_participant(numbering, list_number, len(trials))
        participant.background = {q.name: _reply(q, aside) for q in definition.background}
        leniency = rng.gauss(0, PARTICIPANT_SD)
        responses = [
            {
                "trial_number": trial.number,
                "answer": _answer(definition, trial.planned, goodness[trial.group], leniency, rng),
                "sequence": 0,
                "visit": "",
            }
            | _time(definition.block_named(trial.block), trial.planned, aside)
            for trial in trials
        ]
        yield participant, responses


def _store(hidden: HiddenStudy, people: list[Simulated]) -> None:
    if not people:
        return
    with hidden.piece():
        hidden.session.add_all(participant for participant, _ in people)
        hidden.session.flush()
        rows = [row | {"participant_id": who.id} for who, responses in people for row in responses]
        hidden.session.connection().execute(insert(Response), rows)


def _move_in(hidden: HiddenStudy, study: Study) -> None:
    """The simulated people take the study's slots. Their responses need not be touched."""
    connection = hidden.session.connection()
    connection.execute(delete(Participant).filter_by(study_id=study.id))
    own_slot = select(Slot.id).where(
        Slot.study_id == study.id, Slot.number == Participant.number - study.participants_numbered
    )
    moved = connection.execute(
        update(Participant)
        .filter_by(study_id=hidden.id)
        .values(study_id=study.id, slot_id=own_slot.scalar_subquery(), counted=True)
    )
    connection.execute(update(Slot).filter_by(study_id=study.id).values(filled=True))
    connection.execute(delete(Study).filter_by(id=hidden.id))
    study.participants_numbered += moved.rowcount
    study.source, study.state = "demonstration", "closed"


def _goodness(definition: StudyDefinition, group: str) -> dict[str, float]:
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
        if group:
            value += LEARNING_EFFECT * (0.5 if group in item.attributes.values() else -0.5)
        return value

    return {item.name: of(item) for item in definition.items}


def _finished_participant(study: Study, list_number: int, trials: int) -> Participant:
    participant = new_participant(study)
    participant.list_number = list_number
    participant.trials = participant.answered = trials
    participant.finished_at = now()
    participant.started_at = now() - timedelta(seconds=3 * trials)
    return participant


def _reply(question: Question, rng: random.Random) -> str:
    """An answer that the study accepts."""
    if question.kind == "text":
        return rng.choice(REMARKS)
    if question.kind == "number":
        lowest = 18 if question.minimum is None else question.minimum
        highest = lowest + 40 if question.maximum is None else question.maximum
        return write_number(min(lowest + round(rng.random() * max(highest - lowest, 0)), highest))
    options = list(question.accept or question.options)
    return question.read_answer(rng.sample(options, rng.randint(1, len(options)))) or ""


def _time(block: Block, trial: Trial, rng: random.Random) -> dict[str, object]:
    """A time in a timed block, and past any deadline no answer. Checks are never missed."""
    if not block.timing.is_timed:
        return {"milliseconds": None}
    deadline = block.timing.deadline_ms or math.inf
    taken = round(min(MEDIAN_MS, deadline / 2) * rng.lognormvariate(0, LOG_TIME_SD))
    if taken > deadline and trial.check is None:
        return {"milliseconds": None, "answer": MISSED}
    return {"milliseconds": min(taken, deadline)}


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
