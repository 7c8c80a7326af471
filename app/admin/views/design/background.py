"""Background questions, and the rules that exclude people."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import Changes, edit
from wordlikeness.admin.forms.fields import lines, numbered, typed
from wordlikeness.db.tables import Study
from wordlikeness.models.errors import UserError

pages = Blueprint("background", __name__, url_prefix="/studies/<slug>/background")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    return edit(study, "design/background", _changes)


def _changes(frozen: bool) -> Changes:
    percent = typed("same_answer_percent")
    if percent and not (percent.isdecimal() and len(percent) <= 2):
        raise UserError("The share of the same answer must be a whole percentage, from 1 to 99.")
    rules = {
        name: typed(name) or None for name in ("same_answer", "failed_checks", "seconds_per_trial")
    }
    return {
        "background": [_question(number) for number in numbered("question")],
        "rules": rules | {"same_answer_share": int(percent) / 100 if percent else None},
    }


def _question(number: int) -> Changes:
    # A line is an answer, or `stored value = what is shown`.
    options = [line.partition(" = ") for line in lines(f"options-{number}")]
    return {
        "name": typed(f"name-{number}"),
        "label": typed(f"question-{number}"),
        "options": {value.strip(): label or value for value, _, label in options},
        "required": bool(typed(f"required-{number}")),
        "accept": lines(f"accept-{number}"),
        "otherwise": typed(f"otherwise-{number}"),
    }
