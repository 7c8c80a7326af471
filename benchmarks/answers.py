"""The server's CPU time for an answer and for an allocation: python -m benchmarks.answers

Answers are set against bare handlers under the same gunicorn worker, and both are measured again
with a million responses stored in the same study. An answer comes alone, or in a crowd, which
is committed in groups. SQLite, loopback, Linux.
"""

import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sqlalchemy import text
from sqlalchemy.orm import Session

from tests.actors import open_study
from tests.needs import ROOT
from tests.remote import RemotePerson
from tests.server import Server
from wordlikeness.db.engine import writing
from wordlikeness.db.migrate import open_database
from wordlikeness.settings import Settings

TRIALS, PEOPLE, ROUNDS, EARLIER_PEOPLE = 100, 10, 5, 10_000
GUNICORN = [Path(sys.executable).with_name("gunicorn"), "--config", "/dev/null"]
GUNICORN += [
    "--no-control-socket",
    "--keep-alive=60",
    "--threads=250",
    "--workers=2",
    "--bind=127.0.0.1:{port}",
]


def cpu_ms(server):
    tasks = [task for pid in server.processes() for task in Path(f"/proc/{pid}/task").iterdir()]
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e6


def cost(server, requests, status):
    before = cpu_ms(server)
    assert {request() for request in requests} == {status}
    return (cpu_ms(server) - before) / len(requests)


def answers_of(people):
    return [lambda p=p, n=n: p.send(n, "3") for p in people for n in range(1, TRIALS + 1)]


def cost_in_a_crowd(server, people):
    """Everyone answers at once."""
    before = cpu_ms(server)
    with ThreadPoolExecutor(len(people)) as pool:
        sent = pool.map(lambda person: {send() for send in answers_of([person])}, people)
        assert set().union(*sent) == {204}
    return (cpu_ms(server) - before) / (len(people) * TRIALS)


def cost_alone(server, people):
    return cost(server, answers_of(people), 204)


def bare_round(server, path, measure=cost_alone):
    people = [RemotePerson(server.port) for _ in range(PEOPLE)]
    for person in people:
        person.path = path
    return measure(server, people)


def our_round(server, measure=cost_alone):
    people = [RemotePerson(server.port) for _ in range(PEOPLE)]
    for person in people:
        person.consent()
    allocation = cost(server, [person.start for person in people], 303)
    return allocation, measure(server, people)


def study_with(settings, earlier):
    """A study with 500 places left, after `earlier` people have finished it."""
    with Session(open_database(settings)) as session:
        items = [{"name": f"word{number}"} for number in range(TRIALS)]
        study = open_study(session, items=items, participants=earlier + 500)
        with writing(session):
            study.participants_numbered = earlier
            session.execute(text("UPDATE slot SET filled = number <= :n"), {"n": earlier})
            session.execute(
                text("""
                INSERT INTO participant (study_id, number, link, resume_link, code, sound_attempts,
                    sound_passed, slot_id, list_number, trials, answered, arrived_at, started_at,
                    active_at, finished_at, counted)
                SELECT study_id, number, hex(randomblob(16)), hex(randomblob(16)), '', 0, 0, id,
                    list_number, :trials, :trials, datetime(), datetime(), datetime(), datetime(), 1
                FROM slot WHERE number <= :earlier"""),
                {"earlier": earlier, "trials": TRIALS},
            )
            session.execute(
                text("""
                INSERT INTO response (participant_id, trial_number, answer, sequence, visit)
                SELECT participant.id, trial.number, 1 + abs(random()) % 6, 0, ''
                FROM participant JOIN trial USING (study_id, list_number)""")
            )
    return settings


def main():
    with tempfile.TemporaryDirectory() as folder:
        new = study_with(Settings(Path(folder, "new")), 0)
        old = study_with(Settings(Path(folder, "old")), EARLIER_PEOPLE)
        with (
            Server(
                Settings(Path(folder, "bare")), [*GUNICORN, "benchmarks.bare:app"], ROOT
            ) as bare,
            Server(new, [*GUNICORN, "wsgi:app"], ROOT) as empty,
            Server(old, [*GUNICORN, "wsgi:app"], ROOT) as full,
        ):
            rounds = [
                (
                    bare_round(bare, "/orm"),
                    bare_round(bare, "/driver"),
                    *our_round(empty),
                    *our_round(full),
                    bare_round(bare, "/orm", cost_in_a_crowd),
                    our_round(empty, cost_in_a_crowd)[1],
                )
                for _ in range(ROUNDS + 1)
            ][1:]  # the first warms up
    orm, driver, allocation, answer, later_allocation, later_answer, bare_crowd, crowd = (
        statistics.median(column) for column in zip(*rounds, strict=True)
    )
    for name, cost, baselines in [
        ("bare handler, SQLAlchemy", orm, []),
        ("bare handler, sqlite3", driver, []),
        ("answer", answer, [orm, driver]),
        ("  after a million", later_answer, [answer]),
        ("bare handler, in a crowd", bare_crowd, []),
        ("answer, in a crowd", crowd, [bare_crowd]),
        ("allocation", allocation, []),
        ("  after a million", later_allocation, [allocation]),
    ]:
        print(f"{name:26}{cost:.2f} ms", *(f"×{cost / baseline:.2f}" for baseline in baselines))


if __name__ == "__main__":
    main()
