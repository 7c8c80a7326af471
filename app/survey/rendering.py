"""Pages that both the study's link and a personal link can lead to."""

import random
from typing import Any, Literal

from flask import (
    Blueprint,
    Response,
    current_app,
    g,
    make_response,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.texts import list_default_texts
from wordlikeness.design.translations import find_direction
from wordlikeness.participants.allocation import Refusal
from wordlikeness.participants.exits import Exit, find_exit
from wordlikeness.participants.recruits import Recruit
from wordlikeness.survey.typography import directed_texts
from wordlikeness.web.lines import DATABASE_UNAVAILABLE
from wordlikeness.web.pages import choose_language

COOKIE = "personal-link"
COOKIE_SECONDS = 7 * 24 * 3600
ENDED = "ended"  # the cookie's value once a last page has been shown


def render(template: str, definition: StudyDefinition, **context: Any) -> str:
    return render_template(
        f"survey/{template}.html",
        definition=definition,
        texts=directed_texts(definition),
        **context,
    )


def render_ending(
    definition: StudyDefinition, ending: str, way_out: Exit | None = None, **context: Any
) -> Response:
    """Any page that ends the visit short of completion. `ending` names its text."""
    return make_response(render("ending", definition, ending=ending, exit=way_out, **context))


def render_refusal(
    definition: StudyDefinition, why: Refusal | Literal["declined"], recruit: Recruit | None
) -> Response:
    """For someone who does not get as far as the task."""
    if recruit is None or why == "busy":
        return render_ending(definition, why)
    way_out = find_exit(recruit.recruiter, recruit.id, "declined" if why == "declined" else "full")
    return render_ending(definition, why, way_out)


def set_browser_cookie(response: Response, slug: str, value: str) -> Response:
    """Only a convenience: it leads someone who reopens the study's link back to their survey."""
    response.set_cookie(
        COOKIE,
        value,
        max_age=COOKIE_SECONDS,
        path=url_for("entry.welcome", slug=slug).rstrip("/"),
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response


def ask_to_come_back() -> dict[str, str]:
    """The header that reloads a page without JavaScript, and not everyone's at the same moment."""
    return {"Refresh": str(random.randint(5, 20))}


def keep_forms_when_unavailable(pages: Blueprint) -> None:
    """When the database cannot be reached, hand the posted form back, ready to be sent again."""

    def unavailable(error: Exception) -> ResponseReturnValue:
        current_app.logger.error("The database is unavailable: %s", getattr(error, "orig", error))
        definition, language = g.get("definition"), choose_language()
        page = render_template(
            "survey/unavailable.html",
            definition=definition,
            texts=directed_texts(definition) if definition else list_default_texts(language),
            language=language,
            direction=find_direction(language),
            fields=list(request.form.items(multi=True)),
        )
        reload = ask_to_come_back() if request.method == "GET" else {}
        return page, 503, {"Retry-After": "5", **reload}

    for kind in DATABASE_UNAVAILABLE:
        pages.register_error_handler(kind, unavailable)
