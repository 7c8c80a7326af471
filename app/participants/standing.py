"""Where a participant stands. Finished, usable, counted and to be paid are separate facts."""

from datetime import timedelta

from sqlalchemy import ColumnElement, and_, case, func, or_

from wordlikeness.db.tables import Participant, now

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


def is_at_work() -> ColumnElement[bool]:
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


def has_ended(participant: Participant) -> bool:
    return bool(participant.finished_at or participant.turned_away or participant.withdrawal)
