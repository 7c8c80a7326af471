"""The Flask application: the participants' pages, with the dashboard behind them."""

import mimetypes
import threading
from collections.abc import Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from flask_compress import Compress
from sqlalchemy import Engine
from sqlalchemy.orm import Session

from wordlikeness import survey
from wordlikeness.db.migrate import open_database
from wordlikeness.settings import Settings, shipped_folder
from wordlikeness.studies.editing import pin_default_texts
from wordlikeness.web import database, health, pages, security

# Windows takes these from its registry, which often calls a script text/plain.
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(settings: Settings | None = None) -> Flask:
    """The WSGI application. Without `settings`, they come from the environment."""
    settings = settings or Settings.from_environment()
    settings.require_lasting_disk()
    for ending, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, ending)
    engine = open_database(settings)
    with Session(engine) as session:
        pin_default_texts(session)
    app = _survey_app(engine, settings, health.HealthCheck(engine))
    serve_survey, loading = app.wsgi_app, threading.Lock()

    @cache
    def dashboard() -> Flask:
        return create_dashboard(app)

    def dispatch(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not pages.is_dashboard(environ.get("PATH_INFO", "")):
            return serve_survey(environ, start_response)
        with loading:
            serve_dashboard = dashboard()
        return serve_dashboard(environ, start_response)

    app.wsgi_app = security.behind_proxies(dispatch, settings.proxies)  # type: ignore[assignment]
    return app


def create_dashboard(app: Flask) -> Flask:
    """The researchers' pages, on the database of `app`. They can link to the survey's."""
    # Imported on a researcher's first visit: serving participants needs no pandas.
    from wordlikeness import admin

    shared = app.extensions
    dashboard = _survey_app(shared["engine"], shared["settings"], shared["health"])
    dashboard.config.update(app.config)
    admin.init_app(dashboard)
    return dashboard


def _survey_app(engine: Engine, settings: Settings, check: health.HealthCheck) -> Flask:
    app = Flask(
        "wordlikeness",
        template_folder=shipped_folder("templates"),
        static_folder=shipped_folder("static"),
    )
    app.extensions["settings"] = settings
    database.init_app(app, engine)
    security.init_app(app, engine)
    health.init_app(app, check)  # the dashboard's launch checks ask their own application
    pages.init_app(app)
    survey.init_app(app)
    Compress(app)
    return app
