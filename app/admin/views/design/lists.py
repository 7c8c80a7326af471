"""The task, the scale and the lists, with the balance report."""

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import Changes, edit, stimuli_in
from wordlikeness.admin.forms.fields import lines, typed
from wordlikeness.db.stored_studies import stored_lists
from wordlikeness.db.tables import Study
from wordlikeness.web.database import db

pages = Blueprint("design", __name__, url_prefix="/studies/<slug>/design")

FIELDS_OF = {
    "every_item": ["orders"],
    "subsets": ["trials"],
    "latin_square": ["orders", "set_column", "condition_column"],
    "every_pair": [],
    "sampled_pairs": ["trials"],
    "given_pairs": ["orders"],
}


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    from wordlikeness.design.balance import balance_report

    report = balance_report(g.definition, stored_lists(db(), study))
    return edit(study, "design/lists", _changes, report=report)


def _changes(frozen: bool) -> Changes:
    changes: Changes = {"participants": typed("participants") or None}
    if frozen:
        return changes
    kind = typed("kind")
    design: Changes = {name: typed(name) for name in FIELDS_OF.get(kind, []) if typed(name)}
    if kind == "given_pairs":
        design["pairs"] = [stimuli_in(line, "pairs") for line in lines("pairs")]
    changes |= {
        "design": {"kind": kind, **design},
        "layout": typed("layout"),
        "seed": typed("seed"),
    }
    changes["task"] = "pairs" if "pair" in kind else "likert"
    if changes["task"] == "likert":
        points = request.form.get("points", 0, int)
        labels = {point: typed(f"label-{point}") for point in range(1, min(points, 11) + 1)}
        was = g.definition.scale
        if (top := typed(f"label-{was.points}")) == was.labels.get(was.points):
            # An untouched label of the highest point stays with the highest point.
            labels |= {was.points: "", points: labels.get(points) or top}
        labels = {point: label for point, label in labels.items() if label}
        changes["scale"] = {"points": points, "labels": labels, "lowest": typed("lowest")}
    return changes
