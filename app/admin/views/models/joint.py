"""What each model adds to the others."""

import pandas as pd
from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from wordlikeness.admin.results import (
    TABLE_FORMAT,
    chosen_models,
    judgements_in_group,
    predictions_for,
    table_download,
)
from wordlikeness.analysis.joint import JointFit, regress_on_models
from wordlikeness.db.tables import Study
from wordlikeness.results.judgements import Judgements, fingerprint_frame

pages = Blueprint("joint", __name__, url_prefix="/studies/<slug>")


@pages.get("/together")
def index(study: Study) -> ResponseReturnValue:
    judgements = judgements_in_group(study)
    if judgements.why_no_models:
        return render_template("admin/models/no_comparison.html", judgements=judgements)
    predictions = predictions_for(study)
    chosen = chosen_models(judgements, predictions)
    return render_template(
        "admin/models/joint.html",
        judgements=judgements,
        predictions=predictions,
        chosen=chosen,
        fit=_fit(judgements, predictions.frame[["item", *chosen]]),
    )


@pages.get(f"/together.{TABLE_FORMAT}")
def table(study: Study, table_format: str) -> ResponseReturnValue:
    judgements, predictions = judgements_in_group(study), predictions_for(study)
    fit = _fit(judgements, predictions.frame[["item", *chosen_models(judgements, predictions)]])
    if fit is None:
        abort(404, "There is nothing to fit yet.")
    caption = "Regression of scores on several models together"
    return table_download(judgements, "models-together", fit.table, table_format, caption)


def _fit(judgements: Judgements, columns: pd.DataFrame) -> JointFit | None:
    if len(columns.columns) < 2 or judgements.is_empty or judgements.shares is not None:
        return None
    return judgements.remember(
        ("together", fingerprint_frame(columns)),
        lambda: regress_on_models(
            judgements.score_table(), columns, judgements.items, clusters=judgements.clusters
        ),
    )
