"""Running one job: claim it, report on it every second, and store how it ended."""

import logging
import pkgutil
import secrets
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from sqlalchemy import Engine, update
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session
from sqlalchemy.orm.exc import ObjectDeletedError

from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Job, JobRequest, now
from wordlikeness.jobs.queue import WANTED, Progress, ignore_progress, recover_jobs, renew_request
from wordlikeness.models.errors import UserError

BACK_IN_THE_QUEUE = {"state": "waiting", "progress": 0.0, "message": "", "attempts": 0}

log = logging.getLogger(__name__)


class Cancelled(Exception):
    """Nobody wants the job any more, or it was removed or given to another worker."""


class Run:
    def __init__(self, engine: Engine, key: str, watcher: Progress = ignore_progress) -> None:
        self.watcher = watcher
        self.engine, self.key, self.name = engine, key, secrets.token_hex(8)
        self.latest: dict[str, Any] = {"progress": 0.0, "message": ""}
        self.unwanted = threading.Event()
        self.ended = threading.Event()

    def execute(self) -> None:
        if not self._update(
            Job.state == "waiting", state="running", run=self.name, attempts=Job.attempts + 1
        ):
            return
        threading.Thread(target=self._keep_reporting, daemon=True).start()
        try:
            self._update(Job.run == self.name, run=None, **self._call_function())
        except KeyboardInterrupt:  # in a command: the next one need not wait for the silence
            self._update(Job.run == self.name, run=None, **BACK_IN_THE_QUEUE)
            raise
        finally:
            self.ended.set()

    def _call_function(self) -> dict[str, Any]:
        try:
            with Session(self.engine) as session:
                job = session.get_one(Job, self.key)
                result = pkgutil.resolve_name(job.function)(
                    session, job.arguments, self._note_progress
                )
        except Cancelled:
            return BACK_IN_THE_QUEUE
        except UserError as error:
            return {"state": "failed", "message": str(error)}
        except Exception:
            log.exception("A job failed")
            return {
                "state": "failed",
                "message": "Something went wrong. The server's log has more.",
            }
        return {"state": "done", "progress": 1.0, "message": "", "result": result}

    def _note_progress(self, share: float, message: str) -> None:
        if self.unwanted.is_set():
            raise Cancelled
        self.latest = {"progress": float(share), "message": message}
        self.watcher(share, message)

    def _keep_reporting(self) -> None:
        while not self.ended.wait(1):
            with suppress(SQLAlchemyError):  # the next report may get through
                if not self._update((Job.run == self.name) & WANTED, **self.latest):
                    self.unwanted.set()

    def _update(self, condition: Any, **values: Any) -> bool:
        change = update(Job).where(Job.key == self.key, condition).returning(Job.key)
        with Session(self.engine) as session, writing(session):
            return session.scalar(change.values(heartbeat_at=now(), **values)) is not None


def run_jobs_now(
    session: Session, requests: Iterable[JobRequest], progress: Progress = ignore_progress
) -> None:
    """See these jobs to their end, for a command or a notebook, which may have no worker."""
    for request in requests:
        with suppress(ObjectDeletedError):  # as when a participant withdraws meanwhile
            _run_now(session, request, progress)


def _run_now(session: Session, request: JobRequest, progress: Progress) -> None:
    if request.state != "done":
        renew_request(session, request)
    while request.under_way:
        if request.state == "waiting":
            Run(session.connection().engine, request.key, progress).execute()
        else:  # a server's worker has it, or had it and died
            progress(request.job.progress, request.job.message)
            time.sleep(0.5)
            recover_jobs(session)
        session.rollback()
