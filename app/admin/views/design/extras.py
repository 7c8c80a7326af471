"""Practice trials, fillers and attention checks."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_block
from wordlikeness.admin.forms.design.extras import ExtrasForm
from wordlikeness.db.tables import Study

pages = Blueprint("extras", __name__, url_prefix="/studies/<slug>/extras")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    return edit_block(study, ExtrasForm, "design/extras")
