"""The blocks and groups, with the whole balance report."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_study
from wordlikeness.admin.forms.design.blocks import BlocksForm
from wordlikeness.db.tables import Study
from wordlikeness.studies.balance import report_balance
from wordlikeness.web.database import db

pages = Blueprint("blocks", __name__, url_prefix="/studies/<slug>/blocks")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    report = report_balance(db(), study)
    return edit_study(study, BlocksForm, "design/blocks", report=report)
