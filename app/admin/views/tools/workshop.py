"""Constructing stimuli from onsets and tails."""

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.stimuli import WorkshopForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.modelling.constructions import Recipe, add_construction, add_every_candidate
from wordlikeness.stimuli.paper import paper_onsets_and_tails
from wordlikeness.web.database import db

pages = Blueprint("workshop", __name__, url_prefix="/workshop")


@pages.route("", methods=["GET", "POST"])
@once
def index() -> ResponseReturnValue:
    onsets, tails = paper_onsets_and_tails() if "paper" in request.args else ("", "")
    form = WorkshopForm(onsets_text=onsets, tails_text=tails)
    if form.validate_on_submit() and (recipe := form.read_recipe()):
        with form.errors_shown():
            return (
                _show_every_candidate(form, recipe) if form.all.data else _construct(form, recipe)
            )
    return render_template("admin/tools/workshop.html", form=form)


def _construct(form: WorkshopForm, recipe: Recipe) -> ResponseReturnValue:
    added, verdict = add_construction(db(), g.researcher, form.chosen_lexicon, recipe)
    url = url_for("admin.modelling.calculation.audit", calculation_id=added.id, scale=recipe.scale)
    return redirect_with_message(verdict, url)


def _show_every_candidate(form: WorkshopForm, recipe: Recipe) -> ResponseReturnValue:
    added = add_every_candidate(db(), g.researcher, form.chosen_lexicon, recipe)
    url = url_for("admin.modelling.calculation.predictions", calculation_id=added.id)
    return redirect_with_message("These are all the onsets with all the tails.", url)
