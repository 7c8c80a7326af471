"""What the pages of results share."""

from typing import Any, cast

import pandas as pd
from flask import g, request, session
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import download, frame_download
from wordlikeness.analysis.plots import charts
from wordlikeness.analysis.plots.preview import render_preview
from wordlikeness.db.tables import Calculation, Study
from wordlikeness.modelling.predictions import Predictions, predictions_of
from wordlikeness.models.registry import family_names
from wordlikeness.results.judgements import Judgements, judgements_of
from wordlikeness.web.database import db

TABLE_FORMAT = "<any(csv, tex, docx):table_format>"
BY_BLOCK = ("scores", "conditions", "regressions", "figures", "comparison", "joint")
BY_GROUP = ("scores", "figures", "comparison", "joint")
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


def judgements_in_group(study: Study) -> Judgements:
    """As `judgements_for`, of the group of participants that `?group=` names, if it names one."""
    judgements = judgements_for(study).within(request.args.get("group"))
    g.group = request.args.get("group") or None
    return judgements


def keep_block(endpoint: str, values: dict[str, Any]) -> None:
    """Links among the pages of results name the block, version and group, for two tabs' sake."""
    for name in ("block", "version"):
        if name in g and endpoint.split(".")[1] in BY_BLOCK:
            values.setdefault(name, g.get(name))
    is_same_block = values.get("block") == g.get("block")  # another may not have the group
    if g.get("group") and is_same_block and endpoint.split(".")[1] in BY_GROUP:
        values.setdefault("group", g.group)


def choose_scores(study: Study) -> tuple[Judgements, str | None]:
    """The judgements of the `?group=` of participants, and what `?by=` scores in place of items."""
    by, judgements = request.args.get("by"), judgements_in_group(study)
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
    if g.get("group"):
        name, caption = f"{name}-{g.group}", f"{caption}, in the group “{g.group}”"
    elif "group" in g and judgements.groups and request.args.get("by") != "group":
        caption += ", with the groups pooled"
    if "block" in g:
        name, caption = f"{name}-{g.block}", f"{caption} (block “{g.block}”)"
    note = f"{note} {judgements.wording_note}".strip()
    return frame_download(name, table, table_format, caption, note, judgements.simulated)


def figure_reply(
    name: str, figure: charts.Figure, image_format: charts.Format
) -> ResponseReturnValue:
    """For a route that ends in `IMAGE_FORMAT`: the image, or with `?download` a file."""
    db().rollback()  # rendering can take seconds, and needs no connection
    media_type = charts.MEDIA_TYPES[image_format]
    if "download" in request.args:
        name += f"-{g.group}" if g.get("group") else ""
        return download(f"{name}.{image_format}", charts.render(figure, image_format), media_type)
    is_on_a_page = image_format == "svg"
    content = render_preview(figure) if is_on_a_page else charts.render(figure, image_format)
    return content, {"Content-Type": media_type}
