"""A recruitment rush on SQLite: python -m benchmarks.rush [TRIALS]

500 people arrive within 30 seconds and answer every 3 seconds, while the learner trains and a
researcher reloads the dashboard. The baseline is the wait of one person alone, in the same run.
"""

import random
import re
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from tests.actors import Researcher, open_study
from tests.remote import RemotePerson
from tests.server import Server
from wordlikeness import create_app
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Job, Participant, Response
from wordlikeness.design.study_file import bundled_study, changed_definition
from wordlikeness.settings import Settings

PEOPLE, ARRIVAL_SECONDS, PACE_SECONDS = 500, 30, 3
PAGES = ("progress", "participants", "scores", "comparison")


def take_part(port, slug, trials, pace, delay, waits, errors):
    def timed(kind, expected, request, *arguments):
        began = time.monotonic()
        status = request(*arguments)
        waits.append((kind, time.monotonic() - began))
        if status != expected:
            errors.append((kind, status))

    time.sleep(delay)
    person = RemotePerson(port, slug)
    timed("page", 200, person.request, f"/s/{slug}")
    timed("page", 303, person.consent)
    timed("page", 200, person.request, person.path)
    timed("allocation", 303, person.start)
    timed("page", 200, person.request, person.path)
    for number in range(1, trials + 1):
        time.sleep(pace)
        timed("answer", 204, person.send, number, random.randint(1, 6))
    timed("page", 200, person.request, person.path)
    if not re.search(rb'id="code"', person.body):
        errors.append(("no code", 0))


def watch(port, cookie, engine, stop, errors, training):
    """Reload the dashboard, and have the learner start again whenever it has finished."""
    browser = RemotePerson(port)
    while not stop.wait(2):
        for page in PAGES:
            browser.connection.close()
            if (status := browser.request(f"/admin/studies/rush/{page}", None, cookie)) != 200:
                errors.append((page, status))
        with Session(engine) as session:
            running = session.scalar(select(func.count()).where(Job.state == "running"))
            training.append(bool(running))
            if not running:
                with writing(session):
                    session.execute(delete(Job).where(Job.state == "done"))


def report(title, waits):
    for kind in ("answer", "allocation", "page"):
        times = [1000 * seconds for name, seconds in waits if name == kind]
        if len(times) > 1:
            cuts = statistics.quantiles(times, n=100, method="inclusive")
            print(
                f"{title} {kind:<10} n {len(times):>6}  median {cuts[49]:5.0f} ms  "
                f"95th {cuts[94]:5.0f} ms  99th {cuts[98]:5.0f} ms  worst {max(times):5.0f} ms"
            )


def main(trials=96):
    paper = bundled_study("daland2011-likert")
    changes = {"layout": "trial", "participants": PEOPLE, "background": (), "practice": ()}
    definition = changed_definition(paper, changes | {"items": paper.items[:trials]})
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(Path(folder, "data"))
        app = create_app(settings)
        engine = app.extensions["engine"]
        cookie = {
            "Cookie": f"wordlikeness={Researcher(app).client.get_cookie('wordlikeness').value}"
        }
        with Session(engine) as session, Server(settings) as server:
            open_study(session, definition, "alone")
            rush = open_study(session, definition, "rush").id
            session.close()
            alone, waits, errors, training, stop = [], [], [], [], threading.Event()
            take_part(server.port, "alone", trials, 0.05, 0, alone, errors)
            arguments = (server.port, cookie, engine, stop, errors, training)
            watcher = threading.Thread(target=watch, args=arguments)
            people = [
                threading.Thread(
                    target=take_part,
                    args=(
                        server.port,
                        "rush",
                        trials,
                        PACE_SECONDS,
                        random.uniform(0, ARRIVAL_SECONDS),
                        waits,
                        errors,
                    ),
                )
                for _ in range(PEOPLE)
            ]
            for thread in [watcher, *people]:
                thread.start()
            for thread in people:
                thread.join()
            stop.set()
            watcher.join()
            ours = Participant.study_id == rush
            lists = Counter(
                session.scalars(select(Participant.list_number).where(ours, Participant.counted))
            )
            stored = session.scalar(
                select(func.count()).select_from(Response).join(Participant).where(ours)
            )
    report("alone", alone)
    report("rush ", waits)
    print(f"errors: {Counter(errors) or 0}; counted on each list: {sorted(lists.values())}")
    print(f"stored {stored:,} of {PEOPLE * trials:,} answers")
    print(f"a model was training at {sum(training)} of {len(training)} looks at the dashboard")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
