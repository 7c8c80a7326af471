"""What the survey and the dashboard share: the front door, the health check and error pages."""

import re

from flask import Flask, redirect, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import OperationalError, TimeoutError
from werkzeug.exceptions import HTTPException
from werkzeug.urls import iri_to_uri

from wordlikeness.launch.greeting import DATABASE_HEADER, ROOT_HEADER, identify_database
from wordlikeness.web.database import db

# The database is locked, full, restarting or overloaded: trying again later may work.
DATABASE_UNAVAILABLE = (OperationalError, TimeoutError)

_IPA = re.compile("[\u0250-\u036f\u1d00-\u1dbf\u01c0-\u01c3]")


def is_ipa(text: object) -> bool:
    """Whether showing this needs the IPA font."""
    return bool(_IPA.search(str(text)))


def init_app(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.tests["ipa"] = is_ipa

    @app.get("/")
    def front() -> ResponseReturnValue:
        return redirect(f"{request.script_root}/admin/")

    @app.get("/healthz")
    def healthz() -> ResponseReturnValue:
        greeting = {
            ROOT_HEADER: iri_to_uri(request.url_root),
            DATABASE_HEADER: identify_database(db()),
        }
        return "ok", {"Content-Type": "text/plain", **greeting}

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> ResponseReturnValue:
        page = render_template("error.html", heading=error.name, message=error.description)
        return page, error.code or 500, error.get_headers()

    def unavailable(error: Exception) -> ResponseReturnValue:
        app.logger.error("The database is unavailable: %s", getattr(error, "orig", error))
        message = "The database is not answering. Please try again in a moment."
        return render_template("error.html", heading="Not available", message=message), 503

    for kind in DATABASE_UNAVAILABLE:
        app.register_error_handler(kind, unavailable)
