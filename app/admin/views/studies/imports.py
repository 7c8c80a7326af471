"""Uploading scores or responses that were collected elsewhere."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.imports import (
    ResponsesFileForm,
    ResponsesForm,
    ScoresForm,
    UploadForm,
)
from wordlikeness.admin.forms.item_columns import ItemColumnsForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.admin.uploads import (
    UPLOAD,
    discard_uploads,
    keep_table,
    keep_upload,
    optional_file,
    posted_file,
    posted_files,
    stored_upload,
)
from wordlikeness.db.tables import Study
from wordlikeness.readers.item_columns import describe_reading, guess_item_columns
from wordlikeness.readers.items import items_table, read_items
from wordlikeness.readers.missing_codes import parse_missing_codes
from wordlikeness.readers.options import read_any_task
from wordlikeness.readers.responses import responses_table
from wordlikeness.readers.tools import jatos, several_files
from wordlikeness.studies.adding import add_responses, guess_added_privacy
from wordlikeness.studies.importing import guess_private_columns, import_responses, import_scores
from wordlikeness.studies.uploaded import LEVEL_NAMES, UploadedData
from wordlikeness.web.database import db

pages = Blueprint("imports", __name__, url_prefix="/import")


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = UploadForm()
    if form.validate_on_submit():
        if form.kind.data == "scores":
            with form.errors_shown(form.scores):
                upload_id = keep_table(posted_file("scores"))
                return redirect(url_for(".scores", upload_id=upload_id), 303)
        else:
            with form.errors_shown(form.items):
                if items := optional_file("items"):
                    read_items(items_table(*items))
            if not form.items.errors:
                with form.errors_shown(form.responses):
                    upload_id, items_id = keep_responses(), items and keep_table(items)
                    return redirect(url_for(".responses", upload_id=upload_id, items=items_id), 303)
    return render_template("admin/studies/import.html", form=form)


@pages.route(f"/scores/{UPLOAD}", methods=["GET", "POST"])
@once
def scores(upload_id: int) -> ResponseReturnValue:
    file = stored_upload(upload_id)
    step = ItemColumnsForm(file)
    form = ScoresForm(step.table, file.name)
    if form.validate_on_submit():
        with form.errors_shown():
            study, notes = import_scores(
                db(),
                g.researcher,
                form.title.data,
                step.table,
                step.chosen,
                form.score.data,
                parse_missing_codes(form.missing.data),
                step.chosen_notation,
            )
            discard_uploads(upload_id)
            return _show_study(study, ["The scores are uploaded.", *notes])
    return render_template("admin/studies/import_scores.html", step=step, form=form)


@pages.route(f"/responses/{UPLOAD}", methods=["GET", "POST"])
@once
def responses(upload_id: int) -> ResponseReturnValue:
    """Two steps: the columns, and then what was made of them."""
    return show_response_steps(upload_id)


def show_response_steps(upload_id: int, study: Study | None = None) -> ResponseReturnValue:
    """The responses become a new study, or are added to `study`."""
    file, file_form = stored_upload(upload_id), ResponsesFileForm(request.args)
    items_id, items, on_items = file_form.items.data, [], []
    if study:
        items, items_id = list(UploadedData(study).definition.items), None
    elif items_id:
        listed = items_table(*stored_upload(items_id))
        columns = guess_item_columns(listed)
        items, on_items = read_items(listed, columns), describe_reading(listed, columns)
    table = form = read = None
    with file_form.errors_shown():
        if file_form.validate():
            table = responses_table(*file, file_form.layout, file_form.tool.data or None)
            file_form.show_guesses(table)
            form = ResponsesForm(table, items, file.name)
    if table and form and form.validate_on_submit():
        with form.errors_shown():
            read = read_any_task(table, items, form.reading())
            guessed = (
                guess_added_privacy(UploadedData(study), read)
                if study
                else guess_private_columns(read)
            )
            form.offer_columns(guessed)
            if form.save.data:
                privacy = {name: wish for name, wish in form.privacy.items() if name in guessed}
                if study:
                    messages = [add_responses(db(), study, read, privacy)]
                else:
                    study = import_responses(db(), g.researcher, form.title.data, read, privacy)
                    messages = ["The responses are uploaded.", *read.notes]
                discard_uploads(upload_id, items_id)
                return _show_study(study, messages)
    return render_template(
        "admin/studies/import_responses.html",
        file_form=file_form,
        table=table,
        form=form,
        read=read,
        on_items=on_items,
        is_adding=study is not None,
        level_names=LEVEL_NAMES,
    )


def keep_responses() -> int:
    file = posted_files("responses")
    is_table = not (jatos.recognises(file.data) or several_files.recognises(file.data))
    return keep_table(file) if is_table else keep_upload(file)


def _show_study(study: Study, messages: list[str]) -> ResponseReturnValue:
    # Not their names: a message travels in a cookie, and a heading may be someone's name.
    if held := len(UploadedData(study).private):
        messages.append(f"Columns held private: {held}. See Publish, Private columns.")
    page = "comparison" if study.source == "scores" else "scores"
    url = url_for(f"admin.{page}.index", slug=study.slug)
    return redirect_with_message(" ".join(messages)[:1500], url)
