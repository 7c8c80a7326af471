"""A rush slows people down, and then passes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from sqlalchemy import event, select
from sqlalchemy.exc import OperationalError, TimeoutError

from tests.actors import open_study
from tests.needs import on_sqlite
from tests.remote import wait_until
from wordlikeness.db.tables import Participant, Response
from wordlikeness.participants import answers
from wordlikeness.participants.entry import new_link
from wordlikeness.server.on_gunicorn import GUNICORN_SETTINGS
from wordlikeness.survey import crowding
from wordlikeness.web import lines


@contextmanager
def filled(line, places, waiting):
    """Every place is held, and so many wait. Gives the order in which they are served."""
    served = []

    def stand(number):
        with line.turn():
            served.append(number)

    threads = [threading.Thread(target=stand, args=[number]) for number in range(waiting)]
    with ExitStack() as held:
        for _ in range(places):
            held.enter_context(line.turn())
        for length, thread in enumerate(threads, 1):
            thread.start()
            wait_until(lambda length=length: len(line) == length)
        yield served
    for thread in threads:
        thread.join()


def crowd(app, name):
    return filled(
        app.extensions["lines"][name], crowding.PLACES.get(name, 1), crowding.MOST_WAITING
    )


def start(client):
    link = new_link()
    client.post("/s/words", data={"consent": "yes", "link": link})
    client.post(f"/p/{link}", data={"_step": "instructions"})
    return f"/p/{link}"


def test_a_line_serves_in_the_order_of_coming():
    with filled(lines.Line(1), 1, 8) as served:
        assert served == []
    assert served == list(range(8))


def test_giving_up_loses_no_place(monkeypatch):
    monkeypatch.setattr(lines, "WAIT_SECONDS", 0)
    line = lines.Line(1)
    with line.turn(), pytest.raises(TimeoutError, match="did not come"), line.turn():
        pass
    with pytest.raises(KeyError), line.turn():
        raise KeyError
    with line.turn():
        assert len(line) == 0


def test_a_line_that_has_stopped_does_not_take_every_thread(monkeypatch):
    monkeypatch.setattr(lines, "MOST_IN_A_STOPPED_LINE", 2)
    monkeypatch.setattr(lines, "STOPPED_AFTER_SECONDS", -1)
    line = lines.Line(1)
    with filled(line, 1, 2), pytest.raises(TimeoutError, match="stopped"), line.turn():
        pass


@on_sqlite
@pytest.mark.parametrize("name", [*crowding.PLACES, *crowding.GROUP_LINES])
def test_a_newcomer_waits_and_goes_on_and_health_is_reported_meanwhile(app, session, name):
    open_study(session)
    client, connections = app.test_client(), []
    assert "I agree" in client.get("/s/words").text
    event.listen(app.extensions["engine"], "checkout", lambda *_: connections.append(1))
    with crowd(app, name):
        page = client.get("/s/words")
        assert client.get("/healthz").text == "ok"
    assert not connections
    assert "it will go on by itself" in page.text and "I agree" not in page.text
    assert 5 <= int(page.headers["Refresh"]) <= 20
    assert "I agree" not in client.get("/s/words").text
    app.extensions["crowded_until"] -= crowding.CALM_SECONDS
    page = client.get("/s/words")
    assert "I agree" in page.text and "Refresh" not in page.headers


@on_sqlite
def test_a_request_held_up_in_the_web_server_makes_newcomers_wait(app, session, monkeypatch):
    open_study(session)
    path, newcomer = start(app.test_client()), app.test_client()
    monkeypatch.setattr(crowding, "LONGEST_WAY_IN_SECONDS", 0)
    assert "I agree" in newcomer.get("/s/words").text
    GUNICORN_SETTINGS["pre_request"](None, None)
    assert app.test_client().get(path).status_code == 200
    assert "it will go on by itself" in newcomer.get("/s/words").text
    app.extensions["crowded_until"] -= crowding.CALM_SECONDS
    assert "I agree" in newcomer.get("/s/words").text


@on_sqlite
def test_those_at_work_do_not_wait_behind_newcomers(app, session):
    open_study(session)
    client = app.test_client()
    path = start(client)
    with crowd(app, "joining"):
        saved = client.post(
            f"{path}/answers", data={"trial-1": "3"}, headers={"X-Requested-With": "fetch"}
        )
        assert (saved.status_code, client.get(path).status_code) == (204, 200)


@on_sqlite
def test_a_request_whose_turn_does_not_come_loses_nothing(app, session, monkeypatch):
    open_study(session)
    client = app.test_client()
    path = start(client)
    monkeypatch.setattr(lines, "WAIT_SECONDS", 0)
    with filled(app.extensions["lines"]["working"], crowding.PLACES["working"], 0):
        form, page = client.post(f"{path}/answers", data={"trial-1": "3"}), client.get(path)
    assert (form.status_code, page.status_code) == (503, 503)
    assert 'name="trial-1" value="3"' in form.text
    assert "Refresh" in page.headers and "Refresh" not in form.headers


@on_sqlite
def test_only_a_last_answer_waits_behind_finishers(app, session, monkeypatch):
    open_study(session)
    client = app.test_client()
    path = start(client)

    def send(number):
        fields, script = {f"trial-{number}": "3"}, {"X-Requested-With": "fetch"}
        return client.post(f"{path}/answers", data=fields, headers=script).status_code

    monkeypatch.setattr(lines, "WAIT_SECONDS", 0)
    with filled(app.extensions["lines"]["finishing"], 1, 0):
        assert [send(number) for number in (1, 2, 3, 4)] == [204, 204, 204, 503]
    assert send(4) == 204


def post_together(app, name, requests):
    """Make one group of these requests. Gives their replies, and the statements of the group."""
    line, statements = app.extensions["lines"][name], []
    app.testing = False  # a fault is then a 500

    def post(path, fields):
        return app.test_client().post(path, data=fields, headers={"X-Requested-With": "fetch"})

    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    with ThreadPoolExecutor(len(requests)) as pool:
        with line.turn():
            replies = []
            for request in requests:
                replies.append(pool.submit(post, *request))
                wait_until(lambda: len(line) == len(replies))
            event.listen(app.extensions["engine"], "before_cursor_execute", note)
        statuses = [reply.result().status_code for reply in replies]
    event.remove(app.extensions["engine"], "before_cursor_execute", note)
    return statuses, statements


def stored(session):
    session.rollback()
    given = select(Participant.number, Response.trial_number, Response.answer).join(Response)
    return sorted(map(tuple, session.execute(given)))


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
def test_many_people_hold_the_study_for_as_few_statements_as_one(app, session):
    open_study(session, participants=9, design={"kind": "every_item", "orders": 3})

    def count_statements(people):
        paths = [f"/p/{new_link()}" for _ in range(people)]
        first, rest = {"trial-1": "1"}, {"trial-2": "2", "trial-3": "3", "trial-4": "4"}
        steps = [
            ("admitting", [("/s/words", {"consent": "yes", "link": path[3:]}) for path in paths]),
            ("admitting", [(path, {"_step": "instructions"}) for path in paths]),
            ("answering", [(f"{path}/answers", first) for path in paths]),
            ("finishing", [(f"{path}/answers", rest) for path in paths]),
        ]
        return [len(post_together(app, name, requests)[1]) for name, requests in steps]

    count_statements(1)  # the first also stores the consent's wording
    assert count_statements(7) == count_statements(1) == [6, 5, 3, 9]
    session.rollback()
    counted = select(Participant.list_number).where(Participant.counted)
    assert sorted(session.scalars(counted)) == [1, 1, 1, 2, 2, 2, 3, 3, 3]


def test_a_bad_answer_fails_no_other_of_its_group(app, session, monkeypatch):
    open_study(session, layout="trial", participants=4)
    a, b, c, d = (f"{start(app.test_client())}/answers" for _ in range(4))
    read = answers._read_answer
    sent = [(a, "1"), (b, "99"), (f"/p/{new_link()}/answers", "1"), (a, "2"), (a, "1"), (c, "3")]
    statuses, _ = post_together(app, "answering", [(path, {"trial-1": x}) for path, x in sent])
    assert statuses == [204, 400, 404, 409, 204, 204]

    def read_or_fail(block, given):
        assert given.answer != "5"
        return read(block, given)

    monkeypatch.setattr(answers, "_read_answer", read_or_fail)
    sent = [(b, "4"), (d, "5"), (c, "6")]
    statuses, _ = post_together(app, "answering", [(path, {"trial-2": x}) for path, x in sent])
    assert statuses == [204, 500, 204]
    assert stored(session) == [(1, 1, "1"), (2, 2, "4"), (3, 1, "3"), (3, 2, "6")]


@on_sqlite
def test_nobody_in_a_group_is_acknowledged_if_its_commit_fails(app, session):
    def refuse(_connection):
        raise OperationalError(None, None, Exception("disk full"))

    open_study(session, participants=3)
    requests = [(f"{start(app.test_client())}/answers", {"trial-1": "1"}) for _ in range(3)]
    event.listen(app.extensions["engine"], "commit", refuse)
    assert post_together(app, "answering", requests)[0] == [503, 503, 503]
    assert stored(session) == []


def test_one_group_admits_a_person_once_and_counts_a_slot_once(app, session):
    recruiters = [{"name": "Panel", "parameter": "id"}]
    open_study(session, participants=2, recruiters=recruiters, open_link=True)
    links = [new_link() for _ in range(5)]
    forms = [("?id=x", 0), ("?id=x", 4), ("", 1), ("", 1), ("", 2), ("?id=y", 3)]
    consents = [(f"/s/words{query}", {"consent": "yes", "link": links[n]}) for query, n in forms]
    assert post_together(app, "admitting", consents)[0] == [303] * 6
    paths = [f"/p/{link}" for link in links[:4]]
    post_together(app, "admitting", [(path, {"_step": "instructions"}) for path in paths * 2])
    whole = {f"trial-{number}": str(number) for number in range(1, 5)}
    lasts = [(f"{paths[n]}/answers", whole) for n in (2, 0, 1, 3)]
    assert post_together(app, "finishing", lasts)[0] == [204] * 4
    session.rollback()
    people = session.scalars(select(Participant).order_by(Participant.number)).all()
    assert [person.link for person in people] == links[:4]
    counted = [person for person in people if person.counted]
    assert len(counted) == len({person.slot_id for person in counted}) == 2
    assert all(person.finished_at for person in people)


def test_last_questions_in_one_group_finish_everyone_with_their_first_replies(app, session):
    question = {"name": "noticed", "label": "Noticed?", "kind": "text", "when": "after"}
    open_study(session, participants=2, background=[question])
    paths = [start(app.test_client()) for _ in range(2)]
    for path in paths:
        app.test_client().post(f"{path}/answers", data={f"trial-{n}": n for n in range(1, 5)})
    replies = zip(paths * 2, "abcd", strict=True)
    post_together(app, "finishing", [(p, {"_step": "questions", "noticed": x}) for p, x in replies])
    session.rollback()
    people = session.scalars(select(Participant).order_by(Participant.number))
    assert [(each.background["noticed"], each.counted) for each in people] == [("a", 1), ("b", 1)]
