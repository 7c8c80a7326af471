"""Every model's predictions, and why one word got its own."""

from flask import Blueprint, abort, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.formats import significant
from wordlikeness.admin.forms.base import NameForm
from wordlikeness.admin.forms.outside_predictions import OutsidePredictionsForm
from wordlikeness.admin.replies import frame_download, redirect_with_message
from wordlikeness.admin.results import TABLE_FORMAT
from wordlikeness.admin.uploads import posted_file
from wordlikeness.admin.views.models.subject import load_modelling
from wordlikeness.modelling.explaining import explain
from wordlikeness.modelling.predictions import (
    add_outside_predictions,
    predictions_of,
    remove_outside_predictions,
)
from wordlikeness.models.family import all_families
from wordlikeness.models.registry import is_installed
from wordlikeness.readers.items import items_table
from wordlikeness.web.database import db


def add_pages(pages: Blueprint) -> None:
    pages.get("/predictions")(predictions)
    pages.get(f"/<any(predictions, disagreement):name>.{TABLE_FORMAT}")(table)
    pages.get("/word")(word)
    if pages.name == "study":
        pages.post("/predictions")(predictions)
        pages.post("/predictions/remove")(remove_outside)


def predictions() -> ResponseReturnValue:
    form = OutsidePredictionsForm()
    if form.validate_on_submit():
        with form.errors_shown(form.outside):
            message = add_outside_predictions(db(), g.study, items_table(*posted_file("outside")))
            return redirect_with_message(message, url_for(".predictions"))
    found, current = predictions_of(db(), g.subject), load_modelling()
    return render_template(
        "admin/models/predictions.html",
        form=form,
        predictions=found,
        readings=None if found.problem else current.readings,
        spelled=not all(item.transcription for item in current.items),
        families={family.name: family.load() for family in all_families()},
        outside=[name for name in found.models if not is_installed(name)],
    )


def table(name: str, table_format: str) -> ResponseReturnValue:
    found = predictions_of(db(), g.subject)
    frame = found.frame if name == "predictions" else found.disagreement
    if table_format != "csv":  # predictions come in every size, so two decimals will not do
        frame = frame.map(lambda cell: significant(cell) if isinstance(cell, float) else cell)
    return frame_download(name, frame, table_format, name.capitalize())


def word() -> ResponseReturnValue:
    found, name = load_modelling(), request.args.get("item")
    place = next((n for n, item in enumerate(found.items) if item.name == name), None)
    if place is None:
        abort(404, "There is no such item.")
    return render_template(
        "admin/models/word.html", name=name, why=explain(found, found.words[place])
    )


def remove_outside() -> ResponseReturnValue:
    remove_outside_predictions(db(), g.study, NameForm().name.data)
    return redirect_with_message("Those predictions are removed.", url_for(".predictions"))
