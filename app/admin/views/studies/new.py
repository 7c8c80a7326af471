"""Starting a study, from a table of items or from a study file."""

from pathlib import PurePath

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.fields import typed
from wordlikeness.admin.forms.item_columns import ItemColumns
from wordlikeness.admin.replies import problems_shown, redirect_with_message
from wordlikeness.admin.uploads import UPLOAD, discard, keep_table, posted_file, stored_upload
from wordlikeness.design.drafts import draft_definition
from wordlikeness.design.study_file import read_study_file
from wordlikeness.readers.items import read_items
from wordlikeness.studies.manage import create_study, free_slug
from wordlikeness.web.database import db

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
            return redirect_with_message(
                "The study is loaded.", url_for("admin.studies.show", slug=slug)
            )
    return render_template("admin/studies/new.html")


@pages.route(f"/{UPLOAD}", methods=["GET", "POST"])
def columns(upload_id: int) -> ResponseReturnValue:
    step = ItemColumns(stored_upload(upload_id))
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
            return redirect_with_message(message, url_for("admin.items.index", slug=slug))
    return render_template("admin/studies/new_columns.html", step=step)
