"""A participant's list, as far as one visit may see it."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import trials_of
from wordlikeness.db.tables import StoredTrial
from wordlikeness.design.definition import Block, StudyDefinition
from wordlikeness.design.frames import names_in
from wordlikeness.design.parts import UNHEARD
from wordlikeness.design.presentation import Trial, find_right_answer, present_trial
from wordlikeness.participants.answers import read_responses
from wordlikeness.participants.playback import PlayCounts, read_play_counts
from wordlikeness.participants.visit import Visit


@dataclass(frozen=True)
class ShownBlock:
    block: Block
    begun: bool  # whether any of its trials is answered
    is_last: bool
    # Those still to answer, and on one page those whose answers this visit may change.
    trials: list[dict[str, Any]]


def find_shown_block(session: Session, visit: Visit) -> ShownBlock:
    """The first block with a trial still to answer, or else the last."""
    participant, definition = visit.participant, visit.definition
    assert participant.list_number is not None
    responses = read_responses(session, participant)
    whole = trials_of(session, participant.study, participant.list_number)
    name = next((trial for trial in whole if trial.number not in responses), whole[-1]).block
    block, trials = definition.block_named(name), [trial for trial in whole if trial.block == name]
    totals = Counter(trial.kind == "practice" for trial in trials)
    positions: Counter[bool] = Counter()
    play_counts = read_play_counts(session, participant) if block.audio else {}
    shown = []
    for trial in trials:
        response, practice = responses.get(trial.number), trial.kind == "practice"
        positions[practice] += 1
        if response and (block.layout == "trial" or visit.name not in ("", response.visit)):
            continue
        described = describe_trial(definition, trial.planned, trial.number)
        described |= {"position": positions[practice], "total": totals[practice]}
        every, done = block.timing.break_every, positions[practice] - 1
        if every and done and not practice and done % every == 0:
            described["after_break"] = True
        if response:
            described["answer"] = response.answer
            if block.task.written and response.answer != UNHEARD:
                described["written"] = block.task.export_answer(response.answer, trial.stimuli)
        if block.audio:
            counts = play_counts.get(trial.number, PlayCounts())
            heard = max(counts.heard, (response.plays or 0) if response else 0)
            described["playback"] = asdict(counts) | {"heard": heard}
        shown.append(described)
    begun = any(trial.number in responses for trial in trials)
    return ShownBlock(block, begun, name == whole[-1].block, shown)


@dataclass(frozen=True)
class JudgedTrial:
    block: Block
    trial: dict[str, Any]
    is_right: bool


def judge_answered_trial(session: Session, visit: Visit, number: int) -> JudgedTrial | None:
    """For feedback without JavaScript. There is none on a trial that is still to answer."""
    participant, definition = visit.participant, visit.definition
    response = read_responses(session, participant).get(number)
    if response is None or visit.name not in ("", response.visit):
        return None
    trial = session.get_one(StoredTrial, (participant.study_id, participant.list_number, number))
    block, right = definition.block_named(trial.block), find_right_answer(definition, trial.planned)
    if not (block.feedback and right):
        return None
    is_right = block.task.is_right(response.answer, right)
    return JudgedTrial(block, describe_trial(definition, trial.planned, number), is_right)


def describe_trial(definition: StudyDefinition, trial: Trial, number: int) -> dict[str, Any]:
    """Nothing here tells a filler from an item, or names an item that is only to be heard.

    The right answer is here only where the page must give feedback.
    """
    shown = present_trial(definition, trial)
    words = shown.words
    if words == ["", ""]:
        words = [definition.texts.first, definition.texts.second]
    described: dict[str, Any] = {
        "number": number,
        "practice": trial.kind == "practice",
        "words": words,
    }
    if shown.question:
        described["question"] = shown.question
    if shown.prompt:
        described["filled"] = {
            name: shown.values.get(name, "") for name in names_in([shown.prompt])
        }
    if shown.options:
        described["options"] = list(shown.options.items())
    if shown.recordings:
        described["sounds"] = len(shown.recordings)
    block = definition.block_named(trial.block)
    if block.feedback and (right := find_right_answer(definition, trial)):
        as_written = block.task.export_answer(right, trial.stimuli)
        described["key"] = str(as_written) if block.task.written else right  # as it is posted
    return described
