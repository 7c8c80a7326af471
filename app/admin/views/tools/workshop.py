"""Constructing stimuli from onsets and tails, or from a template."""

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.lexicon_choice import choose_lexicon
from wordlikeness.admin.forms.stimuli import TemplateForm, WorkshopForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.tables import StoredLexicon
from wordlikeness.modelling.constructions import (
    Recipe,
    TemplateRecipe,
    add_construction,
    add_every_candidate,
)
from wordlikeness.stimuli.paper import paper_onsets_and_tails
from wordlikeness.web.database import db

pages = Blueprint("workshop", __name__, url_prefix="/workshop")

PAGE = "admin/tools/workshop.html"


@pages.route("", methods=["GET", "POST"])
@once
def index() -> ResponseReturnValue:
    onsets, tails = paper_onsets_and_tails() if "paper" in request.args else ("", "")
    form = WorkshopForm(onsets_text=onsets, tails_text=tails)
    if form.validate_on_submit() and (recipe := form.read_recipe()):
        with form.errors_shown():
            return (
                _show_every_candidate(form, recipe)
                if form.all.data
                else _construct(form.chosen_lexicon, recipe)
            )
    return render_template(PAGE, form=form, template_form=TemplateForm(formdata=None))


@pages.route("/template", methods=["GET", "POST"])
@once
def from_template() -> ResponseReturnValue:
    form = TemplateForm()
    if form.validate_on_submit():
        with form.errors_shown(form.template):
            return _construct(choose_lexicon(form.lexicon.data), form.recipe)
    return render_template(PAGE, form=WorkshopForm(formdata=None), template_form=form)


def _construct(
    lexicon: StoredLexicon | None, recipe: Recipe | TemplateRecipe
) -> ResponseReturnValue:
    added, verdict = add_construction(db(), g.researcher, lexicon, recipe)
    url = url_for("admin.modelling.calculation.audit", calculation_id=added.id, scale=recipe.scale)
    return redirect_with_message(verdict, url)


def _show_every_candidate(form: WorkshopForm, recipe: Recipe) -> ResponseReturnValue:
    added = add_every_candidate(db(), g.researcher, form.chosen_lexicon, recipe)
    url = url_for("admin.modelling.calculation.predictions", calculation_id=added.id)
    return redirect_with_message("These are all the onsets with all the tails.", url)
