"""Reading, coding and releasing what participants typed."""

from math import ceil

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.coding import make_coding_form
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.tables import Study
from wordlikeness.results.typed_answers import list_given_forms, list_sources
from wordlikeness.studies.coding import Coding, save_coding
from wordlikeness.web.database import db

pages = Blueprint("typed", __name__, url_prefix="/studies/<slug>/typed")

FORMS_ON_A_PAGE = 300
SAVED = "The categories are saved."
RELEASED = f"{SAVED} The answers on this page are released, but for any that you withheld."
TOO_EARLY = (
    f"{SAVED} Nothing was released, because the answers changed while you read. "
    "Read the page again, and then release it."
)


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    sources, coding = list_sources(g.definition), Coding.of(study)
    source = request.args.get("of", "")
    source = source if source in sources else next(iter(sources), "")
    every = list_given_forms(db(), study, source)
    last = max(ceil(len(every) / FORMS_ON_A_PAGE), 1)
    page = min(max(request.args.get("page", 1, int), 1), last)
    given = every[(page - 1) * FORMS_ON_A_PAGE : page * FORMS_ON_A_PAGE]
    form = make_coding_form(g.definition, given, coding)
    if form.validate_on_submit():
        message, keys = SAVED, []
        if form.release.data and form.was_all_seen:
            message, keys = RELEASED, [key for each in given for key in each.answer_keys]
        elif form.release.data:
            message = TOO_EARLY
        save_coding(db(), study, form.decisions(), keys)
        return redirect_with_message(message, url_for(".index", of=source, page=page))
    return render_template(
        "admin/results/typed.html",
        sources=sources,
        source=source,
        coding=coding,
        form=form,
        page=page,
        last=last,
    )
