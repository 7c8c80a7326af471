"""The job worker: a few processes that run jobs, and one that looks after them and does chores."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

import psutil
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from wordlikeness.db.engine import connect
from wordlikeness.jobs.queue import next_job
from wordlikeness.jobs.run import Run
from wordlikeness.settings import Settings

# Each process takes quick jobs, and the slow ones that its pattern names: any, rehearsals, or none.
# So a rehearsal never waits for training, and a regression waits for neither.
SLOW_FUNCTIONS = ("%", "%", "%:rehearsal_job", "")
SECONDS_AFTER_FAILURE = 30
SECONDS_BETWEEN_LOOKS = 0.25

log = logging.getLogger(__name__)


class Chore(NamedTuple):
    """Work that recurs. Every server does it, so it must be safe for several to do it at once."""

    function: Callable[[Session], object]
    every_seconds: float


def supervise(settings: Settings, parent: int, chores: Iterable[Chore]) -> None:
    """Keep the jobs' processes running and the chores done, until the process `parent` ends."""
    end_with(parent)
    # Participants come first: jobs yield the processor, and each keeps to one core.
    yield_processor()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    engine, context = connect(settings), multiprocessing.get_context("spawn")
    for chore in chores:  # a thread each, so that a slow one holds up no other
        threading.Thread(target=_repeat, args=(engine, chore), daemon=True).start()
    _wait_for_a_job(engine)
    processes: dict[int, multiprocessing.process.BaseProcess] = {}
    while True:
        for place, slow_functions in enumerate(SLOW_FUNCTIONS):
            if place not in processes or not processes[place].is_alive():
                arguments = (settings, os.getpid(), slow_functions)
                processes[place] = context.Process(target=_work, args=arguments)
                processes[place].start()
        time.sleep(2)


def _wait_for_a_job(engine: Engine) -> None:
    """A server that only collects answers need not start the jobs' processes, or hold them."""
    while True:
        with suppress(SQLAlchemyError), Session(engine) as session:  # the chores report it
            if next_job(session):
                return
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _repeat(engine: Engine, chore: Chore) -> None:
    while True:
        try:
            with Session(engine) as session:
                chore.function(session)
        except Exception as error:  # the database may be restarting
            log.error("A chore failed, and will be tried again: %s", error)
            time.sleep(SECONDS_AFTER_FAILURE)
        time.sleep(chore.every_seconds)


def _work(settings: Settings, parent: int, slow_functions: str) -> None:
    end_with(parent)
    engine = connect(settings)
    while True:
        try:
            with Session(engine) as session:
                key = next_job(session, slow_functions)
            if key:
                Run(engine, key).execute()
            else:
                time.sleep(SECONDS_BETWEEN_LOOKS)
        except Exception as error:  # as above; the job is recovered once it has been silent
            log.error("A job could not be run: %s", error)
            time.sleep(2)


def yield_processor(to_jobs_too: bool = False) -> None:
    if sys.platform == "win32":
        lowest, low = psutil.IDLE_PRIORITY_CLASS, psutil.BELOW_NORMAL_PRIORITY_CLASS
        psutil.Process().nice(lowest if to_jobs_too else low)
    else:
        os.nice(19 if to_jobs_too else 10)


def end_with(parent: int) -> None:
    """Leave no orphan, however the parent ends. An unfinished job is taken up again later."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C without a traceback
    threading.Thread(target=watch, daemon=True).start()
