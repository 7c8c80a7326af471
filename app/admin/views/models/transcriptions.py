"""Each automatic transcription beside its spelling, for correction."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.transcriptions import TranscriptionsForm
from wordlikeness.admin.replies import csv_download, redirect_with_message
from wordlikeness.admin.views.models.subject import load_modelling
from wordlikeness.modelling.transcriptions import COLUMNS, list_transcriptions, save_transcriptions


def add_pages(pages: Blueprint) -> None:
    pages.route("/transcriptions", methods=["GET", "POST"])(transcriptions)
    pages.get("/transcriptions.csv")(transcriptions_table)


def transcriptions() -> ResponseReturnValue:
    current = load_modelling()
    form = TranscriptionsForm(current)
    if form.validate_on_submit():
        with form.errors_shown():
            save_transcriptions(current, form.transcriptions)
            if form.page.number < form.page.last:
                following = url_for(".transcriptions") + form.page.link(page=form.page.number + 1)
                return redirect_with_message("Saved. Here is the next page.", following)
            return redirect_with_message("Saved.", url_for(".predictions"))
    return render_template("admin/models/transcriptions.html", form=form, modelling=current)


def transcriptions_table() -> ResponseReturnValue:
    current = load_modelling()
    return csv_download("transcriptions", COLUMNS, list_transcriptions(current, current.items))
