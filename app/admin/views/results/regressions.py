"""Mixed-effects regressions: the paper's, and a form for one's own."""

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.regression import PredictorsForm, RandomEffectsForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import next_url, redirect_with_message
from wordlikeness.admin.results import TABLE_FORMAT, judgements_for, predictions_for, table_download
from wordlikeness.analysis.regression.tables import coefficient_table
from wordlikeness.db.tables import Study
from wordlikeness.results.regressions import (
    Fit,
    add_regression,
    find_models,
    list_published_to_add,
    list_regressions,
    remove_regression,
    request_fit,
)
from wordlikeness.web.database import db

pages = Blueprint("regressions", __name__, url_prefix="/studies/<slug>/regressions")


@pages.get("")
def index(study: Study) -> ResponseReturnValue:
    judgements = judgements_for(study)
    return render_template(
        "admin/results/regressions.html",
        judgements=judgements,
        fits=_request_fits(study),
        published=list_published_to_add(db(), study, judgements),
    )


@pages.post("/published")
@once
def add_published(study: Study) -> ResponseReturnValue:
    for specification in list_published_to_add(db(), study, judgements_for(study)):
        add_regression(db(), study, specification)
    return redirect_with_message("The paper's models are added below.", url_for(".index"))


@pages.post("/refit")
def refit(study: Study) -> ResponseReturnValue:
    _request_fits(study, refit=True)
    return redirect(next_url(), 303)


@pages.route("/new", methods=["GET", "POST"])
@once
def new(study: Study) -> ResponseReturnValue:
    """Two steps: the predictors, and then the random effects, starting from the design's."""
    judgements = judgements_for(study)
    if judgements.responses is None:
        abort(404, "Regressions need trial-by-trial responses, and this study has only scores.")
    first, second = PredictorsForm(judgements, predictions_for(study).frame), None
    if first.validate_on_submit():
        with first.errors_shown(first.formula):
            second = RandomEffectsForm(first)
    if second and first.fit.data and second.validate():
        with second.errors_shown():
            add_regression(db(), study, second.specification())
            return redirect_with_message("The regression is added below.", url_for(".index"))
    return render_template("admin/results/regression_form.html", first=first, second=second)


@pages.post("/<int(max=999999999):regression_id>/remove")
def remove(study: Study, regression_id: int) -> ResponseReturnValue:
    remove_regression(db(), study, regression_id)
    return redirect_with_message("The regression is removed.", url_for(".index"))


@pages.get(f"/<string(length=64):key>.{TABLE_FORMAT}")
def table(study: Study, key: str, table_format: str) -> ResponseReturnValue:
    fit = next((fit for fit in _request_fits(study) if fit.job and fit.job.key == key), None)
    if fit is None or fit.result is None or not fit.result.coefficients or fit.outdated:
        abort(404, "That regression has no current result. Fit it again first.")
    caption = f"{fit.specification.title} ({fit.specification.method})"
    caption += ", a singular fit" if fit.result.status == "singular" else ""
    rows = coefficient_table(fit.result).dropna(axis="columns", how="all")
    return table_download(judgements_for(study), "regression", rows, table_format, caption)


def _request_fits(study: Study, refit: bool = False) -> list[Fit]:
    judgements = judgements_for(study)
    if judgements.is_empty:
        return []
    entries = list_regressions(db(), study, judgements)
    needs_models = any(find_models(specification, judgements) for _, specification in entries)
    predictions = predictions_for(study).frame if needs_models else None
    return [request_fit(db(), study, entry, predictions, refit) for entry in entries]
