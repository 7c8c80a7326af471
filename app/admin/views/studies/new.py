"""Starting a study, from a table of items or from a study file."""

from contextlib import suppress
from pathlib import PurePath

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.item_columns import ItemColumnsForm
from wordlikeness.admin.forms.studies import NewStudyForm, StartForm
from wordlikeness.admin.forms.template_match import MatchForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.admin.uploads import (
    UPLOAD,
    discard_uploads,
    keep_table,
    posted_file,
    stored_upload,
)
from wordlikeness.design.definition import Item, StudyDefinition
from wordlikeness.design.drafts import draft_definition
from wordlikeness.design.study_file import read_new_study_file
from wordlikeness.design.templates import TEMPLATES, count_unused_items
from wordlikeness.models.errors import UserError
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
            upload_id, template = keep_table(posted_file("items")), form.template.data or None
            return redirect(url_for(".columns", upload_id=upload_id, template=template), 303)
    return render_template("admin/studies/new.html", form=form, templates=TEMPLATES)


def _load_study_file() -> ResponseReturnValue:
    file = posted_file("study")
    slug = free_slug(db(), PurePath(file.name).stem.removesuffix("-study"))
    create_study(db(), slug, read_new_study_file(*file), g.researcher)
    return redirect_with_message("The study is loaded.", url_for("admin.studies.show", slug=slug))


@pages.route(f"/{UPLOAD}", methods=["GET", "POST"])
@once
def columns(upload_id: int) -> ResponseReturnValue:
    template = request.args.get("template", "")
    needed = TEMPLATES[template].columns if template in TEMPLATES else {}
    step, form = ItemColumnsForm(stored_upload(upload_id), attributes=needed), NewStudyForm()
    match = MatchForm(template, _read_items_if_possible(step)) if template in TEMPLATES else None
    if form.validate_on_submit():
        with form.errors_shown():
            items, title, language = step.read_items(), form.title.data, form.language.data
            if match is None:
                definition = draft_definition(title, items, form.task.data, language=language)
                message = "The study is made. These are its items."
                return _make_study(definition, form, upload_id, message, "admin.items.index")
            if fitted := match.fit(title, language):
                message = "The study is made. Check each block's wording, and then the Texts."
                if unused := count_unused_items(fitted):
                    message += f" Items that no block uses: {unused}."
                return _make_study(fitted, form, upload_id, message, "admin.design.index")
    return render_template("admin/studies/new_columns.html", step=step, form=form, match=match)


def _read_items_if_possible(step: ItemColumnsForm) -> list[Item]:
    """What is wrong with them is said when the form is sent."""
    with suppress(UserError):
        return step.read_items()
    return []


def _make_study(
    definition: StudyDefinition, form: NewStudyForm, upload_id: int, message: str, page: str
) -> ResponseReturnValue:
    slug = form.short_name.data or free_slug(db(), definition.title)
    create_study(db(), slug, definition, g.researcher)
    discard_uploads(upload_id)
    return redirect_with_message(message, url_for(page, slug=slug))
