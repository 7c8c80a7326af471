"""Mixed-effects regressions: the paper's, and a form for one's own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import next_url, problems_shown, redirect_with_message
from wordlikeness.admin.results import TABLE_FORMAT, judgements_for, predictions_for, table_download
from wordlikeness.db.tables import Study
from wordlikeness.web.database import db

if TYPE_CHECKING:
    from wordlikeness.results.regressions import Fit

pages = Blueprint("regressions", __name__, url_prefix="/studies/<slug>/regressions")


@pages.get("")
def index(study: Study) -> ResponseReturnValue:
    from wordlikeness.results.regressions import published_to_add

    judgements = judgements_for(study)
    return render_template(
        "admin/results/regressions.html",
        judgements=judgements,
        fits=_fits(study),
        published=published_to_add(db(), study, judgements),
    )


@pages.post("/published")
def add_published(study: Study) -> ResponseReturnValue:
    from wordlikeness.results.regressions import add_regression, published_to_add

    for specification in published_to_add(db(), study, judgements_for(study)):
        add_regression(db(), study, specification)
    return redirect_with_message("The paper's models are added below.", url_for(".index"))


@pages.post("/refit")
def refit(study: Study) -> ResponseReturnValue:
    _fits(study, refit=True)
    return redirect(next_url(), 303)


@pages.route("/new", methods=["GET", "POST"])
def new(study: Study) -> ResponseReturnValue:
    """Two steps: the predictors, and then the random effects, starting from the safe default."""
    from wordlikeness.admin.forms.regression import RegressionForm
    from wordlikeness.results.regressions import add_regression

    judgements = judgements_for(study)
    if judgements.responses is None:
        abort(404, "Regressions need trial-by-trial responses, and this study has only scores.")
    form = RegressionForm(judgements, predictions_for(study).frame, request.form)
    default = None
    if request.method == "POST":
        with problems_shown():
            default = form.safe_default()
            if "fit" in request.form:
                add_regression(db(), study, form.specification(default))
                return redirect_with_message("The regression is added below.", url_for(".index"))
    return render_template("admin/results/regression_form.html", form=form, default=default)


@pages.post("/<int(max=999999999):regression_id>/remove")
def remove(study: Study, regression_id: int) -> ResponseReturnValue:
    from wordlikeness.results.regressions import remove_regression

    remove_regression(db(), study, regression_id)
    return redirect_with_message("The regression is removed.", url_for(".index"))


@pages.get(f"/<string(length=64):key>.{TABLE_FORMAT}")
def table(study: Study, key: str, table_format: str) -> ResponseReturnValue:
    from wordlikeness.results.regressions import coefficient_table

    fit = next((fit for fit in _fits(study) if fit.job and fit.job.key == key), None)
    if fit is None or fit.result is None or not fit.result.coefficients or fit.outdated:
        abort(404, "That regression has no current result. Fit it again first.")
    caption = f"{fit.specification.title} ({fit.specification.method})"
    caption += ", a singular fit" if fit.result.status == "singular" else ""
    rows = coefficient_table(fit.result)
    return table_download(judgements_for(study), "regression", rows, table_format, caption)


def _fits(study: Study, refit: bool = False) -> list[Fit]:
    from wordlikeness.results.regressions import fit_of, models_in, specifications

    judgements = judgements_for(study)
    if judgements.is_empty:
        return []
    entries = specifications(db(), study, judgements)
    needs_models = any(models_in(specification, judgements) for _, specification in entries)
    predictions = predictions_for(study).frame if needs_models else None
    return [fit_of(db(), study, entry, predictions, refit) for entry in entries]
