"""Choosing the lexicon, mapping segments, and the models' settings."""

from typing import Any

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.fields import (
    chosen_lexicon,
    lexicon_options,
    segment_map,
    typed,
    typed_number,
)
from wordlikeness.admin.replies import problems_shown, redirect_with_message
from wordlikeness.admin.views.models.subject import modelling
from wordlikeness.models.families.learner.settings import Settings, accuracy_in
from wordlikeness.web.database import db


def add_pages(pages: Blueprint) -> None:
    pages.route("/lexicon", methods=["GET", "POST"])(settings)


def settings() -> ResponseReturnValue:
    from wordlikeness.modelling.setup import ModelOptions, change_modelling

    if request.method == "POST":
        with problems_shown():
            edge_cost = typed_number("edge_cost", "The edge cost", float, None)
            options = ModelOptions(
                segment_map(),
                {} if edge_cost is None else {"gnm": {"edge_cost": edge_cost}},
                _learner(),
                _constraints(),
            )
            change_modelling(db(), g.subject, chosen_lexicon(g.subject.lexicon), options)
            return redirect_with_message(
                "Saved.", url_for(".settings" if modelling().unknown else ".predictions")
            )
    return render_template(
        "admin/models/settings.html",
        modelling=modelling(),
        lexicons=lexicon_options(g.subject.lexicon),
    )


def _learner() -> dict[str, Any]:
    """Only what differs from the defaults is a choice, and is stored."""
    entered = {
        "size": typed_number("size", "The number of constraints", int, 0),
        "longest": typed_number("longest", "The longest constraint", int, 0),
        "accuracy": accuracy_in(typed("accuracy")),
        "complements": "complements" in request.form,
        "variance": typed_number("variance", "The prior's variance", float, 0.0),
        "generality": typed("generality"),
    }
    return {name: value for name, value in entered.items() if value != getattr(Settings, name)}


def _constraints() -> list[str]:
    from wordlikeness.readers.constraints import read_constraints

    text = typed("constraints")
    return read_constraints(text.encode(), "The pasted text") if text else []
