"""What each model adds to the others."""

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from wordlikeness.admin.results import (
    TABLE_FORMAT,
    chosen_models,
    judgements_in_group,
    predictions_for,
    table_download,
)
from wordlikeness.analysis.joint import regress_on_models
from wordlikeness.db.tables import Study
from wordlikeness.results.judgements import fingerprint_frame

pages = Blueprint("joint", __name__, url_prefix="/studies/<slug>")


@pages.get("/together")
@pages.get(f"/together.{TABLE_FORMAT}")
def index(study: Study, table_format: str | None = None) -> ResponseReturnValue:
    judgements = judgements_in_group(study)
    if judgements.why_no_models and table_format is None:
        return render_template("admin/models/no_comparison.html", judgements=judgements)
    predictions = predictions_for(study)
    chosen, fit = chosen_models(judgements, predictions), None
    if chosen and not judgements.is_empty and judgements.shares is None:
        columns = predictions.frame[["item", *chosen]]
        fit = judgements.remember(
            ("together", fingerprint_frame(columns)),
            lambda: regress_on_models(
                judgements.score_table(), columns, judgements.items, clusters=judgements.clusters
            ),
        )
    if table_format is None:
        return render_template(
            "admin/models/joint.html",
            judgements=judgements,
            predictions=predictions,
            chosen=chosen,
            fit=fit,
        )
    if fit is None:
        abort(404, "There is nothing to fit yet.")
    caption = "Regression of scores on several models together"
    return table_download(judgements, "models-together", fit.table, table_format, caption)
