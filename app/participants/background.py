"""The background questions: checking the answers, storing them, and screening out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import lock_study
from wordlikeness.db.tables import Participant, now
from wordlikeness.db.versions import definition_as_asked
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.questions import When
from wordlikeness.participants.lifecycle import finish
from wordlikeness.participants.rules import find_unaccepted, word_background_reason


class LastReplies(NamedTuple):
    participant_id: int
    answers: dict[str, str]
    version: int | None = None  # of the page on which they were given, if not the present one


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
    session: Session, study_id: int, replies: Sequence[LastReplies]
) -> list[None]:
    """Store people's answers to the questions after the task, and finish. The first ones stand."""
    with writing(session):
        if (study := lock_study(session, study_id)) is None:
            return [None] * len(replies)
        first = {each.participant_id: each for each in reversed(replies)}
        asked = select(Participant).where(
            Participant.id.in_(first),
            Participant.task_ended_at.is_not(None),
            Participant.finished_at.is_(None),
            Participant.withdrawal.is_(None),
            Participant.study_id == study_id,
        )
        people = session.scalars(asked.with_for_update(key_share=True)).all()
        for person in people:
            _, answers, version = first[person.id]
            person.after_version = version or study.version
            if person.background is None:
                person.background_version = person.after_version
            person.background = (person.background or {}) | answers
            person.active_at, person.revising_visit = now(), None
        finish(session, people)
    return [None] * len(replies)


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
                participant.broken_rule = word_background_reason(question, background)
