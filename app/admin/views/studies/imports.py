"""Uploading scores or responses that were collected elsewhere."""

from pathlib import PurePath

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.fields import typed
from wordlikeness.admin.forms.item_columns import ItemColumns
from wordlikeness.admin.replies import problems_shown, redirect_with_message
from wordlikeness.admin.uploads import (
    UPLOAD,
    discard,
    keep_table,
    optional_file,
    posted_file,
    stored_upload,
)
from wordlikeness.readers.items import items_table, read_items
from wordlikeness.web.database import db

pages = Blueprint("imports", __name__, url_prefix="/import")

SCORE_HEADINGS = ("score", "scores", "rating", "mean rating", "mean", "likert", "acceptability")


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method == "POST":
        with problems_shown():
            if request.form.get("kind") == "scores":
                return redirect(
                    url_for(".scores", upload_id=keep_table(posted_file("scores"))), 303
                )
            file, items = posted_file("responses"), optional_file("items")
            if items:
                read_items(items_table(*items))
            url = url_for(
                ".responses", upload_id=keep_table(file), items=items and keep_table(items)
            )
            return redirect(url, 303)
    return render_template("admin/studies/import.html")


@pages.route(f"/scores/{UPLOAD}", methods=["GET", "POST"])
def scores(upload_id: int) -> ResponseReturnValue:
    from wordlikeness.studies.importing import import_scores

    file = stored_upload(upload_id)
    step = ItemColumns(file)
    if request.method == "POST":
        with problems_shown():
            study = import_scores(
                db(), g.researcher, typed("title"), step.table, step.chosen, typed("score")
            )
            discard(upload_id)
            return redirect_with_message(
                "The scores are uploaded.", url_for("admin.studies.show", slug=study.slug)
            )
    return render_template(
        "admin/studies/import_scores.html",
        step=step,
        title=PurePath(file.name).stem,
        score=step.table.find(*SCORE_HEADINGS),
    )


@pages.route(f"/responses/{UPLOAD}", methods=["GET", "POST"])
def responses(upload_id: int) -> ResponseReturnValue:
    """Two steps: the columns, and then what was made of them."""
    from wordlikeness.admin.forms.response_columns import ResponseColumns
    from wordlikeness.studies.importing import import_responses

    file, items_id = stored_upload(upload_id), request.args.get("items", type=int)
    step, read = ResponseColumns(file, stored_upload(items_id) if items_id else None), None
    if request.method == "POST":
        with problems_shown():
            read = step.responses()
            if "save" in request.form:
                study = import_responses(db(), g.researcher, typed("title"), read, step.items(read))
                discard(upload_id, items_id)
                url = url_for("admin.studies.show", slug=study.slug)
                return redirect_with_message(
                    " ".join(["The responses are uploaded.", *read.notes]), url
                )
    return render_template(
        "admin/studies/import_responses.html", step=step, read=read, title=PurePath(file.name).stem
    )
