"""A study's items, replacing them, and the order of their attributes' levels."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.fields import lines
from wordlikeness.admin.forms.item_columns import ItemColumns
from wordlikeness.admin.replies import csv_download, problems_shown, redirect_with_message
from wordlikeness.admin.uploads import UPLOAD, discard, keep_table, posted_file, stored_upload
from wordlikeness.db.stored_studies import is_frozen
from wordlikeness.db.tables import Study
from wordlikeness.design.drafts import item_changes, orderable_levels
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import items_frame, read_items
from wordlikeness.studies.editing import change_study
from wordlikeness.web.database import db

pages = Blueprint("items", __name__, url_prefix="/studies/<slug>/items")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    if request.method == "POST":
        with problems_shown():
            if "order" not in request.form:
                return redirect(
                    url_for(".columns", upload_id=keep_table(posted_file("items"))), 303
                )
            change_study(db(), study, levels=_levels())
            return redirect_with_message("The order of the levels is saved.", url_for(".index"))
    return render_template(
        "admin/items/items.html", fixed=_is_fixed(study), levels=orderable_levels(g.definition)
    )


@pages.get("/items.csv")
def table(study: Study) -> ResponseReturnValue:
    frame = items_frame(g.definition.items)
    return csv_download("items", frame.columns, frame.itertuples(index=False, name=None))


@pages.route(f"/{UPLOAD}", methods=["GET", "POST"])
def columns(study: Study, upload_id: int) -> ResponseReturnValue:
    step, fixed = ItemColumns(stored_upload(upload_id)), _is_fixed(study)
    if request.method == "POST":
        with problems_shown():
            items = read_items(step.table, step.chosen)
            change_study(db(), study, **item_changes(g.definition, items, fixed))
            discard(upload_id)
            return redirect_with_message("The items are saved.", url_for(".index"))
    return render_template("admin/items/item_columns.html", step=step, fixed=fixed)


def _is_fixed(study: Study) -> bool:
    return study.imported is not None or is_frozen(db(), study)


def _levels() -> dict[str, list[str]]:
    levels = {}
    for number, (name, values) in enumerate(orderable_levels(g.definition).items()):
        if order := lines(f"order-{number}"):
            if sorted(order) != sorted(values):
                raise UserError(
                    f"The order of {name} must have each of these on a line of its own: "
                    f"{', '.join(values)}."
                )
            levels[name] = order
    return levels
