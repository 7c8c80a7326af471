"""What the survey and the dashboard share: the front door, static files and error pages."""

import re
from typing import Any

from flask import Flask, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from wordlikeness.design.texts import ERROR_ADVICE, ERROR_HEADING
from wordlikeness.design.translations import ENGLISH, find_catalogue, find_direction, translate
from wordlikeness.models import __version__
from wordlikeness.web.lines import DATABASE_UNAVAILABLE

DASHBOARD_PATHS = ("admin", "sign-in", "join")

_IPA = re.compile("[\u0250-\u036f\u1d00-\u1dbf\u01c0-\u01c3]")


def is_ipa(text: object) -> bool:
    """Whether showing this needs the IPA font."""
    return bool(_IPA.search(str(text)))


def is_dashboard(path: str) -> bool:
    return path.strip("/").partition("/")[0] in DASHBOARD_PATHS


def choose_language() -> str:
    """For an error page: the study's language or, where no study is known, the browser's."""
    wanted = [g.definition.language] if g.get("definition") else request.accept_languages.values()
    return next(filter(None, map(find_catalogue, wanted)), ENGLISH)


def _render_error(error: HTTPException) -> str:
    if is_dashboard(request.path):
        return render_template("error.html", heading=error.name, message=error.description)
    language = choose_language()
    is_ours = error.description != type(error).description
    return render_template(
        "error.html",
        heading=translate(ERROR_HEADING, language),
        message=translate(str(error.description) if is_ours else ERROR_ADVICE, language),
        language=language,
        direction=find_direction(language),
    )


def _add_release(endpoint: str, values: dict[str, Any]) -> None:
    """Browsers keep scripts, and must not mix two releases'. Imports inherit a folder's name."""
    if endpoint == "static":
        values["filename"] = f"{__version__}/{values['filename']}"


def _remove_release(endpoint: str | None, values: dict[str, Any] | None) -> None:
    if endpoint == "static" and values:
        values["filename"] = re.sub(r"\A\d[^/]*/", "", values["filename"])


def init_app(app: Flask) -> None:
    app.url_defaults(_add_release)
    app.url_value_preprocessor(_remove_release)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.tests["ipa"] = is_ipa

    @app.get("/")
    def front() -> ResponseReturnValue:
        return redirect(f"{request.script_root}/admin/")

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> ResponseReturnValue:
        return _render_error(error), error.code or 500, error.get_headers()

    def unavailable(error: Exception) -> ResponseReturnValue:
        app.logger.error("The database is unavailable: %s", getattr(error, "orig", error))
        message = "The database is not answering. Please try again in a moment."
        return render_template("error.html", heading="Not available", message=message), 503

    for kind in DATABASE_UNAVAILABLE:
        app.register_error_handler(kind, unavailable)
