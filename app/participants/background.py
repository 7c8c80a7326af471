"""The background questions: checking the answers, storing them, and screening out."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.tables import Participant, now
from wordlikeness.db.versions import definition_as_asked
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.participants.rules import background_reason, find_unaccepted

MAX_FREE_TEXT = 1000


def read_background(definition: StudyDefinition, form: Mapping[str, str]) -> dict[str, str]:
    return {
        question.name: form.get(question.name, "").replace("\0", "").strip()
        for question in definition.background
    }


def find_background_errors(
    definition: StudyDefinition, background: Mapping[str, str]
) -> dict[str, str]:
    errors = {}
    for question in definition.background:
        answer = background[question.name]
        if not answer and question.required:
            errors[question.name] = definition.texts.required
        elif len(answer) > MAX_FREE_TEXT or (
            answer and question.options and answer not in question.options
        ):
            errors[question.name] = definition.texts.refused
    return errors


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
