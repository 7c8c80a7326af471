"""Another study's participant, while a large one is written: python -m benchmarks.long_writes

A study of 8,000 items and 1,400 people is created, redesigned, simulated and deleted on SQLite, in
another process than the server's. The baseline is the same participant's wait with nothing
else going on.
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from sqlalchemy.orm import Session

from tests.actors import open_study, small_definition
from tests.remote import RemotePerson
from tests.server import Server
from wordlikeness import accounts
from wordlikeness.db.migrate import open_database
from wordlikeness.settings import Settings
from wordlikeness.studies.editing import change_study
from wordlikeness.studies.manage import create_study, delete_study
from wordlikeness.studies.simulation import simulate


def make_items(number):
    return [{"name": f"word{each}"} for each in range(number)]


def answer_during(name, work, person, numbers):
    waits = []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not running.done():
            began = time.monotonic()
            assert person.send(next(numbers), "3") == 204
            waits.append(1000 * (time.monotonic() - began))
            time.sleep(0.1)
    waits.sort()
    print(f"{name:11} n {len(waits):4}  median {waits[len(waits) // 2]:4.0f} ms  ", end="")
    print(f"worst {waits[-1]:5.0f} ms")
    return running.result()


def main():
    design = {"kind": "subsets", "trials": 100, "lists": 1400}
    large = small_definition(items=make_items(8000), participants=1400, design=design)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(Path(folder, "data"))
        with Session(open_database(settings)) as session, Server(settings) as server:
            open_study(session, items=make_items(2000))
            owner, person = accounts.first_researcher(session), RemotePerson(server.port)
            person.consent(), person.start(), person.send(1, "3")
            others = (person, count(2))
            answer_during("nothing", lambda: time.sleep(3), *others)
            study = answer_during(
                "creating", lambda: create_study(session, "large", large, owner), *others
            )
            answer_during("redesigning", lambda: change_study(session, study, seed=7), *others)
            answer_during("simulating", lambda: simulate(session, study), *others)
            answer_during("deleting", lambda: delete_study(session, study), *others)


if __name__ == "__main__":
    main()
