"""Standing in line for the database, so that overload slows everyone alike and then passes."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import TimeoutError

from wordlikeness.db.engine import WAIT_SECONDS

# A line that has stopped takes no more than this many, so that threads are left for the rest.
MOST_IN_A_STOPPED_LINE = 100
STOPPED_AFTER_SECONDS = 1


class Line:
    """Lets a few requests work at once, in the order in which they came.

    A semaphore or the connection pool would let a latecomer go first, again and again.
    """

    def __init__(self, places: int) -> None:
        self._free = places
        self._waiting: deque[threading.Event] = deque()
        self._guard = threading.Lock()
        self._moved_at = time.monotonic()

    def __len__(self) -> int:
        return len(self._waiting)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for a place and hold it. Raises what the pool would, if none comes free."""
        self._enter()
        try:
            yield
        finally:
            self._leave()

    def _enter(self) -> None:
        with self._guard:
            came_at = time.monotonic()
            if self._free:
                self._free -= 1
                self._moved_at = came_at
                return
            stopped = came_at - self._moved_at > STOPPED_AFTER_SECONDS
            if stopped and len(self) >= MOST_IN_A_STOPPED_LINE:
                raise TimeoutError("the line of requests has stopped")
            called = threading.Event()
            self._waiting.append(called)
        called.wait(WAIT_SECONDS)
        with self._guard:
            if not called.is_set():
                self._waiting.remove(called)
                raise TimeoutError("a request's turn did not come")

    def _leave(self) -> None:
        with self._guard:
            self._moved_at = time.monotonic()
            if self._waiting:
                self._waiting.popleft().set()
            else:
                self._free += 1
