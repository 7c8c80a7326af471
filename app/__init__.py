"""The Flask application."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

    from app.settings import Settings


def create_app(settings: Settings | None = None) -> Flask:
    # Imported here, so that the pure packages under `app` load without Flask and SQL.
    from flask import Flask
    from flask_compress import Compress

    from app import admin, pages, security, survey
    from app.db import request
    from app.db.migrate import open_database
    from app.jobs.queue import JobQueue
    from app.settings import Settings, shipped_folder

    settings = settings or Settings.from_environment()
    engine = open_database(settings)
    app = Flask(
        __name__,
        template_folder=shipped_folder("templates"),
        static_folder=shipped_folder("static"),
    )
    app.extensions["jobs"] = JobQueue(settings)
    request.init_app(app, engine)
    security.init_app(app, engine, settings)
    pages.init_app(app)
    survey.init_app(app)
    admin.init_app(app)
    Compress(app)
    return app
