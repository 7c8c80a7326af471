"""Predictions for any words, with no study."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.fields import chosen_lexicon, lexicon_options
from wordlikeness.admin.replies import problems_shown
from wordlikeness.admin.uploads import posted_file
from wordlikeness.modelling.calculations import add_calculation, calculations_of
from wordlikeness.readers.words import read_words
from wordlikeness.web.database import db

pages = Blueprint("calculator", __name__, url_prefix="/calculator")


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method == "POST":
        with problems_shown():
            items = read_words(*posted_file("words"))
            name = ", ".join(item.name[:30] for item in items[:3]) + " …" * (len(items) > 3)
            added = add_calculation(db(), g.researcher, name, items, chosen_lexicon())
            page = "audit" if "audit" in request.form else "predictions"
            return redirect(
                url_for(f"admin.modelling.calculation.{page}", calculation_id=added.id), 303
            )
    return render_template(
        "admin/tools/calculator.html",
        lexicons=lexicon_options(),
        earlier=calculations_of(db(), g.researcher),
    )
