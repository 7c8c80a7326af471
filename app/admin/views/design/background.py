"""Background questions, and the rules that exclude people."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_study
from wordlikeness.admin.forms.design.background import BackgroundForm
from wordlikeness.db.tables import Study

pages = Blueprint("background", __name__, url_prefix="/studies/<slug>/background")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    return edit_study(study, BackgroundForm, "design/background")
