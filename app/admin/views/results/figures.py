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
from wordlikeness.db.stored_studies import definition_of, studies_of
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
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
    others = _find_related_studies(study)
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
        other = _find_related_studies(study).get(request.args.get("other", "")) or abort(404)
        theirs = judgements_of(db(), other, definition_of(other).analysed_blocks[0].name)
        return figures.draw_two_studies((other.slug, theirs), (study.slug, judgements))
    judgements, predictions = judgements_in_group(study), predictions_for(study)
    columns = predictions.frame[["item", *(chosen_models(judgements, predictions) or abort(404))]]
    by = grouping(judgements, judgements.main_grouping)
    draw = partial(OF_MODELS[name], judgements, columns, by)
    return judgements.remember(("figure", name, fingerprint_frame(columns), by), draw)


def _find_related_studies(study: Study) -> dict[str, Study]:
    """The researcher's other studies with items of this one. Simulated goes only with simulated."""
    simulated = Study.source == "demonstration"
    alike = simulated if study.source == "demonstration" else ~simulated
    candidates = (
        studies_of(g.researcher).where(Study.id != study.id, alike).order_by(Study.id.desc())
    )
    names = definition_of(study).items_by_name.keys()
    return {
        other.slug: other
        for other in db().scalars(candidates)
        if len(names & definition_of(other).items_by_name.keys()) >= 3
        and _is_scored(definition_of(other))
    }


def _is_scored(definition: StudyDefinition) -> bool:
    """Whether its first analysed block, which Figure 2 takes, gives each item a score."""
    return any(not block.task.is_free_text for block in definition.analysed_blocks[:1])
