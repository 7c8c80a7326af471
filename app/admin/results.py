"""What the pages of results share."""

import pandas as pd
from flask import request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import download
from wordlikeness.analysis.plots import charts
from wordlikeness.analysis.table_files import MEDIA_TYPES, write_table
from wordlikeness.db.tables import Calculation, Study
from wordlikeness.modelling.predictions import Predictions, predictions_of
from wordlikeness.models.registry import family_names
from wordlikeness.results.judgements import Judgements, judgements_of
from wordlikeness.web.database import db

TABLE_FORMAT = "<any(csv, tex, docx):table_format>"
IMAGE_FORMAT = "<any(svg, pdf, png):image_format>"


def judgements_for(study: Study) -> Judgements:
    return judgements_of(db(), study, request.args.get("block"))


def predictions_for(subject: Study | Calculation) -> Predictions:
    return predictions_of(db(), subject)


def grouping(judgements: Judgements, default: str | None = None) -> str | None:
    """The attribute that `?by=` names, or None for no grouping."""
    chosen = request.args.get("by", default)
    return chosen if chosen in judgements.groupings else None


def chosen_models(judgements: Judgements, predictions: Predictions) -> list[str]:
    """Those that `?model=` names, or else the best of each family."""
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
    content = write_table(table, table_format, caption, simulated=judgements.simulated, note=note)
    return download(f"{name}.{table_format}", content, MEDIA_TYPES[table_format])


def figure_reply(
    name: str, figure: charts.Figure, image_format: charts.Format
) -> ResponseReturnValue:
    """For a route that ends in `IMAGE_FORMAT`: the image, or with `?download` a file."""
    db().rollback()  # rendering can take seconds, and needs no connection
    content, media_type = charts.render(figure, image_format), charts.MEDIA_TYPES[image_format]
    if "download" in request.args:
        return download(f"{name}.{image_format}", content, media_type)
    return content, {"Content-Type": media_type}
