"""Predictions for any words, with no study."""

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.calculator import CalculatorForm
from wordlikeness.admin.forms.item_columns import ItemColumnsForm
from wordlikeness.admin.forms.lexicon_choice import choose_lexicon
from wordlikeness.admin.once import once
from wordlikeness.admin.uploads import (
    UPLOAD,
    File,
    discard_uploads,
    keep_table,
    posted_file,
    stored_upload,
)
from wordlikeness.db.tables import StoredLexicon
from wordlikeness.modelling.calculations import add_calculation, calculations_of, read_words
from wordlikeness.modelling.lexicons import language_of
from wordlikeness.readers.words import Choices, UnclearColumns, WordList, distinct_items
from wordlikeness.web.database import db

pages = Blueprint("calculator", __name__, url_prefix="/calculator")

LONGEST_MESSAGE = 600  # it travels in a cookie


@pages.route("", methods=["GET", "POST"])
@once
def index() -> ResponseReturnValue:
    form = CalculatorForm()
    if form.validate_on_submit():
        with form.errors_shown():
            file, lexicon = posted_file("words"), choose_lexicon(form.lexicon.data)
            if form.choose.data:
                return _ask_for_columns(file, form)
            try:
                words = read_words(file, lexicon)
            except UnclearColumns as error:
                flash(str(error)[:LONGEST_MESSAGE])
                return _ask_for_columns(file, form)
            return _calculate(words, lexicon, form)
    earlier = calculations_of(db(), g.researcher)
    return render_template("admin/tools/calculator.html", form=form, earlier=earlier)


@pages.route(f"/columns/{UPLOAD}", methods=["GET", "POST"])
@once
def columns(upload_id: int) -> ResponseReturnValue:
    file, lexicon = stored_upload(upload_id), choose_lexicon(request.args.get("lexicon", ""))
    inventory = language_of(lexicon).segments
    step, form = ItemColumnsForm(file, inventory), CalculatorForm()
    if step.is_submitted():
        with step.errors_shown():
            choices = Choices(step.table.layout, step.chosen, step.chosen_notation)
            response = _calculate(read_words(file, lexicon, choices), lexicon, form)
            discard_uploads(upload_id)
            return response
    return render_template("admin/tools/calculator_columns.html", step=step)


def _ask_for_columns(file: File, form: CalculatorForm) -> ResponseReturnValue:
    url = url_for(".columns", upload_id=keep_table(file), lexicon=form.lexicon.data or None)
    return redirect(url, 303)


def _calculate(
    words: WordList, lexicon: StoredLexicon | None, form: CalculatorForm
) -> ResponseReturnValue:
    items = distinct_items(words)
    name = ", ".join(item.name[:30] for item in items[:3]) + (" …" if items[3:] else "")
    advice = f"To change that, give the words again and press “{form.choose.label.text}”."
    notes = [*words.notes, advice] if words.notes else []
    added = add_calculation(db(), g.researcher, name, items, lexicon, notes)
    page = "audit" if form.audit.data else "predictions"
    if not language_of(lexicon).orthography and not all(item.transcription for item in items):
        page = "transcriptions"
    return redirect(url_for(f"admin.modelling.calculation.{page}", calculation_id=added.id), 303)
