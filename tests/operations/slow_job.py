"""A job for the real worker to run: it notes its process, and waits until it is let go."""

import os
import time
from pathlib import Path

from tests.actors import open_study
from wordlikeness.db.tables import Study
from wordlikeness.jobs.queue import request_job


def wait_for_release(session, arguments, progress):
    folder = Path(arguments["folder"])
    with (folder / "runs").open("a") as runs:
        print(os.getpid(), file=runs)
    while not (folder / "release").exists():
        progress(0.5, "Waiting")
        time.sleep(0.05)
    return {"process": os.getpid()}


def request_slow_job(session, folder, slow=False):
    study = session.query(Study).first() or open_study(session)
    arguments = {"folder": str(folder)}
    return request_job(session, study, str(folder), wait_for_release, arguments, slow=slow).job
