"""A job for the real worker to run: it notes its process, and waits until it is let go."""

import os
import time
from pathlib import Path


def wait_for_release(session, arguments, progress):
    folder = Path(arguments["folder"])
    with (folder / "runs").open("a") as runs:
        print(os.getpid(), file=runs)
    while not (folder / "release").exists():
        progress(0.5, "Waiting")
        time.sleep(0.05)
    return {"process": os.getpid()}
