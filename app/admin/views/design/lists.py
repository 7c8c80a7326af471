"""The task, the scale and the lists, with the balance report."""

from flask import Blueprint, g
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_study
from wordlikeness.admin.forms.design.lists import ListsForm
from wordlikeness.db.stored_studies import stored_lists
from wordlikeness.db.tables import Study
from wordlikeness.design.balance import balance_report
from wordlikeness.web.database import db

pages = Blueprint("design", __name__, url_prefix="/studies/<slug>/design")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    report = balance_report(g.definition, stored_lists(db(), study))
    return edit_study(study, ListsForm, "design/lists", report=report)
