"""An answer that the browser was told is saved is in the database, once. With real processes."""

import random
import resource
import socket
import sqlite3
import threading
import time
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect
from sqlalchemy import select
from sqlalchemy.orm import Session

from tests.actors import open_study
from tests.browsing import press
from tests.needs import needs_linux, on_sqlite
from tests.postgres import Postgres
from tests.remote import RemotePerson, wait_until
from tests.server import Server
from wordlikeness.db.migrate import open_database
from wordlikeness.db.tables import Participant, Response
from wordlikeness.settings import Settings

TRIALS = 2000


def test_killing_the_server_again_and_again_loses_no_acknowledged_answer(server, session):
    items = [{"name": f"word{number}"} for number in range(TRIALS)]
    open_study(session, items=items, participants=8)
    people = [RemotePerson(server.port) for _ in range(8)]
    assert {(person.consent(), person.start()) for person in people} == {(303, 303)}
    acknowledged, in_doubt, stop = {}, {}, threading.Event()

    def answer(person):
        # It goes on without retrying, so that a retry cannot paper over a lost answer.
        for number in range(1, TRIALS):
            rating = str(random.Random(f"{person.link}{number}").randint(1, 6))
            saved = person.send(number, rating) == 204
            (acknowledged if saved else in_doubt)[person.link, number] = rating
            if stop.wait(0.005 if saved else 0.2):
                return

    threads = [threading.Thread(target=answer, args=[person]) for person in people]
    for thread in threads:
        thread.start()
    try:
        for _ in range(5):
            enough = len(acknowledged) + 100
            wait_until(lambda enough=enough: len(acknowledged) > enough)
            server.kill()
            server.start()
    finally:
        stop.set()
        for thread in threads:
            thread.join()

    session.rollback()
    query = select(Participant.link, Response.trial_number, Response.answer).join(Response)
    rows = session.execute(query).all()
    stored = {(link, number): rating for link, number, rating in rows}
    assert in_doubt and len(rows) == len(stored) == sum(
        session.scalars(select(Participant.answered))
    )
    assert acknowledged.items() <= stored.items() <= (acknowledged | in_doubt).items()


def answer_through(outage, server, session, page):
    """One answer before the outage and three during it; all four are stored after it."""
    open_study(session)
    session.close()
    page.goto(f"{server.url}/s/words")
    press(page, "I agree to take part")
    press(page, "Start")
    expect(page.locator("#prompt")).to_be_focused()
    page.locator("[name=trial-1][value='1']").click()
    expect(page.locator(".saving")).to_have_text("Your answers are saved.")
    with outage:
        for number in (2, 3, 4):
            page.locator(f"[name=trial-{number}][value='{number}']").click()
        expect(page.locator(".saving")).to_contain_text("Saving is delayed")
        assert not page.locator("#code").count()
    expect(page.locator("#code")).to_be_visible()
    stored = session.execute(select(Response.trial_number, Response.answer)).all()
    assert sorted(stored) == [(number, str(number)) for number in (1, 2, 3, 4)]


@on_sqlite
@needs_linux
def test_a_full_disk(server, session, new_page):
    @contextmanager
    def no_file_can_be_written():
        limits = {pid: resource.prlimit(pid, resource.RLIMIT_FSIZE) for pid in server.processes()}
        for pid, (_, hard) in limits.items():
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, hard))
        yield
        for pid in set(limits) & set(server.processes()):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, limits[pid])

    answer_through(no_file_can_be_written(), server, session, new_page())


@on_sqlite
def test_a_locked_database(server, session, settings, new_page):
    @contextmanager
    def locked():
        with closing(sqlite3.connect(settings.data_folder / "wordlikeness.sqlite")) as intruder:
            intruder.execute("BEGIN EXCLUSIVE")
            yield
            wait_until(lambda: "database is locked" in server.log)

    answer_through(locked(), server, session, new_page())


@pytest.mark.usefixtures("postgres")  # for its skip; this test stops a server of its own
def test_a_postgresql_crash_and_restart(tmp_path, new_page):
    database = Postgres(durable=True)

    @contextmanager
    def stopped():
        database.stop()
        try:
            yield
        finally:
            database.start()

    try:
        settings = Settings(tmp_path / "data", database.new_database())
        with Server(settings) as server, Session(open_database(settings)) as session:
            answer_through(stopped(), server, session, new_page())
    finally:
        database.remove()


@on_sqlite
def test_idle_and_slow_connections_do_not_stall_the_others(server, session):
    open_study(session)
    person = RemotePerson(server.port)
    person.consent(), person.start()
    head = f"POST {person.path}/answers HTTP/1.1\r\nHost: x\r\n"
    half_body = (
        f"{head}Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\nt"
    )
    stalled = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(210)]
    for connection, sent in zip(stalled, ["", head, half_body] * 70, strict=True):
        connection.sendall(sent.encode())
    time.sleep(0.5)
    person.connection.close()
    assert [person.send(number, "3") for number in (1, 2, 3, 4)] == [204] * 4
    for connection in stalled:
        connection.close()
