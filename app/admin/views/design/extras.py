"""Practice trials, fillers and attention checks."""

import re

from flask import Blueprint, g
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import Changes, edit, stimuli_in
from wordlikeness.admin.forms.fields import lines, numbered, typed
from wordlikeness.db.tables import Study

pages = Blueprint("extras", __name__, url_prefix="/studies/<slug>/extras")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    return edit(study, "design/extras", _changes)


def _changes(frozen: bool) -> Changes:
    task = g.definition.task
    checks = [
        {
            "instruction": typed(f"check-{number}"),
            "stimuli": stimuli_in(typed(f"stimuli-{number}"), task),
            "accept": re.findall(r"\w+", typed(f"accept-{number}").lower()),
        }
        for number in numbered("check")
    ]
    return {
        "practice": [stimuli_in(line, task) for line in lines("practice")],
        "fillers": [stimuli_in(line, task) for line in lines("fillers")],
        "checks": checks,
    }
