"""Asking for a job. A job is named by what it is computed from, so its result is also a cache."""

import hashlib
import json
import logging
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property
from typing import Any

from huey import Huey, PostgresHuey, SqliteHuey
from sqlalchemy import case, delete, select, update
from sqlalchemy.orm import Session

from wordlikeness.db.engine import database_url, upsert, writing
from wordlikeness.db.tables import Job, now
from wordlikeness.models import __version__
from wordlikeness.settings import Settings

Progress = Callable[[float, str], None]
JobFunction = Callable[[Session, dict[str, Any], Progress], dict[str, Any]]

SILENCE = timedelta(seconds=20)  # a running job reports every second
MAX_ATTEMPTS = 3

log = logging.getLogger(__name__)


def job_key(function: JobFunction, arguments: dict[str, Any]) -> str:
    described = json.dumps([__version__, _name(function), arguments], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()


class JobQueue:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @cached_property
    def huey(self) -> Huey:
        url = database_url(self.settings)
        if url.drivername == "sqlite":
            huey = SqliteHuey(filename=str(self.settings.data_folder / "jobs.sqlite"))
        else:
            huey = PostgresHuey(dsn=url.set(drivername="postgresql").render_as_string(False))
        return huey

    def ensure(
        self,
        session: Session,
        function: JobFunction,
        arguments: dict[str, Any],
        study_id: int | None = None,
    ) -> Job:
        """The job for these arguments, started if it is new.

        The arguments must hold, or hold a fingerprint of, all that the result depends on. Give
        `study_id` if that includes participants' answers.
        """
        key = job_key(function, arguments)
        if job := session.get(Job, key):
            return job
        new = upsert(session, Job).values(
            key=key, function=_name(function), arguments=arguments, study_id=study_id
        )
        with writing(session):
            session.execute(new.on_conflict_do_nothing())
        self._send(key)
        return session.get_one(Job, key)

    def cancel(self, session: Session, job: Job) -> None:
        under_way = update(Job).where(Job.key == job.key, Job.state.in_(["waiting", "running"]))
        with writing(session):
            session.execute(under_way.values(state="cancelled", run=None))

    def restart(self, session: Session, job: Job) -> None:
        stopped = update(Job).where(Job.key == job.key, Job.state.in_(["failed", "cancelled"]))
        with writing(session):
            session.execute(
                stopped.values(
                    state="waiting", progress=0, message="", attempts=0, heartbeat_at=now()
                )
            )
        self._send(job.key)

    def recover(self, session: Session) -> None:
        """Take up the jobs whose worker died, and send again those that the queue lost."""
        silent = Job.heartbeat_at < now() - SILENCE
        keys = list(
            session.scalars(select(Job.key).where(Job.state.in_(["waiting", "running"]), silent))
        )
        if not keys:
            return
        hopeless = Job.attempts >= MAX_ATTEMPTS
        given_up = "The job was interrupted three times. The server may be short of memory."
        with writing(session):
            session.execute(
                update(Job)
                .where(Job.state.in_(["waiting", "running"]), silent)
                .values(
                    state=case((hopeless, "failed"), else_="waiting"),
                    message=case((hopeless, given_up), else_=""),
                    run=None,
                    heartbeat_at=now(),
                )
            )
        for key in keys:
            self._send(key)

    def receive(self) -> str | None:
        """The next job's key. It may come twice; claiming the job's row decides who runs it."""
        message = self.huey.storage.dequeue()
        return None if message is None else bytes(message).decode()

    def _send(self, key: str) -> None:
        try:
            self.huey.storage.enqueue(key.encode())
        except Exception:  # either storage's own errors; `recover` sends it again
            log.exception("A job could not be queued")


def forget_results(session: Session, study_id: int) -> None:
    """Remove every stored result that rests on this study's answers."""
    session.execute(delete(Job).where(Job.study_id == study_id))


def _name(function: JobFunction) -> str:
    return f"{function.__module__}:{function.__qualname__}"
