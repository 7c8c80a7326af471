"""The job worker: a few processes that run jobs, and one that looks after them."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time

from sqlalchemy.orm import Session

from wordlikeness.db.engine import connect
from wordlikeness.db.uploads import erase_abandoned_uploads
from wordlikeness.jobs.queue import forget_unrequested_jobs, next_job, recover_jobs
from wordlikeness.jobs.run import Run
from wordlikeness.settings import Settings

# Whether each process takes slow jobs. One does not, so a regression never waits for training.
TAKES_SLOW_JOBS = (True, True, False)
TIDY_EVERY_SECONDS = 600

log = logging.getLogger(__name__)


def supervise(parent: int) -> None:
    _end_with(parent)
    # Participants come first: jobs yield the processor, and each keeps to one core.
    os.nice(10)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    settings = Settings.from_environment()
    engine, context = connect(settings), multiprocessing.get_context("spawn")
    processes: dict[int, multiprocessing.process.BaseProcess] = {}
    tidy_at = time.monotonic()
    while True:
        for place, slow_too in enumerate(TAKES_SLOW_JOBS):
            if place not in processes or not processes[place].is_alive():
                arguments = (settings, os.getpid(), slow_too)
                processes[place] = context.Process(target=_work, args=arguments)
                processes[place].start()
        try:
            with Session(engine) as session:
                recover_jobs(session)
                if time.monotonic() >= tidy_at:
                    forget_unrequested_jobs(session)
                    erase_abandoned_uploads(session)
                    tidy_at = time.monotonic() + TIDY_EVERY_SECONDS
        except Exception as error:  # the database may be restarting
            log.error("Jobs could not be checked: %s", error)
        time.sleep(2)


def _work(settings: Settings, parent: int, slow_too: bool) -> None:
    _end_with(parent)
    engine = connect(settings)
    while True:
        try:
            with Session(engine) as session:
                key = next_job(session, slow_too)
            if key:
                Run(engine, key).execute()
            else:
                time.sleep(0.25)
        except Exception as error:  # as above; the job is recovered once it has been silent
            log.error("A job could not be run: %s", error)
            time.sleep(2)


def _end_with(parent: int) -> None:
    """Leave no orphan, however the parent ends. An unfinished job is taken up again later."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C without a traceback
    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    supervise(int(sys.argv[1]))
