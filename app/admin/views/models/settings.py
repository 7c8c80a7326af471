"""Choosing the lexicon, mapping segments, and the models' settings."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.model_settings import ModelSettingsForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.admin.views.models.subject import load_modelling
from wordlikeness.modelling.setup import change_modelling


def add_pages(pages: Blueprint) -> None:
    pages.route("/lexicon", methods=["GET", "POST"])(settings)


def settings() -> ResponseReturnValue:
    current = load_modelling()
    form = ModelSettingsForm(current)
    if form.validate_on_submit() and (options := form.read_options()):
        with form.errors_shown():
            change_modelling(current, form.chosen_lexicon, options)
            page = ".settings" if load_modelling().unknown else ".predictions"
            return redirect_with_message("Saved.", url_for(page))
    return render_template("admin/models/settings.html", form=form, modelling=current)
