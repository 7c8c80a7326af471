"""Standing in line for the database, so that overload slows everyone alike and then passes."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy.exc import OperationalError, TimeoutError

from wordlikeness.db.engine import WAIT_SECONDS

# A line that has stopped takes no more than this many, so that threads are left for the rest.
MOST_IN_A_STOPPED_LINE = 100
STOPPED_AFTER_SECONDS = 1
MOST_IN_A_GROUP = 64

# The database is locked, full, restarting or overloaded: trying again later may work.
DATABASE_UNAVAILABLE = (OperationalError, TimeoutError)


@dataclass(eq=False)
class _Ticket:
    kind: object = None
    task: object = None
    called: threading.Event = field(default_factory=threading.Event)
    served: bool = False  # as one of another's group
    result: Any = None
    error: BaseException | None = None


class Line:
    """Lets a few requests work at once, in the order in which they came.

    A semaphore or the connection pool would let a latecomer go first, again and again.
    """

    def __init__(self, places: int) -> None:
        self._free = places
        self._waiting: deque[_Ticket] = deque()
        self._guard = threading.Lock()
        self._moved_at = time.monotonic()

    def __len__(self) -> int:
        return len(self._waiting)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for a place and hold it. Raises what the pool would, if none comes free."""
        self._enter(_Ticket())
        try:
            yield
        finally:
            self._leave()

    def _enter(self, ticket: _Ticket) -> None:
        with self._guard:
            came_at = time.monotonic()
            if self._free:
                self._free -= 1
                self._moved_at = came_at
                return
            stopped = came_at - self._moved_at > STOPPED_AFTER_SECONDS
            if stopped and len(self) >= MOST_IN_A_STOPPED_LINE:
                raise TimeoutError("the line of requests has stopped")
            self._waiting.append(ticket)
        if ticket.called.wait(WAIT_SECONDS):
            return
        with self._guard:
            if ticket in self._waiting:
                self._waiting.remove(ticket)
                raise TimeoutError("a request's turn did not come")
        ticket.called.wait()  # its group is under way

    def _leave(self) -> None:
        with self._guard:
            self._moved_at = time.monotonic()
            if self._waiting:
                self._waiting.popleft().called.set()
            else:
                self._free += 1


class GroupLine(Line):
    """Whoever's turn it is does the tasks of those behind them too, in one transaction.

    Nobody waits for a group to form: it is those who came while the last one was being served.
    """

    def __init__(self) -> None:
        super().__init__(places=1)

    def serve(self, kind: object, task: object, work: Callable[[list[Any]], list[Any]]) -> Any:
        """The result of `task`, once its group's `work` has returned. A group is of one `kind`."""
        own = _Ticket(kind, task)
        self._enter(own)
        if not own.served:
            group = [own, *self._take_alike(kind)]
            try:
                _work_through(group, work)
            finally:
                self._leave()
                for ticket in group[1:]:
                    ticket.served = True
                    ticket.called.set()
        if own.error:
            raise own.error
        return own.result

    def _take_alike(self, kind: object) -> list[_Ticket]:
        with self._guard:
            alike = [each for each in self._waiting if each.kind == kind][: MOST_IN_A_GROUP - 1]
            for ticket in alike:
                self._waiting.remove(ticket)
        return alike


def _work_through(group: list[_Ticket], work: Callable[[list[Any]], list[Any]]) -> None:
    try:
        for ticket, result in zip(group, work([each.task for each in group]), strict=True):
            ticket.result = result
    except BaseException as error:
        if len(group) == 1 or isinstance(error, DATABASE_UNAVAILABLE):
            for ticket in group:
                ticket.error = error
        else:  # so that one bad task fails no other
            for ticket in group:
                _work_through([ticket], work)
