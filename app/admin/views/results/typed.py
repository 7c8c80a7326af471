"""Reading, coding and releasing what participants typed."""

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.coding import CodingForm
from wordlikeness.admin.paging import Key, paginate
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.tables import Study
from wordlikeness.results.typed_answers import list_given_forms, list_sources
from wordlikeness.studies.coding import Coding, save_coding
from wordlikeness.web.database import db

pages = Blueprint("typed", __name__, url_prefix="/studies/<slug>/typed")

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
    has_items = any(each.form.item for each in every)
    keys: list[Key] = [("form", "item"), ("form", "text"), None, lambda each: len(each.people)]
    page = paginate(every, keys if has_items else keys[1:])
    form = CodingForm(g.definition, page.rows, coding)
    if form.validate_on_submit():
        message, released = SAVED, []
        if form.release.data and form.was_all_seen:
            message, released = RELEASED, [key for each in page.rows for key in each.answer_keys]
        elif form.release.data:
            message = TOO_EARLY
        save_coding(db(), study, form.decisions(), released)
        return redirect_with_message(message, url_for(".index") + page.link(page=page.number))
    return render_template(
        "admin/results/typed.html",
        sources=sources,
        source=source,
        coding=coding,
        form=form,
        page=page,
        has_items=has_items,
    )
