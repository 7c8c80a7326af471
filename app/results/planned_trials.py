"""Every trial of a study's lists, in little memory: a megastudy has half a million."""

from array import array
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Executable, select
from sqlalchemy.orm import Session

from wordlikeness.db.tables import StoredTrial, Study
from wordlikeness.results.trial_cells import TRIAL_KEY


class PlannedTrials:
    def __init__(self, session: Session, study: Study) -> None:
        query = (
            select(StoredTrial.list_number, StoredTrial.position, *TRIAL_KEY)
            .filter_by(study_id=study.id)
            .order_by(StoredTrial.list_number, StoredTrial.number)
        )
        self._starts: dict[int, int] = {}
        self._positions = array("i")
        self._keys: list[tuple[Any, ...]] = []
        shared: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        for row in fetch_tuples(session, query):
            self._starts.setdefault(row[0], len(self._keys))
            self._positions.append(row[1])
            self._keys.append(shared.setdefault(row[2:], row[2:]))

    def find(self, list_number: int, number: int) -> tuple[int, tuple[Any, ...]]:
        """A trial's position and its `TRIAL_KEY`. A list's trials are numbered from 1."""
        place = self._starts[list_number] + number - 1
        return self._positions[place], self._keys[place]


def fetch_tuples(session: Session, query: Executable) -> Iterator[tuple[Any, ...]]:
    """Straight from the driver: wrapping half a million rows costs as much as reading them."""
    with session.connection().execute(query) as result:
        while some := result.cursor.fetchmany(5000):
            yield from some
