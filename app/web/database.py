"""The database session of the current request, and the settings that it came from."""

from flask import Flask, current_app, g
from sqlalchemy import Engine
from sqlalchemy.orm import Session

from wordlikeness.settings import Settings


def init_app(app: Flask, engine: Engine) -> None:
    app.extensions["engine"] = engine
    app.teardown_appcontext(release_db)


def release_db(_error: BaseException | None = None) -> None:
    """Close the request's session. The rows that it has read keep their values."""
    if "db" in g:
        g.pop("db").close()


def current_settings() -> Settings:
    settings: Settings = current_app.extensions["settings"]
    return settings


def db() -> Session:
    if "db" not in g:
        g.db = Session(current_app.extensions["engine"])
    session: Session = g.db
    return session
