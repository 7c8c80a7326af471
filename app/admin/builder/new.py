"""Starting a study, from a table of items or from a study file."""

from pathlib import PurePath

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.admin.fields import typed
from app.admin.item_columns import ItemColumns
from app.admin.replies import done, problems_shown
from app.admin.uploads import UPLOAD, discard, keep_table, kept, posted_file
from app.db.request import db
from app.design.drafts import draft_definition
from app.design.study_file import read_study_file
from app.readers.items import read_items
from app.studies.manage import create_study, free_slug

pages = Blueprint("new", __name__, url_prefix="/new")


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method == "POST":
        with problems_shown():
            if "load" not in request.form:
                return redirect(
                    url_for(".columns", upload_id=keep_table(posted_file("items"))), 303
                )
            file = posted_file("study")
            slug = free_slug(db(), PurePath(file.name).stem.removesuffix("-study"))
            create_study(db(), slug, read_study_file(*file), g.researcher)
            return done("The study is loaded.", url_for("admin.studies.show", slug=slug))
    return render_template("admin/builder/new.html")


@pages.route(f"/{UPLOAD}", methods=["GET", "POST"])
def columns(upload_id: int) -> ResponseReturnValue:
    step = ItemColumns(kept(upload_id))
    if request.method == "POST":
        with problems_shown():
            items = read_items(step.table, step.chosen)
            definition = draft_definition(
                typed("title"), items, typed("task"), language=typed("language")
            )
            slug = typed("short_name") or free_slug(db(), definition.title)
            create_study(db(), slug, definition, g.researcher)
            discard(upload_id)
            message = "The study is made. These are its items."
            return done(message, url_for("admin.builder.items.index", slug=slug))
    return render_template("admin/builder/new_columns.html", step=step)
