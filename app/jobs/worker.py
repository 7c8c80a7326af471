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
from wordlikeness.jobs.queue import JobQueue
from wordlikeness.jobs.run import Run
from wordlikeness.settings import Settings

PROCESSES = 3  # so that two long jobs leave room for the short ones

log = logging.getLogger(__name__)


def supervise(parent: int) -> None:
    _end_with(parent)
    # Participants come first: jobs yield the processor, and each keeps to one core.
    os.nice(10)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    settings = Settings.from_environment()
    engine, queue = connect(settings), JobQueue(settings)
    context = multiprocessing.get_context("spawn")
    processes: list[multiprocessing.process.BaseProcess] = []
    while True:
        processes = [process for process in processes if process.is_alive()]
        while len(processes) < PROCESSES:
            processes.append(context.Process(target=_work, args=(settings, os.getpid())))
            processes[-1].start()
        try:
            with Session(engine) as session:
                queue.recover(session)
        except Exception as error:  # the database may be restarting
            log.error("Jobs could not be checked: %s", error)
        time.sleep(2)


def _work(settings: Settings, parent: int) -> None:
    _end_with(parent)
    engine, queue = connect(settings), JobQueue(settings)
    while True:
        try:
            if key := queue.receive():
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
