"""Constructing stimuli from onsets and tails."""

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.fields import chosen_lexicon, lexicon_options, typed, typed_number
from wordlikeness.admin.replies import problems_shown, redirect_with_message
from wordlikeness.admin.uploads import posted_file
from wordlikeness.modelling.calculations import add_calculation
from wordlikeness.readers.items import read_words
from wordlikeness.web.database import db

pages = Blueprint("workshop", __name__, url_prefix="/workshop")


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    from wordlikeness.stimuli.paper import paper_parts
    from wordlikeness.stimuli.sonority import SCALES

    if request.method == "POST":
        with problems_shown():
            return _construct()
    return render_template(
        "admin/tools/workshop.html",
        lexicons=lexicon_options(),
        scales={name: label for name, (_, label) in SCALES.items()},
        parts=paper_parts() if "paper" in request.args else ("", ""),
    )


def _construct() -> ResponseReturnValue:
    from wordlikeness.modelling.lexicons import language_of
    from wordlikeness.readers.segments import words_of
    from wordlikeness.stimuli.construct import candidates, construct

    lexicon, scale = chosen_lexicon(), typed("scale")
    language = language_of(lexicon)
    onsets, tails = (
        list(zip(parts, words_of(parts, language, {}), strict=True))
        for parts in (read_words(*posted_file(f"{kind}s"), kind) for kind in ("onset", "tail"))
    )
    findings = candidates(onsets, tails, language, scale)
    if "all" in request.form:
        name, page = "Every candidate", "predictions"
        message = "These are all the onsets with all the tails."
    else:
        made = construct(findings, len(tails), typed_number("each", "Tails for each onset", int, 0))
        name, page, message, findings = "Constructed items", "audit", made.verdict, made.findings
    items = [finding.item for finding in findings]
    added = add_calculation(db(), g.researcher, f"{name} ({len(items):,})", items, lexicon)
    url = url_for(f"admin.modelling.calculation.{page}", calculation_id=added.id, scale=scale)
    return redirect_with_message(message, url)
