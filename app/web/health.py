"""/healthz: whether the database is up, found without joining a queue.

A host restarts a server that fails its health check, so one that is only busy must pass.
"""

import threading
import time

from flask import Flask, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Engine, NullPool, create_engine, event, select
from sqlalchemy.exc import DBAPIError
from werkzeug.urls import iri_to_uri

from wordlikeness.db.tables import Secret
from wordlikeness.launch.greeting import DATABASE_HEADER, ROOT_HEADER, mark_secret_key

FRESH_SECONDS = 1  # for so long the last news of the database is believed
CONNECT_SECONDS = 3


class HealthCheck:
    """Make one before the engine serves: a listener cannot be added while other threads use it."""

    def __init__(self, engine: Engine) -> None:
        patience = "timeout" if engine.dialect.name == "sqlite" else "connect_timeout"
        # Its own connection: in a rush, all of the pool's may be taken.
        self._prober = create_engine(
            engine.url, poolclass=NullPool, connect_args={patience: CONNECT_SECONDS}
        )
        self._probing = threading.Lock()
        self._is_up, self._known_at = False, float("-inf")
        event.listen(engine, "checkin", self._note_use)

    def is_database_up(self) -> bool:
        with self._probing:
            if time.monotonic() - self._known_at > FRESH_SECONDS:
                self._is_up, self._known_at = self._probe(), time.monotonic()
            return self._is_up

    def _note_use(self, connection: object, _record: object) -> None:
        """A connection that comes back whole has just been answered. A broken one is None."""
        if connection is None:
            self._known_at = float("-inf")
        else:
            self._is_up, self._known_at = True, time.monotonic()

    def _probe(self) -> bool:
        try:
            with self._prober.connect() as connection:
                connection.execute(select(Secret.name).limit(1))
        except DBAPIError:
            return False
        return True


def init_app(app: Flask, health: HealthCheck) -> None:
    app.extensions["health"] = health

    @app.get("/healthz")
    def healthz() -> ResponseReturnValue:
        if not health.is_database_up():
            return "The database is not answering.", 503, {"Content-Type": "text/plain"}
        greeting = {
            ROOT_HEADER: iri_to_uri(request.url_root),
            DATABASE_HEADER: mark_secret_key(app.config["SECRET_KEY"]),
        }
        return "ok", {"Content-Type": "text/plain", **greeting}
