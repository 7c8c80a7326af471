"""Table V for a study, and each model's own page."""

import math

import pandas as pd
from flask import Blueprint, abort, g, render_template, request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.results import (
    TABLE_FORMAT,
    grouping,
    judgements_for,
    judgements_in_group,
    predictions_for,
    table_download,
)
from wordlikeness.admin.seen import mark_seen
from wordlikeness.analysis.comparison import find_worst_items
from wordlikeness.analysis.headlines import summarise_comparison
from wordlikeness.db.tables import Study
from wordlikeness.models.registry import describe_model, family_names, family_of, is_installed
from wordlikeness.results.judgements import Judgements

pages = Blueprint("comparison", __name__, url_prefix="/studies/<slug>")

STATISTICS = {"r": "Pearson", "rho": "Spearman"}


@pages.get("/comparison")
def index(study: Study) -> ResponseReturnValue:
    judgements = judgements_in_group(study)
    if judgements.why_no_models:
        return render_template("admin/models/no_comparison.html", judgements=judgements)
    mark_seen(study, "comparison")
    predictions, comparison = predictions_for(study), None
    by, without, statistic = _read_choices(judgements)
    if predictions.models and not judgements.is_empty:
        comparison = judgements.compare(predictions.frame, by, without)
    # A pooled figure leads no page, since groups are often meant to differ.
    groups = [g.group] if g.group or not judgements.groups else judgements.groups
    headlines = {
        group: _summarise(judgements_for(study).within(group), predictions.frame, by, without)
        for group in (groups if comparison else ())
    }
    return render_template(
        "admin/models/comparison.html",
        judgements=judgements,
        predictions=predictions,
        comparison=comparison,
        reliability=judgements.reliability(by) if comparison else None,
        headlines=headlines,
        leaders=comparison and comparison.pick_leaders(family_names(predictions.models)),
        by=by,
        statistic=statistic,
    )


@pages.get(f"/comparison.{TABLE_FORMAT}")
def table(study: Study, table_format: str) -> ResponseReturnValue:
    judgements, predictions = judgements_in_group(study), predictions_for(study)
    if judgements.is_empty or not predictions.models:
        abort(404, "There is nothing to compare yet.")
    by, without, statistic = _read_choices(judgements)
    comparison = judgements.compare(predictions.frame, by, without)
    rows = comparison.table if table_format == "csv" else comparison.pivot(statistic)
    caption = f"{STATISTICS[statistic]} correlations of models with scores"
    if without:
        caption += ", with each tail's mean taken out of the predictions"
    if comparison.partial.any():
        caption += f". A model has no figure where it lacks some of the {comparison.unit}s"
    name = "comparison-without-tails" if without else "comparison"
    return table_download(judgements, name, rows, table_format, caption)


def _read_choices(judgements: Judgements) -> tuple[str | None, str | None, str]:
    """The attribute to compare within, the one to take out of the predictions, and r or rho."""
    without = judgements.column("tail") if request.args.get("tails") == "removed" else None
    statistic = "rho" if request.args.get("statistic") == "rho" else "r"
    return grouping(judgements, judgements.main_grouping), without, statistic


def _summarise(
    judgements: Judgements, predictions: pd.DataFrame, by: str | None, without: str | None
) -> str:
    if judgements.is_empty:
        return ""
    reliability = judgements.reliability(by)
    ceiling = math.nan if reliability is None else reliability["ceiling"].iloc[-1]
    return summarise_comparison(
        judgements.compare(predictions, by, without), describe_model, ceiling
    )


@pages.get("/comparison/model")
def model(study: Study) -> ResponseReturnValue:
    judgements, predictions = judgements_in_group(study), predictions_for(study)
    name = request.args.get("model", "")
    if name not in predictions.models:
        abort(404, "That model has no predictions for this study.")
    column, by = predictions.frame[["item", name]], grouping(judgements, judgements.main_grouping)
    return render_template(
        "admin/models/model.html",
        name=name,
        family=family_of(name).load() if is_installed(name) else None,
        judgements=judgements,
        predictions=predictions,
        by=by,
        comparison=judgements.compare(column, by),
        worst=find_worst_items(judgements.score_table(), column, judgements.items, count=10),
    )
