"""The paper's four figures, and every other plot, as images."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flask import Blueprint, abort, g, render_template, request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import download
from wordlikeness.admin.results import chosen_models, grouping, judgements_for, predictions_for
from wordlikeness.db.stored_studies import definition_of, studies_of
from wordlikeness.db.tables import Study
from wordlikeness.results.regressions import request_onset_fit
from wordlikeness.web.database import db

if TYPE_CHECKING:
    from wordlikeness.analysis.plots.charts import Figure, Format

pages = Blueprint("figures", __name__, url_prefix="/studies/<slug>/figures")

NAMES = "scores, model, onsets, studies, items, clusters"


@pages.get("")
def index(study: Study) -> ResponseReturnValue:
    judgements, predictions = judgements_for(study), predictions_for(study)
    others = _sharing_items(study)
    return render_template(
        "admin/results/figures.html",
        judgements=judgements,
        predictions=predictions,
        chosen=chosen_models(judgements, predictions),
        fit=request_onset_fit(db(), study, judgements),
        others=others,
        other=request.args.get("other", next(iter(others), None)),
    )


@pages.get(f"/<any({NAMES}):name>.<any(svg, pdf, png):image_format>")
def image(study: Study, name: str, image_format: Format) -> ResponseReturnValue:
    from wordlikeness.analysis.plots.charts import MEDIA_TYPES, render

    figure = _figure(study, name)
    db().rollback()  # rendering can take seconds, and needs no connection
    content = render(figure, image_format)
    if "download" in request.args:
        return download(f"{name}.{image_format}", content, MEDIA_TYPES[image_format])
    return content, {"Content-Type": MEDIA_TYPES[image_format]}


def _figure(study: Study, name: str) -> Figure:
    from wordlikeness.results import figures

    judgements = judgements_for(study)
    if name == "scores":
        return figures.scores(judgements, grouping(judgements))
    if name == "onsets":
        fit = request_onset_fit(db(), study, judgements)
        if fit is None or fit.result is None or fit.outdated:
            abort(404, "This figure needs a current fit of the attestedness regression.")
        return figures.onset_effects(judgements, fit.result)
    if name == "studies":
        other = _sharing_items(study).get(request.args.get("other", "")) or abort(404)
        return figures.two_studies((other.slug, judgements_for(other)), (study.slug, judgements))
    predictions = predictions_for(study)
    columns = predictions.frame[["item", *(chosen_models(judgements, predictions) or abort(404))]]
    draw = {"model": figures.one_model, "items": figures.by_item, "clusters": figures.by_onset}[
        name
    ]
    return draw(judgements, columns, grouping(judgements, judgements.main_grouping))


def _sharing_items(study: Study) -> dict[str, Study]:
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
    }
