"""Asking for a job. A job is named by what it is computed from, so its result is also a cache."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, case, delete, exists, select, update
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, upsert, writing
from wordlikeness.db.tables import Calculation, Job, JobRequest, Study, now
from wordlikeness.models import __version__

Progress = Callable[[float, str], None]
JobFunction = Callable[[Session, dict[str, Any], Progress], dict[str, Any]]
Requester = Study | Calculation

SILENCE = timedelta(seconds=20)  # a running job reports every second
MAX_ATTEMPTS = 3
UNREQUESTED_KEPT_FOR = timedelta(days=30)  # in case the former settings come back

WANTED = exists().where(JobRequest.key == Job.key, ~JobRequest.cancelled)


def ignore_progress(share: float, activity: str) -> None:
    """For a caller that shows none."""


def request_job(
    session: Session,
    requester: Requester,
    purpose: str,
    function: JobFunction,
    arguments: dict[str, Any],
    *,
    slow: bool = False,
    uses_answers: bool = False,
) -> JobRequest:
    """Have a worker call `function`, unless it has been called with these arguments before.

    The arguments must hold, or hold a fingerprint of, all that the result depends on. This takes
    the place of the requester's last request for the same `purpose`, whose job then stops if
    nobody else wants it. A result that `uses_answers` goes when a participant withdraws.
    """
    name = f"{function.__module__}:{function.__qualname__}"
    described = json.dumps([__version__, name, arguments], sort_keys=True)
    key = hashlib.sha256(described.encode()).hexdigest()
    owner = _owner_columns(requester)
    last = select(JobRequest).filter_by(**owner, purpose=purpose)
    if (request := session.scalar(last)) and request.key == key:
        return request
    new_job = upsert(session, Job).values(
        key=key,
        function=name,
        arguments=arguments,
        slow=slow,
        study_id=requester.id if uses_answers else None,
    )
    with writing(session):
        lock(session, requester)
        session.execute(new_job.on_conflict_do_nothing())
        request = session.scalar(last) or JobRequest(**owner, purpose=purpose)
        request.key, request.cancelled = key, False
        session.add(request)
    return request


def withdraw_requests(session: Session, requester: Requester) -> None:
    """Stop the jobs that only this study or calculation wants, as when its settings change."""
    with writing(session):
        session.execute(delete(JobRequest).filter_by(**_owner_columns(requester)))


def cancel_request(session: Session, request: JobRequest) -> None:
    """With a slow job go the requester's others of its function. What others want goes on."""
    with writing(session):
        session.execute(
            update(JobRequest).where(_match_with_siblings(request)).values(cancelled=True)
        )


def renew_request(session: Session, request: JobRequest) -> None:
    """Take back a cancellation, or try a failed job again."""
    with writing(session):
        session.execute(
            update(JobRequest).where(_match_with_siblings(request)).values(cancelled=False)
        )
        failed = update(Job).where(Job.key == request.key, Job.state == "failed")
        session.execute(failed.values(state="waiting", progress=0, message="", attempts=0))


def next_job(session: Session, slow_functions: str = "%") -> str | None:
    """The key of the job whose turn it is: quick ones first. Claiming it decides who runs it.

    A slow job counts only if its function's name is `LIKE` the pattern `slow_functions`.
    """
    suits = ~Job.slow | Job.function.like(slow_functions)
    waiting = select(Job.key).where(Job.state == "waiting", WANTED, suits)
    return session.scalar(waiting.order_by(Job.slow, Job.heartbeat_at).limit(1))


def recover_jobs(session: Session) -> None:
    """Put back in the queue the jobs whose worker died."""
    silent = (Job.state == "running") & (Job.heartbeat_at < now() - SILENCE)
    if not session.scalar(select(exists().where(silent))):
        return
    hopeless = Job.attempts >= MAX_ATTEMPTS
    given_up = "The job was interrupted three times. The server may be short of memory."
    with writing(session):
        session.execute(
            update(Job)
            .where(silent)
            .values(
                state=case((hopeless, "failed"), else_="waiting"),
                message=case((hopeless, given_up), else_=""),
                run=None,
            )
        )


def forget_unrequested_jobs(session: Session) -> None:
    requested = exists().where(JobRequest.key == Job.key)
    with writing(session):
        session.execute(
            delete(Job).where(~requested, Job.heartbeat_at < now() - UNREQUESTED_KEPT_FOR)
        )


def forget_results(session: Session, study_id: int) -> None:
    """Remove every stored result that rests on this study's answers."""
    session.execute(delete(Job).where(Job.study_id == study_id))


def _owner_columns(requester: Requester) -> dict[str, int]:
    return {"study_id" if isinstance(requester, Study) else "calculation_id": requester.id}


def _match_with_siblings(request: JobRequest) -> ColumnElement[bool]:
    if not request.job.slow:
        return JobRequest.id == request.id
    return (
        JobRequest.study_id.is_not_distinct_from(request.study_id)
        & JobRequest.calculation_id.is_not_distinct_from(request.calculation_id)
        & JobRequest.key.in_(select(Job.key).where(Job.slow, Job.function == request.job.function))
    )
