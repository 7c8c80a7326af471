"""The means of the researcher's own conditions, as a plot, a table and a sentence."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.conditions import ConditionsForm
from wordlikeness.admin.results import (
    IMAGE_FORMAT,
    TABLE_FORMAT,
    figure_reply,
    judgements_for,
    table_download,
)
from wordlikeness.analysis.conditions import Conditions
from wordlikeness.analysis.plots.charts import Format
from wordlikeness.analysis.plots.conditions import plot_conditions
from wordlikeness.db.tables import Study
from wordlikeness.results.conditions import conditions_of
from wordlikeness.results.judgements import Judgements

pages = Blueprint("conditions", __name__, url_prefix="/studies/<slug>")


@pages.get("/conditions")
def index(study: Study) -> ResponseReturnValue:
    judgements, found = judgements_for(study), None
    form = ConditionsForm(judgements)
    if not judgements.is_empty:
        with form.errors_shown(form.by):
            found = conditions_of(judgements, form.columns, form.outcome.data)
    return render_template(
        "admin/results/conditions.html", judgements=judgements, form=form, found=found
    )


@pages.get(f"/conditions.{TABLE_FORMAT}")
def table(study: Study, table_format: str) -> ResponseReturnValue:
    judgements = judgements_for(study)
    found = _find_chosen(judgements)
    return table_download(
        judgements, "conditions", found.table, table_format, found.caption, found.sentence
    )


@pages.get(f"/conditions.{IMAGE_FORMAT}")
def image(study: Study, image_format: Format) -> ResponseReturnValue:
    judgements = judgements_for(study)
    figure = plot_conditions(_find_chosen(judgements), judgements.simulated)
    return figure_reply("conditions", figure, image_format)


def _find_chosen(judgements: Judgements) -> Conditions:
    form = ConditionsForm(judgements)
    return conditions_of(judgements, form.columns, form.outcome.data)
