"""A rush: writes go in groups, those at work have lines of their own, and newcomers wait outside.

Consent, Start and a last answer lock the study's row, across several round trips with Python
between them. One at a time, a busy server would pass only a dozen or two a second.

The newcomers' page reloads by itself, also without JavaScript. A request whose turn does not come
is handed back, to be sent again. `/healthz` joins no line.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

from flask import Flask, current_app, g, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.survey.rendering import COOKIE, ask_to_come_back, render
from wordlikeness.web.database import release_db
from wordlikeness.web.lines import GroupLine, Line

Result = TypeVar("Result")

# In each process. Together they take fewer than the pool's connections, which leaves the dashboard
# some.
PLACES = {"working": 3, "joining": 3}
GROUP_LINES = ("answering", "admitting", "finishing")
# The server is crowded when this many wait in all lines, or a request takes this long to reach us.
MOST_WAITING = 100
LONGEST_WAY_IN_SECONDS = 0.2
# It stays so for a while, since newcomers let in between two bursts would only add to the next.
CALM_SECONDS = 5

_this_thread = threading.local()


def init_app(app: Flask) -> None:
    """Call this before any other hook reads the database: nobody may queue with a connection."""
    app.extensions["lines"] = {name: Line(places) for name, places in PLACES.items()}
    app.extensions["lines"] |= {name: GroupLine() for name in GROUP_LINES}
    app.extensions["open_studies"] = {}
    app.extensions["crowded_until"] = 0.0
    app.before_request(_hold_newcomer_back)
    app.before_request(_wait_for_turn)
    app.teardown_request(_end_turn)


def write_in_group(line: str, write: Callable[..., Sequence[Result]], *arguments: Any) -> Result:
    """Have a task written together with others that wait in this line, and give its result.

    The task is the last argument. `write` takes a session, the other arguments and a list of
    tasks, commits, and gives a result for each.
    The request gives up its place and its session. Rows that it gets back can only be read.
    """
    *shared, task = arguments
    release_db()
    _end_turn(None)
    extensions = current_app.extensions

    def work(tasks: list[Any]) -> Sequence[Result]:
        with Session(extensions["engine"], expire_on_commit=False) as session:
            return write(session, *shared, tasks)

    result: Result = extensions["lines"][line].serve((write, *shared), task, work)
    return result


def stand_in_line(name: str) -> None:
    """Wait for a place, unless the request has one, and keep it until it ends or joins a group."""
    if "turn" not in g:
        turn = ExitStack()
        turn.enter_context(current_app.extensions["lines"][name].turn())
        g.turn = turn


def note_arrival() -> None:
    """For the web server to call, in the request's thread, once it has read the headers.

    Short of processor time, hundreds of gunicorn's threads queue at a lock of its own before they
    call the application, and our lines stay short.
    """
    _this_thread.arrived_at = time.monotonic()


def remember_study(study: Study, definition: StudyDefinition) -> None:
    """Keep an open study's words at hand, so that asking people to wait adds to no line."""
    if study.state == "open":
        current_app.extensions["open_studies"][study.slug] = definition
    else:
        current_app.extensions["open_studies"].pop(study.slug, None)


def _hold_newcomer_back() -> ResponseReturnValue | None:
    crowded = _notice_crowd()  # at every request, since newcomers may be few
    if request.endpoint != "entry.welcome" or COOKIE in request.cookies:
        return None
    definition = current_app.extensions["open_studies"].get((request.view_args or {})["slug"])
    return (render("waiting", definition), ask_to_come_back()) if definition and crowded else None


def _notice_crowd() -> bool:
    extensions, now = current_app.extensions, time.monotonic()
    way_in = now - vars(_this_thread).pop("arrived_at", now)
    waiting = sum(map(len, extensions["lines"].values()))
    if waiting >= MOST_WAITING or way_in > LONGEST_WAY_IN_SECONDS:
        extensions["crowded_until"] = now + CALM_SECONDS
    return bool(now < extensions["crowded_until"])


def _wait_for_turn() -> None:
    if request.endpoint == "survey.answer":
        return  # most go straight to a group
    if request.blueprint in ("entry", "survey", "sounds", "text_files"):
        step = request.form.get("_step", "task")  # read first, so that a slow sender holds no place
        stand_in_line("joining" if request.blueprint == "entry" or step != "task" else "working")


def _end_turn(_error: BaseException | None) -> None:
    if "turn" in g:
        g.pop("turn").close()
