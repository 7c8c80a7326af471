"""The database session of the current request."""

from flask import Flask, current_app, g
from sqlalchemy import Engine
from sqlalchemy.orm import Session


def init_app(app: Flask, engine: Engine) -> None:
    app.extensions["engine"] = engine

    @app.teardown_appcontext
    def close_session(_error: BaseException | None) -> None:
        if "db" in g:
            g.pop("db").close()


def db() -> Session:
    if "db" not in g:
        g.db = Session(current_app.extensions["engine"])
    session: Session = g.db
    return session
