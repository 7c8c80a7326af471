"""Acceptability scores, and how far they can be trusted."""

from flask import Blueprint, abort, g, render_template
from flask.typing import ResponseReturnValue

from wordlikeness.admin.results import TABLE_FORMAT, choose_scores, table_download
from wordlikeness.admin.seen import mark_seen
from wordlikeness.analysis.headlines import summarise_scores
from wordlikeness.analysis.scores import MEASURE_LABELS
from wordlikeness.db.tables import Study
from wordlikeness.participants.progress import count_left_out
from wordlikeness.results.regressions import list_paper_questions
from wordlikeness.web.database import db

pages = Blueprint("scores", __name__, url_prefix="/studies/<slug>")


@pages.get("/scores")
def index(study: Study) -> ResponseReturnValue:
    judgements, by = choose_scores(study)
    mark_seen(study, "scores")
    return render_template(
        "admin/results/scores.html",
        judgements=judgements,
        by=by,
        group=g.group,
        replicates=bool(list_paper_questions(judgements)),
        labels=MEASURE_LABELS,
        summarise_scores=summarise_scores,
        left_out=count_left_out(db(), study),
    )


@pages.get(f"/scores.{TABLE_FORMAT}")
def table(study: Study, table_format: str) -> ResponseReturnValue:
    judgements, by = choose_scores(study)
    if judgements.needs_coding:
        return forms(study, table_format)
    scores = judgements.score_table(by) if judgements.shares is None else judgements.shares
    caption, note = judgements.score_label, " ".join(judgements.gaps)
    return table_download(judgements, "scores", scores, table_format, caption, note)


@pages.get(f"/forms.{TABLE_FORMAT}")
def forms(study: Study, table_format: str) -> ResponseReturnValue:
    judgements, _ = choose_scores(study)
    if judgements.forms is None:
        abort(404, "Nothing is typed in this block.")
    table = judgements.tabulate_forms() if table_format == "csv" else judgements.forms
    return table_download(judgements, "forms", table, table_format, "The forms that were typed")


@pages.get(f"/reliability.{TABLE_FORMAT}")
def reliability(study: Study, table_format: str) -> ResponseReturnValue:
    judgements, _ = choose_scores(study)
    rows = judgements.reliability(judgements.main_grouping)
    if rows is None:
        abort(404, "Reliability needs trial-by-trial responses, and typed ones need categories.")
    caption = "Split-half reliability and noise ceiling"
    return table_download(judgements, "reliability", rows, table_format, caption)
