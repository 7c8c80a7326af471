"""Which answers were given to a picture that has since been replaced."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import ReplacedPicture, Response, StoredTrial, Study
from wordlikeness.design.presentation import present_trial
from wordlikeness.studies.hearing import select_with_trials
from wordlikeness.studies.pictures import name_picture

AnswerKey = tuple[int, int]  # the participant's row, and the trial's number


def list_replaced_pictures(session: Session, study: Study) -> Sequence[ReplacedPicture]:
    """Oldest first."""
    replaced = select(ReplacedPicture).filter_by(study_id=study.id)
    return session.scalars(replaced.order_by(ReplacedPicture.version, ReplacedPicture.name)).all()


def find_answers_to_replaced(
    session: Session, study: Study
) -> dict[ReplacedPicture, list[AnswerKey]]:
    """A page that was opened before the change may have loaded the old picture, so all the answers
    on it count as given to that.
    """
    answers: dict[ReplacedPicture, list[AnswerKey]] = {}
    by_name = defaultdict(list)
    for old in list_replaced_pictures(session, study):
        answers[old] = []
        by_name[old.name].append(old)
    if not answers:
        return answers

    @cache
    def list_shown(trial: StoredTrial) -> list[ReplacedPicture]:
        picture = present_trial(definition_of(study), trial.planned).picture
        return by_name[name_picture(picture or "")]

    rows = select_with_trials(study, Response).add_columns(Response.version)
    for person, number, trial, version in session.execute(rows):
        if seen := next((old for old in list_shown(trial) if version <= old.version), None):
            answers[seen].append((person, number))
    return answers


def find_answers_left_out(session: Session, study: Study) -> set[AnswerKey]:
    answers = find_answers_to_replaced(session, study)
    return {key for old in answers if not old.answers_count for key in answers[old]}
