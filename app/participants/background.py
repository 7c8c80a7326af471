"""The background questions: checking the answers, storing them, and screening out."""

from collections.abc import Mapping, Sequence

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.tables import Participant, now
from wordlikeness.db.versions import definition_as_asked
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.questions import When
from wordlikeness.participants.lifecycle import finish
from wordlikeness.participants.rules import background_reason, find_unaccepted


def read_background(
    definition: StudyDefinition, posted: Mapping[str, Sequence[str]], when: When = "before"
) -> tuple[dict[str, str], dict[str, str]]:
    """The answers as they are stored, and the errors, each by its question's name."""
    answers, errors = {}, {}
    for question in definition.questions(when):
        answer = question.read_answer(posted.get(question.name, ()))
        if answer is None:
            is_number = question.kind == "number"
            texts = definition.texts
            errors[question.name] = texts.number_needed if is_number else texts.refused
        elif question.required and not answer:
            errors[question.name] = definition.texts.required
        else:
            answers[question.name] = answer
    return answers, errors


def record_last_questions(
    session: Session, participant: Participant, answers: dict[str, str], version: int | None = None
) -> None:
    """Store the answers to the questions after the task, and finish. The first ones stand."""
    with writing(session):
        lock(session, participant.study)
        lock(session, participant)
        if participant.finished_at or participant.withdrawal or not participant.task_ended_at:
            return
        participant.after_version = version or participant.study.version
        if participant.background is None:
            participant.background_version = participant.after_version
        participant.background = (participant.background or {}) | answers
        participant.active_at, participant.revising_visit = now(), None
        finish(session, [participant])


def record_background(
    session: Session,
    participant: Participant,
    background: dict[str, str],
    version: int | None = None,
) -> None:
    """The first answers stand, so that nobody can go back and try others to get past a screen.

    `version` is that of the page on which they were given, if not the present one.
    """
    with writing(session):
        lock(session, participant)
        if participant.background is not None:
            return
        participant.background, participant.active_at = background, now()
        participant.background_version = version or participant.study.version
        for question in find_unaccepted(definition_as_asked(session, participant), background):
            if question.otherwise == "screen_out":
                participant.turned_away = "screened_out"
                participant.broken_rule = background_reason(question, background)
