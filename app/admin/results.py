"""What the pages of results share. The analysis libraries load on first use, not at start."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flask import request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import csv_download, download
from wordlikeness.db.tables import Calculation, Study
from wordlikeness.web.database import db

if TYPE_CHECKING:
    import pandas as pd

    from wordlikeness.modelling.predictions import Predictions
    from wordlikeness.results.judgements import Judgements

TABLE_FORMAT = "<any(csv, tex):table_format>"


def judgements_for(study: Study) -> Judgements:
    from wordlikeness.results.judgements import judgements_of

    return judgements_of(db(), study)


def predictions_for(subject: Study | Calculation) -> Predictions:
    from wordlikeness.modelling.predictions import predictions_of

    return predictions_of(db(), subject)


def grouping(judgements: Judgements, default: str | None = None) -> str | None:
    """The attribute that `?by=` names, or None for no grouping."""
    chosen = request.args.get("by", default)
    return chosen if chosen in judgements.groupings else None


def chosen_models(judgements: Judgements, predictions: Predictions) -> list[str]:
    """Those that `?model=` names, or else the best of each family."""
    from wordlikeness.results.comparing import best_of_each_family

    named = [name for name in predictions.models if name in request.args.getlist("model")]
    if named or not predictions.models:
        return named
    return best_of_each_family(judgements, predictions.frame)


def table_download(
    judgements: Judgements, name: str, table: pd.DataFrame, table_format: str, caption: str
) -> ResponseReturnValue:
    from wordlikeness.analysis.latex import latex_table

    if table_format == "csv":
        return csv_download(name, *judgements.as_rows(table))
    text = latex_table(table, caption, simulated=judgements.simulated)
    return download(f"{name}.tex", text, "application/x-tex")
