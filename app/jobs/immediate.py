"""Jobs for a command, which cannot count on a worker: it runs them itself, with the same cache."""

import time
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.db.tables import Job
from wordlikeness.jobs.queue import JobFunction, JobQueue
from wordlikeness.jobs.run import Run


class ImmediateJobs(JobQueue):
    def ensure(
        self,
        session: Session,
        function: JobFunction,
        arguments: dict[str, Any],
        study_id: int | None = None,
    ) -> Job:
        job = super().ensure(session, function, arguments, study_id)
        self.restart(session, job)
        while job.state in ("waiting", "running"):
            if job.state == "waiting":
                Run(session.connection().engine, job.key).execute()
            else:  # a server's worker has it, or had it and died
                time.sleep(0.5)
                self.recover(session)
            session.rollback()
        return job
