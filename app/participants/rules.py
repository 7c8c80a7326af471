"""A study's rules for leaving people out: background, same answers, attention checks and pace."""

from collections import Counter
from collections.abc import Mapping

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of, trials_of
from wordlikeness.db.tables import Participant, Response, StoredTrial, Study
from wordlikeness.db.versions import definition_as_asked
from wordlikeness.design.definition import UNHEARD, Check, Question, StudyDefinition


def find_unaccepted(definition: StudyDefinition, background: Mapping[str, str]) -> list[Question]:
    """The background questions whose answers the study does not accept."""
    return [
        question
        for question in definition.background
        if question.accept and background.get(question.name) not in question.accept
    ]


def background_reason(question: Question, background: Mapping[str, str]) -> str:
    return f"{question.name} is “{background.get(question.name) or 'not given'}”"


def apply_rules(session: Session, participant: Participant, definition: StudyDefinition) -> None:
    """Record which of the study's rules, if any, this finished participant has broken."""
    assert participant.list_number and participant.started_at and participant.finished_at
    given = select(Response.trial_number, Response.answer)
    answers = dict(session.execute(given.where(Response.participant_id == participant.id)).all())
    trials = trials_of(session, participant.study, participant.list_number)
    rules, background = definition.rules, participant.background or {}
    asked = definition_as_asked(session, participant)
    reasons = [background_reason(q, background) for q in find_unaccepted(asked, background)]

    main = Counter(answers[trial.number] for trial in trials if trial.kind == "main")
    if (unheard := main.pop(UNHEARD, 0)) > main.total():
        reasons.append(f"could not play {unheard} of {unheard + main.total()} trials")
    elif rules.same_answer_share:
        answer = rules.same_answer or main.most_common(1)[0][0]
        if main[answer] / main.total() > rules.same_answer_share:
            reasons.append(f"answered “{answer}” on {main[answer]} of {main.total()} trials")

    failed = sum(
        _fails(definition.checks[trial.check_index], answers[trial.number])
        for trial in trials
        if trial.check_index is not None
    )
    if 0 < definition.failed_checks_limit <= failed:
        reasons.append(f"failed {failed} of {len(definition.checks)} attention checks")

    pace = (participant.finished_at - participant.started_at).total_seconds() / len(trials)
    if rules.seconds_per_trial and pace < rules.seconds_per_trial:
        reasons.append(f"took {pace:.2f} seconds a trial")
    participant.broken_rule = "; ".join(reasons) or None


def count_failed_checks(session: Session, study: Study) -> dict[int, int]:
    """By participant id, for everyone who has answered an attention check."""
    checks = definition_of(study).checks
    if not checks:
        return {}
    on_their_list = and_(
        StoredTrial.study_id == Participant.study_id,
        StoredTrial.list_number == Participant.list_number,
    )
    their_answer = and_(
        Response.participant_id == Participant.id, Response.trial_number == StoredTrial.number
    )
    failed: Counter[int] = Counter()
    for participant_id, index, answer in session.execute(
        select(Participant.id, StoredTrial.check_index, Response.answer)
        .join(StoredTrial, on_their_list)
        .join(Response, their_answer)
        .where(Participant.study_id == study.id, StoredTrial.check_index.is_not(None))
    ):
        assert index is not None
        failed[participant_id] += _fails(checks[index], answer)
    return dict(failed)


def _fails(check: Check, answer: str) -> bool:
    return answer != UNHEARD and answer not in check.accept
