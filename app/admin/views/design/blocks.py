"""The blocks and groups, with the whole balance report."""

from flask import Blueprint, g
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_study
from wordlikeness.admin.forms.design.blocks import BlocksForm
from wordlikeness.db.stored_studies import stored_lists
from wordlikeness.db.tables import Study
from wordlikeness.design.balance import balance_report
from wordlikeness.web.database import db

pages = Blueprint("blocks", __name__, url_prefix="/studies/<slug>/blocks")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    report = balance_report(g.definition, stored_lists(db(), study))
    return edit_study(study, BlocksForm, "design/blocks", report=report)
