"""Starting a study, from a table of items or from a study file."""

from pathlib import PurePath

from flask import Blueprint, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.item_columns import ItemColumns
from wordlikeness.admin.forms.studies import NewStudyForm, StartForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.admin.uploads import UPLOAD, discard, keep_table, posted_file, stored_upload
from wordlikeness.design.drafts import draft_definition
from wordlikeness.design.study_file import read_study_file
from wordlikeness.studies.manage import create_study, free_slug
from wordlikeness.web.database import db

pages = Blueprint("new", __name__, url_prefix="/new")


@pages.route("", methods=["GET", "POST"])
@once
def index() -> ResponseReturnValue:
    form = StartForm()
    if form.is_submitted():
        with form.errors_shown(form.study if form.load.data else form.items):
            if form.load.data:
                return _load_study_file()
            return redirect(url_for(".columns", upload_id=keep_table(posted_file("items"))), 303)
    return render_template("admin/studies/new.html", form=form)


def _load_study_file() -> ResponseReturnValue:
    file = posted_file("study")
    slug = free_slug(db(), PurePath(file.name).stem.removesuffix("-study"))
    create_study(db(), slug, read_study_file(*file), g.researcher)
    return redirect_with_message("The study is loaded.", url_for("admin.studies.show", slug=slug))


@pages.route(f"/{UPLOAD}", methods=["GET", "POST"])
@once
def columns(upload_id: int) -> ResponseReturnValue:
    step, form = ItemColumns(stored_upload(upload_id)), NewStudyForm()
    if form.validate_on_submit():
        with form.errors_shown():
            items = step.read_items()
            definition = draft_definition(
                form.title.data, items, form.task.data, language=form.language.data
            )
            slug = form.short_name.data or free_slug(db(), definition.title)
            create_study(db(), slug, definition, g.researcher)
            discard(upload_id)
            message = "The study is made. These are its items."
            return redirect_with_message(message, url_for("admin.items.index", slug=slug))
    return render_template("admin/studies/new_columns.html", step=step, form=form)
