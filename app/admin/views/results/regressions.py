"""Mixed-effects regressions: the paper's, and a form for one's own."""

import pandas as pd
from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.regression import ControlForm, PredictorsForm, RandomEffectsForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import next_url, redirect_with_message
from wordlikeness.admin.results import (
    IMAGE_FORMAT,
    TABLE_FORMAT,
    figure_reply,
    judgements_for,
    predictions_for,
    table_download,
)
from wordlikeness.analysis.plots.charts import Format
from wordlikeness.analysis.plots.fits import draw_means, draw_residuals
from wordlikeness.analysis.regression.specification import Comparison, Result, Specification
from wordlikeness.analysis.regression.tables import TABLES, describe_table
from wordlikeness.db.tables import JobRequest, Study
from wordlikeness.results.regressions import (
    Fit,
    add_regression,
    control_for,
    find_models,
    keep_codes,
    list_published_to_add,
    list_regressions,
    remove_regression,
    request_comparison,
    request_fit,
    request_onset_fit,
)
from wordlikeness.results.replication import list_findings
from wordlikeness.web.database import db

pages = Blueprint("regressions", __name__, url_prefix="/studies/<slug>/regressions")

KEY = "<string(length=64):key>"


@pages.get("")
def index(study: Study) -> ResponseReturnValue:
    judgements, fits = judgements_for(study), _request_fits(study)
    return render_template(
        "admin/results/regressions.html",
        judgements=judgements,
        fits=fits,
        findings=list_findings(judgements, fits),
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
    request_onset_fit(db(), study, judgements_for(study), refit=True)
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


@pages.post("/<id:regression_id>/remove")
def remove(study: Study, regression_id: int) -> ResponseReturnValue:
    remove_regression(db(), study, regression_id)
    return redirect_with_message("The regression is removed.", url_for(".index"))


@pages.get(f"/{KEY}")
def show(study: Study, key: str) -> ResponseReturnValue:
    """What a reviewer asks next."""
    fit, _ = _find_current(study, key)
    rivals = {
        other.job.key: other.specification.title
        for other in _request_fits(study)
        if other.job and other.job.key != key and other.result and other.result.coefficients
        if other.specification.method == fit.specification.method and not other.outdated
    }
    comparing, comparison = _request_comparison(study, fit)
    return render_template(
        "admin/results/regression.html",
        judgements=judgements_for(study),
        fit=fit,
        models=_list_controls(study, fit),
        rivals=rivals,
        comparing=comparing,
        comparison=comparison,
    )


@pages.post(f"/{KEY}/control")
@once
def control(study: Study, key: str) -> ResponseReturnValue:
    fit, _ = _find_current(study, key)
    form = ControlForm(_list_controls(study, fit))
    if not form.validate():
        abort(400, "That model has no predictions for these items.")
    add_regression(db(), study, control_for(fit.specification, form.model.data))
    return redirect_with_message("The regression is added below.", url_for(".index"))


@pages.post(f"/{KEY}/keep-codes")
@once
def add_with_codes(study: Study, key: str) -> ResponseReturnValue:
    add_regression(db(), study, keep_codes(_find_current(study, key)[0].specification))
    return redirect_with_message("The regression is added below.", url_for(".index"))


@pages.get(f"/{KEY}.{TABLE_FORMAT}")
def table(study: Study, key: str, table_format: str) -> ResponseReturnValue:
    (fit, result), name = _find_current(study, key), request.args.get("table", "coefficients")
    result = result.model_copy(update={"comparison": _request_comparison(study, fit)[1]})
    rows = (TABLES.get(name) or abort(404))(result).dropna(axis="columns", how="all")
    caption = f"{fit.specification.title} ({fit.specification.method})"
    caption += ", a singular fit" if result.status == "singular" else ""
    file_name = "regression" if name == "coefficients" else f"regression-{name}"
    note = describe_table(result, name)
    return table_download(judgements_for(study), file_name, rows, table_format, caption, note)


@pages.get(f"/{KEY}/<int:name>.{IMAGE_FORMAT}")
def image(study: Study, key: str, name: int, image_format: Format) -> ResponseReturnValue:
    """Plot 0 is of the residuals, and the others are of each table of means."""
    result, simulated = _find_current(study, key)[1], judgements_for(study).simulated
    if name > len(result.means) or result.residuals is None:
        abort(404)
    if name:
        return figure_reply("means", draw_means(result.means[name - 1], simulated), image_format)
    return figure_reply("residuals", draw_residuals(result.residuals, simulated), image_format)


def _find_current(study: Study, key: str) -> tuple[Fit, Result]:
    fit = next((fit for fit in _request_fits(study) if fit.job and fit.job.key == key), None)
    if fit is None or fit.result is None or not fit.result.coefficients or fit.outdated:
        abort(404, "That regression has no current result. Fit it again first.")
    return fit, fit.result


def _list_controls(study: Study, fit: Fit) -> list[str]:
    used = fit.specification.parse().columns
    return [model for model in predictions_for(study).models if model not in used]


def _request_comparison(study: Study, fit: Fit) -> tuple[JobRequest | None, Comparison | None]:
    """With the regression that `?against=` names, if it names one."""
    if not (key := request.args.get("against")):
        return None, None
    fits = (fit, _find_current(study, key)[0])
    predictions = _find_predictions(study, [own.specification for own in fits])
    return request_comparison(db(), study, fits, predictions)


def _find_predictions(study: Study, specifications: list[Specification]) -> pd.DataFrame | None:
    """Asking for them starts the models' training, so only if a formula has a model."""
    judgements = judgements_for(study)
    needs_models = any(find_models(specification, judgements) for specification in specifications)
    return predictions_for(study).frame if needs_models else None


def _request_fits(study: Study, refit: bool = False) -> list[Fit]:
    judgements = judgements_for(study)
    if judgements.is_empty:
        return []
    entries = list_regressions(db(), study, judgements)
    predictions = _find_predictions(study, [specification for _, specification in entries])
    return [request_fit(db(), study, entry, predictions, refit) for entry in entries]
