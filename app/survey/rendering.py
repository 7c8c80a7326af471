"""Pages that both the study's link and a personal link can lead to."""

from typing import Any

from flask import Blueprint, Response, current_app, g, make_response, render_template, request
from flask.typing import ResponseReturnValue

from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.texts import Texts
from wordlikeness.participants.entry import Recruit
from wordlikeness.participants.exits import Exit, exit_for
from wordlikeness.web.pages import DATABASE_UNAVAILABLE


def render(template: str, definition: StudyDefinition, **context: Any) -> str:
    return render_template(
        f"survey/{template}.html", definition=definition, texts=definition.texts, **context
    )


def ending_page(
    definition: StudyDefinition, ending: str, recruit: Recruit | None, **context: Any
) -> Response:
    """Any page that ends the visit short of completion. `ending` names its text."""
    way_out = Exit()
    if recruit and ending in ("declined", "screened_out", "sound_failed", "full"):
        way_out = exit_for(recruit.recruiter, recruit.id, ending)  # type: ignore[arg-type]
    elif recruit and ending == "closed":
        way_out = exit_for(recruit.recruiter, recruit.id, "full")
    return make_response(render("ending", definition, ending=ending, exit=way_out, **context))


def keep_forms_when_unavailable(pages: Blueprint) -> None:
    """When the database cannot be reached, hand the posted form back, ready to be sent again."""

    @pages.before_request
    def read_form() -> None:
        request.form  # noqa: B018 (first, so that a slow sender holds no database connection)

    def unavailable(error: Exception) -> ResponseReturnValue:
        current_app.logger.error("The database is unavailable: %s", getattr(error, "orig", error))
        definition = g.get("definition")
        page = render_template(
            "survey/unavailable.html",
            definition=definition,
            texts=definition.texts if definition else Texts(),
            fields=list(request.form.items(multi=True)),
        )
        return page, 503, {"Retry-After": "5"}

    for kind in DATABASE_UNAVAILABLE:
        pages.register_error_handler(kind, unavailable)
