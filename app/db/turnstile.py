"""Makes processes take turns at writing to SQLite.

A process that finds SQLite locked only looks again now and then, so one that writes without a
pause can keep it out for seconds. Here the one that waits holds a lock that the other needs first.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

_CAN_LOCK = find_spec("fcntl") is not None  # not on Windows, where one process serves everyone
if _CAN_LOCK:
    import fcntl


@contextmanager
def next_in_turn(folder: Path) -> Iterator[None]:
    """Hold this while waiting for the write lock of the database in `folder`, and no longer."""
    with ExitStack() as held:
        if _CAN_LOCK:
            with suppress(OSError):  # some network drives cannot: writing is then only less fair
                descriptor = os.open(folder, os.O_RDONLY)
                held.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                held.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)  # a fork may have a copy
        yield
