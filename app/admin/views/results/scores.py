"""Acceptability scores, and how far they can be trusted."""

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from wordlikeness.admin.results import TABLE_FORMAT, grouping, judgements_for, table_download
from wordlikeness.analysis.scores import MEASURE_LABELS
from wordlikeness.db.tables import Study
from wordlikeness.participants.progress import count_left_out
from wordlikeness.web.database import db

pages = Blueprint("scores", __name__, url_prefix="/studies/<slug>")


@pages.get("/scores")
def index(study: Study) -> ResponseReturnValue:
    judgements = judgements_for(study)
    by = grouping(judgements)
    return render_template(
        "admin/results/scores.html",
        judgements=judgements,
        by=by,
        table=judgements.score_table(by),
        labels=MEASURE_LABELS,
        left_out=count_left_out(db(), study),
    )


@pages.get(f"/scores.{TABLE_FORMAT}")
def table(study: Study, table_format: str) -> ResponseReturnValue:
    judgements = judgements_for(study)
    by = grouping(judgements)
    scores = judgements.score_table(by) if judgements.shares is None else judgements.shares
    return table_download(judgements, "scores", scores, table_format, judgements.score_label)


@pages.get(f"/reliability.{TABLE_FORMAT}")
def reliability(study: Study, table_format: str) -> ResponseReturnValue:
    judgements = judgements_for(study)
    rows = judgements.reliability(judgements.main_grouping)
    if rows is None:
        abort(404, "Reliability needs trial-by-trial responses, and this study has only scores.")
    caption = "Split-half reliability and noise ceiling"
    return table_download(judgements, "reliability", rows, table_format, caption)
