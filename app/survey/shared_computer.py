"""A lab's computer: it shows the pages of whoever consented last, and of nobody before them.

Its history holds everyone's personal links, so a cookie names the one person whose turn it is.
The links still work in any other browser, and queued answers are still taken.
"""

from flask import Blueprint, Response, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.participants.visit import Visit, find_visit
from wordlikeness.survey.rendering import COOKIE
from wordlikeness.web.database import db

TURN_COOKIE = "shared-computer"
TURN_SECONDS = 7 * 24 * 3600
NOBODY = "nobody"

pages = Blueprint("shared_computer", __name__)


@pages.get("/s/<slug>/next")
def next_participant(slug: str) -> ResponseReturnValue:
    """Make this browser a shared one, and end the last person's turn."""
    welcome = url_for("entry.welcome", slug=slug)
    query = request.query_string.decode(errors="replace")  # perhaps a recruiter's ID
    response = make_response(redirect(f"{welcome}?{query}" if query else welcome, 303))
    response.delete_cookie(COOKIE, path=welcome.rstrip("/"))
    return _give_turn(response, NOBODY)


@pages.before_app_request
def hide_earlier_participants() -> ResponseReturnValue | None:
    turn = request.cookies.get(TURN_COOKIE)
    if turn is None or request.endpoint not in ("survey.show", "survey.withdraw"):
        return None
    visit = find_visit(db(), (request.view_args or {})["token"])
    if visit is None or visit.participant.number is None:  # a preview is nobody's
        return None
    if turn in (visit.memory_key, _name_turn(visit)):
        return None
    return redirect(url_for("entry.welcome", slug=visit.participant.study.slug), 303)


@pages.after_app_request
def pass_turn_on(response: Response) -> Response:
    """The turn goes to whoever the study's own link lets in."""
    if TURN_COOKIE in request.cookies and request.blueprint == "entry":
        _, personal, token = (response.location or "").rpartition("/p/")
        if personal and (visit := find_visit(db(), token)):
            return _give_turn(response, _name_turn(visit))
    return response


@pages.app_template_global()
def is_shared_computer() -> bool:
    return TURN_COOKIE in request.cookies


def _name_turn(visit: Visit) -> str:
    """A turn that was given for a recruiter's ID alone does not open the personal link."""
    return f"{visit.memory_key}.{visit.name}" if visit.name else visit.memory_key


def _give_turn(response: Response, turn: str) -> Response:
    response.set_cookie(
        TURN_COOKIE,
        turn,
        max_age=TURN_SECONDS,
        path=request.script_root or "/",
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response
