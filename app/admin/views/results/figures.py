"""The paper's four figures, and every other plot, as images."""

from functools import partial

from flask import Blueprint, abort, g, render_template, request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.results import (
    IMAGE_FORMAT,
    choose_scores,
    chosen_models,
    figure_reply,
    grouping,
    judgements_for,
    judgements_in_group,
    predictions_for,
)
from wordlikeness.analysis.plots.charts import Figure, Format
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Study
from wordlikeness.design.study_file import BUNDLED
from wordlikeness.results import figures
from wordlikeness.results.judgements import fingerprint_frame, judgements_of
from wordlikeness.results.regressions import request_onset_fit
from wordlikeness.web.database import db

pages = Blueprint("figures", __name__, url_prefix="/studies/<slug>/figures")

NAMES = "scores, model, onsets, studies, items, clusters"
OF_MODELS = {
    "model": figures.draw_model,
    "items": figures.draw_models_by_item,
    "clusters": figures.draw_models_by_onset,
}


@pages.get("")
def index(study: Study) -> ResponseReturnValue:
    judgements, predictions = judgements_for(study), predictions_for(study)
    others = figures.find_related_studies(db(), study, g.researcher)
    return render_template(
        "admin/results/figures.html",
        judgements=judgements,
        predictions=predictions,
        chosen=chosen_models(judgements_in_group(study), predictions),
        fit=request_onset_fit(db(), study, judgements),
        others=others,
        other_demonstration=next(n for n in BUNDLED if not n.endswith(judgements.block.task.name)),
        other=request.args.get("other", next(iter(others), None)),
    )


@pages.get(f"/<any({NAMES}):name>.{IMAGE_FORMAT}")
def image(study: Study, name: str, image_format: Format) -> ResponseReturnValue:
    return figure_reply(name, _draw_figure(study, name), image_format)


def _draw_figure(study: Study, name: str) -> Figure:
    if name == "scores":
        return figures.draw_scores(*choose_scores(study))
    judgements = judgements_for(study)
    if name == "onsets":
        fit = request_onset_fit(db(), study, judgements)
        if fit is None or fit.result is None or fit.outdated:
            abort(404, "This figure needs a current fit of the attestedness regression.")
        return figures.draw_onset_effects(judgements, fit.result)
    if name == "studies":
        related = figures.find_related_studies(db(), study, g.researcher)
        other = related.get(request.args.get("other", "")) or abort(404)
        theirs = judgements_of(db(), other, definition_of(other).analysed_blocks[0].name)
        return figures.draw_two_studies((other.slug, theirs), (study.slug, judgements))
    judgements, predictions = judgements_in_group(study), predictions_for(study)
    columns = predictions.frame[["item", *(chosen_models(judgements, predictions) or abort(404))]]
    by = grouping(judgements, judgements.main_grouping)
    draw = partial(OF_MODELS[name], judgements, columns, by)
    return judgements.remember(("figure", name, fingerprint_frame(columns), by), draw)
