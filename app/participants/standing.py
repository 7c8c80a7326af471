"""Where a participant stands. Finished, usable, counted and to be paid are separate facts."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from typing import Literal

from sqlalchemy import ColumnElement, and_, case, func, or_, select, update
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import trials_of
from wordlikeness.db.tables import Participant, Response, Slot, Study, now
from wordlikeness.design.definition import Question, StudyDefinition
from wordlikeness.jobs.queue import forget_results

BY_A_RESEARCHER = "excluded by a researcher"
IDLE_AFTER_AN_ANSWER = timedelta(minutes=30)
IDLE_WITHOUT_ANSWERS = timedelta(minutes=10)

_IN_GOOD_STANDING = and_(
    Participant.withdrawal.is_(None),
    func.coalesce(
        Participant.verdict, case((Participant.broken_rule.is_(None), "include"), else_="exclude")
    )
    == "include",
)
USABLE = and_(Participant.finished_at.is_not(None), _IN_GOOD_STANDING)
UNFINISHED = and_(Participant.finished_at.is_(None), _IN_GOOD_STANDING)


def at_work() -> ColumnElement[bool]:
    """Unfinished and not idle. Judged when asked, so it needs no timer."""
    return and_(
        UNFINISHED,
        or_(
            Participant.active_at > now() - IDLE_WITHOUT_ANSWERS,
            and_(Participant.answered > 0, Participant.active_at > now() - IDLE_AFTER_AN_ANSWER),
        ),
    )


def label_of(participant: Participant) -> str:
    if participant.number is None:
        return "preview"
    prefix = "simulated" if participant.study.source == "demonstration" else "P"
    return f"{prefix}{participant.number:03}"


def exclusion_of(participant: Participant) -> str:
    """Why this person is out of the analysis, or "" if nothing speaks against them."""
    if participant.verdict == "exclude":
        return participant.verdict_reason or BY_A_RESEARCHER
    return "" if participant.verdict == "include" else participant.broken_rule or ""


def status_of(participant: Participant) -> str:
    if participant.withdrawal:
        return {"withdrew": "withdrawn"}.get(participant.withdrawal, participant.withdrawal)
    if participant.turned_away:
        return "screened out" if participant.turned_away == "screened_out" else "failed sound check"
    if exclusion_of(participant):
        return "excluded"
    if participant.finished_at:
        return "counted" if participant.counted else "surplus"
    patience = IDLE_AFTER_AN_ANSWER if participant.answered else IDLE_WITHOUT_ANSWERS
    return "in progress" if participant.active_at > now() - patience else "idle"


def seconds_taken(participant: Participant) -> int | None:
    if participant.started_at and participant.finished_at:
        return round((participant.finished_at - participant.started_at).total_seconds())
    return None


def is_to_be_paid(participant: Participant) -> bool:
    """Everyone who did the work, excluded or not, unless they gave it back at the recruiter."""
    return participant.finished_at is not None and participant.recruiter_status != "RETURNED"


def unaccepted(definition: StudyDefinition, background: Mapping[str, str]) -> list[Question]:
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
    reasons = [background_reason(q, background) for q in unaccepted(definition, background)]

    main = Counter(answers[trial.number] for trial in trials if trial.kind == "main")
    answer = rules.same_answer or main.most_common(1)[0][0]
    if rules.same_answer_share and main[answer] / main.total() > rules.same_answer_share:
        reasons.append(f"answered “{answer}” on {main[answer]} of {main.total()} trials")

    failed = sum(
        answers[trial.number] not in definition.checks[trial.check_index].accept
        for trial in trials
        if trial.check_index is not None
    )
    if rules.failed_checks and failed >= rules.failed_checks:
        reasons.append(f"failed {failed} of {len(definition.checks)} attention checks")

    pace = (participant.finished_at - participant.started_at).total_seconds() / len(trials)
    if rules.seconds_per_trial and pace < rules.seconds_per_trial:
        reasons.append(f"took {pace:.2f} seconds a trial")
    participant.broken_rule = "; ".join(reasons) or None


def apply_rules_to_all(session: Session, study: Study, definition: StudyDefinition) -> None:
    finished = select(Participant).where(
        Participant.study_id == study.id, Participant.finished_at.is_not(None)
    )
    for participant in session.scalars(finished).all():
        apply_rules(session, participant, definition)
        recount(session, participant.slot_id)


def recount(session: Session, slot_id: int | None) -> None:
    """Count the slot's first usable finisher, and nobody else. The study must be locked."""
    if slot_id is None:
        return
    in_slot = Participant.slot_id == slot_id
    first = session.scalar(
        select(Participant.id)
        .where(in_slot, USABLE)
        .order_by(Participant.finished_at, Participant.id)
        .limit(1)
    )
    session.execute(update(Participant).where(in_slot, Participant.counted).values(counted=False))
    session.execute(update(Participant).where(Participant.id == first).values(counted=True))
    session.execute(update(Slot).where(Slot.id == slot_id).values(filled=first is not None))


def overrule(
    session: Session,
    participant: Participant,
    verdict: Literal["include", "exclude"] | None,
    reason: str = "",
) -> None:
    """A researcher's own decision; None goes back to the study's rules."""
    with writing(session):
        lock(session, participant.study)
        participant.verdict, participant.verdict_reason = verdict, reason or None
        recount(session, participant.slot_id)


def withdraw(
    session: Session,
    participant: Participant,
    how: Literal["withdrew", "returned", "erased"] | None,
) -> None:
    """Take someone out of every result at once, stored ones included, and reopen their list.

    None takes a return back.
    """
    with writing(session):
        lock(session, participant.study)
        participant.withdrawal = how
        recount(session, participant.slot_id)
        if participant.slot_id is not None:
            forget_results(session, participant.study_id)
