"""/healthz tells a database that is down from one that is busy."""

from contextlib import ExitStack

from tests.postgres import Postgres
from wordlikeness import create_app
from wordlikeness.db.engine import writing
from wordlikeness.settings import Settings
from wordlikeness.web import health


def test_postgresql_down_is_a_503_until_it_is_back(postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(health, "FRESH_SECONDS", -1)
    database = Postgres()  # its own, since it is stopped
    try:
        client = create_app(Settings(tmp_path, database.new_database())).test_client()
        assert client.get("/healthz").status_code == 200
        database.stop()
        down = client.get("/healthz").status_code
        database.start()
        assert (down, client.get("/healthz").status_code) == (503, 200)
        assert client.get("/s/words").status_code == 404  # the lost connection is replaced unseen
    finally:
        database.remove()


def test_a_busy_database_is_healthy(app, session, monkeypatch):
    monkeypatch.setattr(health, "FRESH_SECONDS", -1)
    engine = app.extensions["engine"]
    with writing(session), ExitStack() as held:
        while engine.pool.overflow() < engine.pool._max_overflow:
            held.enter_context(engine.connect())
        assert app.test_client().get("/healthz").text == "ok"


def test_a_query_that_has_just_succeeded_saves_the_probe(app, monkeypatch):
    monkeypatch.setattr(health, "FRESH_SECONDS", 3600)
    monkeypatch.setattr(health.HealthCheck, "_probe", lambda _self: False)
    client = app.test_client()
    client.get("/s/words")
    assert client.get("/healthz").status_code == 200
