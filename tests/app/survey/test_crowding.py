"""A rush slows people down, and then passes."""

import threading
from contextlib import ExitStack, contextmanager

import pytest
from sqlalchemy import event
from sqlalchemy.exc import TimeoutError

from tests.actors import open_study
from tests.needs import on_sqlite
from tests.remote import wait_until
from wordlikeness.participants.entry import new_link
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
    return filled(app.extensions["lines"][name], crowding.PLACES[name], crowding.LONG_LINE)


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
@pytest.mark.parametrize("name", crowding.PLACES)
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
    page = client.get("/s/words")
    assert "I agree" in page.text and "Refresh" not in page.headers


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
    with filled(app.extensions["lines"]["finishing"], crowding.PLACES["finishing"], 0):
        assert [send(number) for number in (1, 2, 3, 4)] == [204, 204, 204, 503]
    assert send(4) == 204
