"""A rush: those at work have a line of their own, and newcomers wait outside while one is long."""

from contextlib import ExitStack

from flask import Flask, current_app, g, request
from flask.typing import ResponseReturnValue

from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.survey.rendering import COOKIE, ask_to_come_back, render
from wordlikeness.web.database import db
from wordlikeness.web.lines import Line

# In each process. Together they are fewer than the pool's connections, which leaves the dashboard
# some. Joining and finishing lock the study's row, so more places would only wait there.
PLACES = {"working": 4, "joining": 2, "finishing": 2}
LONG_LINE = 20


def init_app(app: Flask) -> None:
    """Call this before any other hook reads the database: nobody may queue with a connection."""
    app.extensions["lines"] = {name: Line(places) for name, places in PLACES.items()}
    app.extensions["open_studies"] = {}
    app.before_request(_hold_newcomer_back)
    app.before_request(_wait_for_turn)
    app.teardown_request(_end_turn)


def remember_study(study: Study, definition: StudyDefinition) -> None:
    """Keep an open study's words at hand, so that asking people to wait adds to no line."""
    if study.state == "open":
        current_app.extensions["open_studies"][study.slug] = definition
    else:
        current_app.extensions["open_studies"].pop(study.slug, None)


def _hold_newcomer_back() -> ResponseReturnValue | None:
    if request.endpoint != "entry.welcome" or COOKIE in request.cookies:
        return None
    definition = current_app.extensions["open_studies"].get((request.view_args or {})["slug"])
    crowded = any(len(line) >= LONG_LINE for line in current_app.extensions["lines"].values())
    return (render("waiting", definition), ask_to_come_back()) if definition and crowded else None


def _wait_for_turn() -> None:
    if request.blueprint not in ("entry", "survey", "sounds"):
        return
    step = request.form.get("_step", "task")  # read first, so that a slow sender holds no place
    _stand_in_line("joining" if request.blueprint == "entry" or step != "task" else "working")


def wait_to_finish() -> None:
    """Change lines with a last answer, so that others' answers do not wait for the study's row."""
    db().rollback()
    _end_turn(None)
    _stand_in_line("finishing")


def _stand_in_line(name: str) -> None:
    g.turn = ExitStack()
    g.turn.enter_context(current_app.extensions["lines"][name].turn())


def _end_turn(_error: BaseException | None) -> None:
    if "turn" in g:
        g.pop("turn").close()
