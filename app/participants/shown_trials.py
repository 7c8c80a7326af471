"""A participant's list, as far as one visit may see it."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import trials_of
from wordlikeness.db.tables import StoredTrial
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.participants.answers import responses_of
from wordlikeness.participants.playback import PlayCounts, play_counts_of
from wordlikeness.participants.visit import Visit


def list_shown_trials(session: Session, visit: Visit) -> list[dict[str, Any]]:
    """The trials still to answer, and on one page those whose answers this visit may change."""
    participant, definition = visit.participant, visit.definition
    assert participant.list_number is not None
    responses = responses_of(session, participant)
    trials = trials_of(session, participant.study, participant.list_number)
    totals = Counter(trial.kind == "practice" for trial in trials)
    play_counts = play_counts_of(session, participant) if definition.audio else {}
    shown = []
    for trial in trials:
        response = responses.get(trial.number)
        if response and (definition.layout == "trial" or visit.name not in ("", response.visit)):
            continue
        described = _describe_trial(definition, trial, totals[trial.kind == "practice"])
        if response:
            described["answer"] = response.answer
        if definition.audio:
            counts = play_counts.get(trial.number, PlayCounts())
            heard = max(counts.heard, (response.plays or 0) if response else 0)
            described["playback"] = asdict(counts) | {"heard": heard}
        shown.append(described)
    return shown


def _describe_trial(definition: StudyDefinition, trial: StoredTrial, total: int) -> dict[str, Any]:
    """Nothing here tells a filler from an item, or names an item that is only to be heard."""
    texts = definition.texts
    words = [definition.shown(stimulus) for stimulus in trial.stimuli]
    if definition.audio and not definition.audio.show_text:
        words = [texts.first, texts.second] if trial.second else [""]
    described: dict[str, Any] = {
        "number": trial.number,
        "practice": trial.kind == "practice",
        "position": trial.position,
        "total": total,
        "words": words,
    }
    if trial.check_index is not None:
        described["question"] = definition.checks[trial.check_index].instruction
    return described
