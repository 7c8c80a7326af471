"""A study's items, replacing or correcting them, and the order of their attributes' levels."""

from functools import partial

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_study, version_remarks
from wordlikeness.admin.forms.item_columns import ItemColumnsForm
from wordlikeness.admin.forms.items import ItemsFileForm, ItemUpdateForm, LevelsForm, ShownTextForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import csv_download, redirect_with_message
from wordlikeness.admin.uploads import (
    UPLOAD,
    discard_uploads,
    keep_table,
    posted_file,
    stored_upload,
)
from wordlikeness.db.stored_studies import is_frozen
from wordlikeness.db.tables import Study
from wordlikeness.readers.items import items_frame
from wordlikeness.studies.editing import change_study
from wordlikeness.studies.uploaded import public_definition
from wordlikeness.web.database import db

pages = Blueprint("items", __name__, url_prefix="/studies/<slug>/items")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    form, upload, judged = LevelsForm(g.definition), ItemsFileForm(), _is_judged(study)
    if form.order.data:
        message = "The order of the levels is saved."
        return edit_study(study, LevelsForm, "items/items", message, upload=upload, judged=judged)
    if upload.validate_on_submit():
        with upload.errors_shown(upload.items):
            return redirect(url_for(".columns", upload_id=keep_table(posted_file("items"))), 303)
    return render_template("admin/items/items.html", form=form, upload=upload, judged=judged)


@pages.get("/items.csv")
def table(study: Study) -> ResponseReturnValue:
    frame = items_frame(public_definition(study).items)
    return csv_download("items", frame.columns, frame.itertuples(index=False, name=None))


@pages.route("/text", methods=["GET", "POST"])
def shown_text(study: Study) -> ResponseReturnValue:
    name = request.args.get("item", "")
    if name not in g.definition.items_by_name:
        abort(404, "This study has no such item.")
    return edit_study(study, partial(ShownTextForm, name=name), "items/shown_text")


@pages.route(f"/{UPLOAD}", methods=["GET", "POST"])
@once
def columns(study: Study, upload_id: int) -> ResponseReturnValue:
    step = ItemColumnsForm(stored_upload(upload_id))
    form, update = ItemUpdateForm(g.definition, _is_judged(study)), None
    with form.errors_shown():
        update = form.plan(step.read_items(), step.chosen)
        if form.is_submitted() and not form.review.data:
            form.confirm(update)
            version = study.version
            change_study(db(), study, **update.changes)
            discard_uploads(upload_id)
            message = f"The items are saved. Changes: {update.summary or 'none'}."
            return redirect_with_message(
                " ".join([message, *version_remarks(study, version)]), url_for(".index")
            )
    return render_template("admin/items/item_columns.html", step=step, form=form, update=update)


def _is_judged(study: Study) -> bool:
    return study.imported is not None or is_frozen(db(), study)
