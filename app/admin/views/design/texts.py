"""Every word that a participant sees, and the page's language."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_study
from wordlikeness.admin.forms.design.texts import TextsForm
from wordlikeness.db.tables import Study

pages = Blueprint("texts", __name__, url_prefix="/studies/<slug>/texts")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    return edit_study(study, TextsForm, "design/texts")
