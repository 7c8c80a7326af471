"""Every word that a participant sees, and the page's language."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from app.admin.builder.editing import Changes, edit
from app.admin.fields import typed
from app.db.tables import Study
from app.design.texts import Texts

pages = Blueprint("texts", __name__, url_prefix="/studies/<slug>/texts")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    return edit(study, "texts", _changes, fields=Texts.model_fields)


def _changes(frozen: bool) -> Changes:
    texts = {name: text for name in Texts.model_fields if (text := typed(f"text-{name}"))}
    plain = ("title", "description", "language", "direction")
    return {name: typed(name) for name in plain} | {"texts": texts}
