"""Whose items a page is about: `g.subject` is a study or a calculation."""

from flask import abort, g, request

from wordlikeness.db.tables import Calculation
from wordlikeness.modelling.setup import Modelling
from wordlikeness.web.database import db


def find_subject() -> None:
    arguments = request.view_args or {}
    if "study" in arguments:
        g.subject = arguments.pop("study")
        return
    g.calculation_id = arguments.pop("calculation_id")
    found = db().get(Calculation, g.calculation_id)
    if found is None or found.owner_id != g.researcher.id:
        abort(404, "Those words are no longer in the calculator.")
    g.subject = g.calculation = found


def load_modelling() -> Modelling:
    return Modelling(db(), g.subject)
