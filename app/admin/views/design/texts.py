"""Every word that a participant sees, and the page's language."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import Changes, edit
from wordlikeness.admin.forms.fields import typed
from wordlikeness.db.tables import Study
from wordlikeness.design.texts import Texts

pages = Blueprint("texts", __name__, url_prefix="/studies/<slug>/texts")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    return edit(study, "design/texts", _changes, fields=Texts.model_fields)


def _changes(frozen: bool) -> Changes:
    texts = {name: text for name in Texts.model_fields if (text := typed(f"text-{name}"))}
    plain = ("title", "description", "language", "direction")
    return {name: typed(name) for name in plain} | {"texts": texts}
