"""What the pages of results share."""

from typing import Any, cast

import pandas as pd
from flask import g, request, session
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import download, frame_download
from wordlikeness.analysis.plots import charts
from wordlikeness.db.tables import Calculation, Study
from wordlikeness.modelling.predictions import Predictions, predictions_of
from wordlikeness.models.registry import family_names
from wordlikeness.results.judgements import Judgements, judgements_of
from wordlikeness.web.database import db

TABLE_FORMAT = "<any(csv, tex, docx):table_format>"
BY_BLOCK = ("scores", "conditions", "regressions", "figures", "comparison", "joint")
IMAGE_FORMAT = "<any(svg, pdf, png):image_format>"


def judgements_for(study: Study) -> Judgements:
    """Those of the block that `?block=` names, or else of the one last chosen, or the first."""
    names = [block.name for block in g.definition.analysed_blocks]
    slug, last = session.get("block", ("", ""))
    usual = last if slug == study.slug and last in names else next(iter(names), None)
    judgements = judgements_of(db(), study, request.args.get("block") or usual)
    if names != [judgements.block.name]:
        g.block = judgements.block.name
        if g.block != usual:
            session["block"] = (study.slug, g.block)
    return _choose_version(study, judgements)


def _choose_version(study: Study, judgements: Judgements) -> Judgements:
    """Those of the wording that `?version=` names, or else of the one last chosen, or all."""
    if not judgements.rewording:
        return judgements
    slug, last = session.get("version", ("", ""))
    usual = last if slug == study.slug else "all"
    known = [str(version) for versions in judgements.rewording.alike for version in versions]
    chosen = request.args.get("version", usual)
    g.version = chosen if chosen in known else "all"
    if g.version != usual:
        session["version"] = (study.slug, g.version)
    g.reworded = judgements.in_version(None if g.version == "all" else int(g.version))
    return cast(Judgements, g.reworded)


def keep_block(endpoint: str, values: dict[str, Any]) -> None:
    """Links among the pages of results name the block and version, so two tabs can show two."""
    for name in ("block", "version"):
        if name in g and endpoint.split(".")[1] in BY_BLOCK:
            values.setdefault(name, g.get(name))


def choose_scores(study: Study) -> tuple[Judgements, str | None]:
    """The judgements of the `?group=` of participants, and what `?by=` scores in place of items."""
    by, group = request.args.get("by"), request.args.get("group")
    judgements = judgements_for(study).within(group)
    return judgements, by if by in judgements.scored_by else None


def predictions_for(subject: Study | Calculation) -> Predictions:
    return predictions_of(db(), subject)


def grouping(judgements: Judgements, default: str | None = None) -> str | None:
    """The attribute that `?by=` names, or None for no grouping."""
    chosen = request.args.get("by", default)
    return chosen if chosen in judgements.groupings else None


def chosen_models(judgements: Judgements, predictions: Predictions) -> list[str]:
    """Those that `?model=` names, or else the best of each family."""
    if judgements.why_no_models:
        return []
    named = [name for name in predictions.models if name in request.args.getlist("model")]
    if named or not predictions.models:
        return named
    return judgements.compare(predictions.frame).pick_best(family_names(predictions.models))


def table_download(
    judgements: Judgements,
    name: str,
    table: pd.DataFrame,
    table_format: str,
    caption: str,
    note: str = "",
) -> ResponseReturnValue:
    """For a route that ends in `TABLE_FORMAT`. In LaTeX and Word, `note` follows the table."""
    if judgements.versions:
        name = f"{name}-version-{g.version}"
    if "block" in g:
        name, caption = f"{name}-{g.block}", f"{caption} (block “{g.block}”)"
    note = f"{note} {judgements.wording_note}".strip()
    return frame_download(name, table, table_format, caption, note, judgements.simulated)


def figure_reply(
    name: str, figure: charts.Figure, image_format: charts.Format
) -> ResponseReturnValue:
    """For a route that ends in `IMAGE_FORMAT`: the image, or with `?download` a file."""
    db().rollback()  # rendering can take seconds, and needs no connection
    content, media_type = charts.render(figure, image_format), charts.MEDIA_TYPES[image_format]
    if "download" in request.args:
        return download(f"{name}.{image_format}", content, media_type)
    return content, {"Content-Type": media_type}
