"""What the task's templates are given."""

from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.design.definition import UNHEARD
from wordlikeness.participants.answers import sequence_now
from wordlikeness.participants.shown_trials import list_shown_trials
from wordlikeness.participants.visit import Visit
from wordlikeness.survey.typography import direction_of, letters_to_fit
from wordlikeness.web.pages import is_ipa


def task_context(session: Session, visit: Visit) -> dict[str, Any]:
    sequence = sequence_now()  # taken first: whatever is answered after this outranks the page
    shown = list_shown_trials(session, visit)
    for trial in shown:
        if "question" in trial:
            trial["direction"] = direction_of(trial["question"], visit.definition.direction)
    words = [word for described in shown for word in described["words"]]
    return {
        "trials": shown,
        "sequence": sequence,
        "ipa": is_ipa(words),
        "letters": letters_to_fit(words),
        "unheard": UNHEARD,
    }
