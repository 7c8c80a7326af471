"""A plan to register before collecting, and how the study stands against it."""

from flask import Blueprint, abort, g, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.plan import PlanForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import download, redirect_with_message
from wordlikeness.db.tables import Study
from wordlikeness.export.departures import Standing, compare_with_plan
from wordlikeness.export.plans import count_wanted, describe_exclusions, list_plans, make_plan
from wordlikeness.results.rehearsals import find_last_rehearsal
from wordlikeness.web.database import db

pages = Blueprint("plan", __name__, url_prefix="/studies/<slug>/plan")


@pages.route("", methods=["GET", "POST"])
@once
def index(study: Study) -> ResponseReturnValue:
    form = PlanForm(g.definition, find_last_rehearsal(db(), study))
    if form.validate_on_submit():
        with form.errors_shown():
            make_plan(db(), study, form.read_analyses(), form.hypotheses.data)
            message = "The plan is kept. Download it, and file it with a registry."
            return redirect_with_message(message, url_for(".index"))
    return render_template(
        "admin/design/plan.html",
        form=form,
        plans=list_plans(db(), study),
        wanted=count_wanted(db(), study),
        exclusions=describe_exclusions(g.definition),
    )


@pages.get("/<int(min=1, max=999):number>.md")
def document(study: Study, number: int) -> ResponseReturnValue:
    plans = list_plans(db(), study)
    if number > len(plans):
        abort(404, "The study has no such plan.")
    return download(f"plan-{number}.md", plans[number - 1].document, "text/markdown")


@pages.app_template_global()
def find_plan_standing() -> Standing | None:
    """For the notice above every page of results."""
    return compare_with_plan(db(), g.study)
