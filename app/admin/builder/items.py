"""A study's items, replacing them, and the order of their attributes' levels."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.admin.fields import lines
from app.admin.item_columns import ItemColumns
from app.admin.replies import csv_download, done, problems_shown
from app.admin.uploads import UPLOAD, discard, keep_table, kept, posted_file
from app.db.request import db
from app.db.tables import Study
from app.design.drafts import item_changes, orderable_levels
from app.readers.items import items_frame, read_items
from app.studies.manage import change_study
from app.studies.stored import is_frozen
from models.errors import UserError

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
            return done("The order of the levels is saved.", url_for(".index"))
    return render_template(
        "admin/builder/items.html", fixed=_is_fixed(study), levels=orderable_levels(g.definition)
    )


@pages.get("/items.csv")
def table(study: Study) -> ResponseReturnValue:
    frame = items_frame(g.definition.items)
    return csv_download("items", frame.columns, frame.itertuples(index=False, name=None))


@pages.route(f"/{UPLOAD}", methods=["GET", "POST"])
def columns(study: Study, upload_id: int) -> ResponseReturnValue:
    step, fixed = ItemColumns(kept(upload_id)), _is_fixed(study)
    if request.method == "POST":
        with problems_shown():
            items = read_items(step.table, step.chosen)
            change_study(db(), study, **item_changes(g.definition, items, fixed))
            discard(upload_id)
            return done("The items are saved.", url_for(".index"))
    return render_template("admin/builder/item_columns.html", step=step, fixed=fixed)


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
