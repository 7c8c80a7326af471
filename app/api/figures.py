"""Figures for a notebook: the dashboard's, drawn on this machine, so they need no network."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack, get_args

import pandas as pd

from wordlikeness.analysis.plots import charts, figures
from wordlikeness.api.comparison import ScoredItems
from wordlikeness.api.prediction import Models, ModelSettings
from wordlikeness.api.reading import ReadingOptions
from wordlikeness.api.responses import MissingCodes
from wordlikeness.api.sources import Source
from wordlikeness.models.errors import UserError


@dataclass(frozen=True)
class Figure:
    """It shows itself as a cell's last value. `chart` is Altair's, to change further."""

    chart: charts.Figure = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As .svg, .pdf or .png."""
        file = Path(path).expanduser()
        for file_format in get_args(charts.Format):
            if file.suffix.lower() == f".{file_format}":
                file.write_bytes(charts.render(self.chart, file_format))
                return
        raise UserError(f"A figure is saved as .svg, .pdf or .png, and not as “{file.name}”.")

    def _repr_svg_(self) -> str:
        return charts.render(self.chart, "svg").decode()


def plot_scores(scores: pd.DataFrame, title: str = "Score") -> Figure:
    """Draw a table from `scores` or `Study.scores`, highest first, with its intervals.

    >>> wl.plot_scores(wl.study("trial").scores(by="onset")).save("onsets.svg")
    """
    if not isinstance(scores, pd.DataFrame) or "score" not in scores:
        raise UserError("`scores` must be a frame with a column “score”, as wl.scores gives.")
    style = figures.Style(simulated="simulated" in scores)
    return Figure(figures.plot_scores(scores.reset_index(drop=True), title, style=style))


def plot_models(
    items: Source,
    human: str,
    models: Models,
    *,
    by: str | None = None,
    missing: MissingCodes = None,
    settings: ModelSettings = None,
    **reading: Unpack[ReadingOptions],
) -> Figure:
    """Draw predictions against human scores, a panel for each model, coloured by the column `by`.

    The arguments are those of `compare`.

    >>> wl.plot_models(items, "score", ["bigram"], by="attestedness").save("bigram.pdf")
    """
    scored = ScoredItems(items, human, missing, reading)
    style = figures.Style(by and scored.column(by), simulated="simulated" in scored.items)
    predictions = scored.predict(models, settings)
    tables = scored.scores, predictions, scored.items
    if len(predictions.columns) == 2:
        return Figure(figures.plot_model(*tables, predictions.columns[1], human, style=style))
    return Figure(figures.plot_models_by_item(*tables, style=style))
