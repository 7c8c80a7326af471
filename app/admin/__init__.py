"""The researcher's pages. One gate, here, checks the sign-in, the CSRF token and the study."""

from typing import Any

from flask import Blueprint, Flask, Response, abort, current_app, g, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import current_user
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.routing import IntegerConverter, Map

from wordlikeness.admin import formats, navigation
from wordlikeness.admin.glossary import GLOSSARY
from wordlikeness.admin.replies import study_link
from wordlikeness.admin.results import keep_block
from wordlikeness.admin.views import jobs, manual, models
from wordlikeness.admin.views.account import account, backups, sign_in
from wordlikeness.admin.views.design import (
    background,
    blocks,
    extras,
    lists,
    plan,
    rehearsal,
    texts,
)
from wordlikeness.admin.views.export import downloads, private_columns, sharing
from wordlikeness.admin.views.items import items, pictures, recordings
from wordlikeness.admin.views.models import comparison, joint
from wordlikeness.admin.views.recruit import (
    in_person,
    launch,
    participants,
    pilots,
    progress,
    prolific,
    recruiters,
)
from wordlikeness.admin.views.results import (
    conditions,
    figures,
    regressions,
    scores,
    typed,
    uploaded_people,
)
from wordlikeness.admin.views.studies import imports, new, overview
from wordlikeness.admin.views.tools import calculator, lexicons, workshop
from wordlikeness.db.stored_studies import definition_of, studies_of
from wordlikeness.db.tables import Study
from wordlikeness.launch.site import is_loopback
from wordlikeness.models.errors import UserError
from wordlikeness.studies.manage import SLUG
from wordlikeness.web.database import db

VIEWS = (
    pictures,
    *(overview, new, imports, items, recordings, lists, extras, background, texts, rehearsal, plan),
    *(progress, participants, recruiters, pilots, scores, typed, regressions, figures),
    *(prolific, uploaded_people, private_columns, backups, launch, in_person, conditions, blocks),
    *(comparison, joint, models, downloads, sharing, calculator, workshop, lexicons, account, jobs),
    manual,
)
MAX_REQUEST_BYTES = 250_000_000
MAX_FORM_TEXT_BYTES = 10_000_000
MAX_FORM_FIELDS = 10_000

csrf = CSRFProtect()


class IdConverter(IntegerConverter):
    """`<id:name>` in a route: a number that is small enough for any database."""

    def __init__(self, url_map: Map) -> None:
        super().__init__(url_map, max=999_999_999)


def init_app(app: Flask) -> None:
    # Participants may have no cookies, so the token is checked only where it is asked for.
    app.config.update(WTF_CSRF_CHECK_DEFAULT=False, WTF_CSRF_TIME_LIMIT=None)
    csrf.init_app(app)
    sign_in.init_app(app, csrf)
    formats.init_app(app)
    app.jinja_env.globals.update(navigation=navigation, study_link=study_link, glossary=GLOSSARY)
    app.jinja_env.tests.update(loopback=is_loopback, current=navigation.is_current)

    app.url_map.converters["id"] = IdConverter
    admin = Blueprint("admin", __name__, url_prefix="/admin")
    for view in VIEWS:
        admin.register_blueprint(view.pages)
    admin.before_request(_check_request)
    admin.url_defaults(_keep_subject)
    admin.url_defaults(keep_block)
    admin.register_error_handler(UserError, _show_problem)
    admin.register_error_handler(CSRFError, sign_in.offer_form_again)
    app.register_blueprint(admin)
    app.after_request(_mark_problem)


def _check_request() -> ResponseReturnValue | None:
    """A view whose route has <slug> is handed the `study`, if this researcher may see it."""
    if not current_user.is_authenticated:
        return sign_in.ask_to_sign_in()
    g.researcher = current_user.researcher
    request.max_content_length = MAX_REQUEST_BYTES
    request.max_form_memory_size = MAX_FORM_TEXT_BYTES
    request.max_form_parts = MAX_FORM_FIELDS
    csrf.protect()
    if request.view_args and (slug := request.view_args.pop("slug", None)):
        mine = studies_of(g.researcher).where(Study.slug == slug)
        study = db().scalar(mine) if SLUG.fullmatch(slug) else None
        if study is None:
            abort(404, "There is no such study among yours.")
        request.view_args["study"] = g.study = study
        g.slug, g.definition = slug, definition_of(study)
        if not navigation.suits_study():
            abort(404, "This page does not apply to this kind of study.")
    return None


def _keep_subject(endpoint: str, values: dict[str, Any]) -> None:
    """Links stay within the study or the calculation, unless they name another."""
    for name in ("slug", "calculation_id"):
        if name in g and current_app.url_map.is_endpoint_expecting(endpoint, name):
            values.setdefault(name, g.get(name))


def _show_problem(error: UserError) -> ResponseReturnValue:
    g.problem = str(error)
    return render_template("admin/problem.html")


def _mark_problem(response: Response) -> Response:
    if "problem" in g and response.status_code == 200:
        response.status_code = 400
    return response
