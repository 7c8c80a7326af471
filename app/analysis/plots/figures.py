"""The figures. Each is a chart for `charts.render`; with no data, it says why."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import Floats, Levels, attribute_codes, is_constant
from wordlikeness.analysis.jackknife import Correlations
from wordlikeness.analysis.phrases import format_figure
from wordlikeness.analysis.plots import charts
from wordlikeness.analysis.plots.charts import Figure, figure, message, printable, scatter
from wordlikeness.analysis.predictors import (
    align_predictions,
    align_scores,
    locate_pairs,
    subtract_means,
    subtract_within_pairs,
)
from wordlikeness.analysis.ranking import MIN_FOR_R

SINGLE, PANEL = (400, 320), (200, 180)
MOST_ROWS = 120
NO_SCORES = "There are no scores to plot yet."
BLANK = "(blank)"


@dataclass(frozen=True)
class Style:
    by: str | None = None  # the attribute that colours and shapes the points
    levels: Levels | None = None
    simulated: bool = False  # marks the image itself


PLAIN = Style()


def plot_scores(
    table: pd.DataFrame,
    title: str = "Score",
    *,
    items: pd.DataFrame | None = None,
    column: str = "item",
    style: Style = PLAIN,
) -> Figure:
    """`Scores.table`, highest first, with its intervals. `title` names the score.

    To colour the rows, give `items` and the `column` of theirs that the table's rows stand for.
    """
    rows = table.reindex(columns=["score", "low", "high"]).assign(label=table.iloc[:, 0], group="")
    marks = charts.group_encoding()
    if items is not None and style.by:
        points, marks = _label_items(items, style)
        rows["group"] = rows["label"].map(
            _find_commonest_groups(points.assign(label=items[column].array))
        )
    rows = rows.dropna(subset="score").sort_values("score", ascending=False, kind="stable")
    if rows.empty:
        return figure([message(NO_SCORES)], style.simulated)
    rows["rank"] = np.arange(1, len(rows) + 1)
    named = len(rows) <= MOST_ROWS
    # Rows are placed by rank, since two long names may shorten to the same label.
    names = json.dumps(["", *(printable(name, charts.LONGEST_LABEL) for name in rows["label"])])
    y_axis = {"title": "Rank"}
    if named:
        y_axis = {"title": "", "labelExpr": f"{names}[datum.value]"}
    lines = {"values": rows["rank"].tolist(), "grid": True, "gridColor": "#eee"} if named else {}
    ends = charts.pad_range(rows[["score", "low", "high"]].to_numpy(dtype=float))
    x = charts.axis("score", f"{title}, with 95% interval", ends, SINGLE[0])
    panel = {
        "data": charts.inline(rows.drop(columns="label")),
        "encoding": {
            "y": {
                "field": "rank",
                "type": "quantitative",
                "scale": {"domain": [len(rows) + 0.7, 0.3], "nice": False, "zero": False},
                "axis": {**y_axis, **lines, "labelOverlap": not named, "labelFlush": False},
            }
        },
        "layer": [
            {
                "mark": {"type": "rule", "opacity": 0.8 if named else 0.2, "aria": False},
                "encoding": {
                    "x": {**x, "field": "low"},
                    "x2": {"field": "high"},
                    "color": marks["color"],
                },
            },
            {
                "mark": {"type": "point", "filled": True, "opacity": 1, "aria": False}
                | {"size": 36 if named else 8},
                "encoding": {"x": x, **marks},
            },
        ],
        "width": SINGLE[0],
        "height": min(max(12 * len(rows), 22 * min(len(rows), 12)), 1440) if named else 400,
    }
    return figure([panel], style.simulated)


def plot_model(
    scores: pd.DataFrame,
    predictions: pd.DataFrame,
    items: pd.DataFrame,
    model: str,
    title: str = "Score",
    *,
    style: Style = PLAIN,
) -> Figure:
    """One model's predictions against the scores, with the items it gets most wrong labelled."""
    points, marks = _label_items(items, style)
    points = points.assign(
        x=align_scores(scores, items), y=align_predictions(predictions, items)[model]
    )
    return _draw_one_panel(
        points, (title, "Prediction"), marks, style.simulated, model, labelled=15
    )


def plot_pairs(
    shares: pd.DataFrame,
    predictions: pd.DataFrame,
    items: pd.DataFrame,
    model: str,
    *,
    style: Style = PLAIN,
) -> Figure:
    """`plot_model` for pairs that do not connect the items, each entered both ways round."""
    predicted = align_predictions(predictions, items)
    lead = subtract_within_pairs(predicted, *locate_pairs(shares, items))[model].to_numpy()
    first, second, share = (shares[name].to_numpy() for name in ("first", "second", "share"))
    points = pd.DataFrame(
        {
            "x": np.concatenate([share, 1 - share]),
            "y": np.concatenate([lead, -lead]),
            "label": [
                f"{a} / {b}" for a, b in zip([*first, *second], [*second, *first], strict=True)
            ],
            "group": "",
        }
    )
    titles = ("Share of choices for the first item", "Its prediction less the second item's")
    return _draw_one_panel(
        points, titles, charts.group_encoding(), style.simulated, model, labelled=12
    )


def plot_onset_effects(effects: pd.DataFrame, *, style: Style = PLAIN) -> Figure:
    """Figure 1: the onsets' random effects against sonority, from `onset,effect,sonority`."""
    sonority = pd.to_numeric(effects["sonority"], errors="coerce")
    points = pd.DataFrame({"x": sonority, "y": effects["effect"], "label": effects["onset"]})
    titles = ("Sonority rise", "Onset's random effect")
    return _draw_one_panel(
        points.assign(group=""), titles, charts.group_encoding(), style.simulated
    )


def plot_two_studies(
    x_scores: pd.DataFrame,
    y_scores: pd.DataFrame,
    items: pd.DataFrame,
    titles: tuple[str, str] = ("Mean rating", "Proportion won"),
    *,
    onset: str | None = "onset",
    style: Style = PLAIN,
) -> Figure:
    """Figure 2: two studies' scores of shared items, averaged by `onset` unless that is None."""
    points, marks = _label_items(items, style)
    points = points.assign(x=align_scores(x_scores, items), y=align_scores(y_scores, items))
    points = _average_by(points, items, onset) if onset else points
    empty = "No item has a score in both studies yet."
    return _draw_one_panel(points, titles, marks, style.simulated, empty=empty)


def plot_models_by_item(
    scores: pd.DataFrame, predictions: pd.DataFrame, items: pd.DataFrame, *, style: Style = PLAIN
) -> Figure:
    """Figure 3: z-scored predictions against z-scored scores: a panel a model, a point an item."""
    points, marks = _label_items(items, style)
    points = points.assign(x=align_scores(scores, items))
    panels = {
        model: points.assign(y=y) for model, y in align_predictions(predictions, items).items()
    }
    gaps = _describe_gaps(scores, predictions, items)
    return _draw_model_panels(panels, gaps, "Prediction (z)", marks, style.simulated, labelled=4)


def plot_models_by_onset(
    scores: pd.DataFrame,
    predictions: pd.DataFrame,
    items: pd.DataFrame,
    *,
    onset: str = "onset",
    tail: str = "tail",
    style: Style = PLAIN,
) -> Figure:
    """Figure 4: figure 3 by onset, after each tail's mean is subtracted from the predictions."""
    points, marks = _label_items(items, style)
    points = points.assign(x=align_scores(scores, items))
    rest = subtract_means(align_predictions(predictions, items), items, tail)
    panels = {model: _average_by(points.assign(y=y), items, onset) for model, y in rest.items()}
    gaps = _describe_gaps(scores, predictions, items)
    return _draw_model_panels(
        panels, gaps, "Prediction less tail (z)", marks, style.simulated, labelled=10
    )


def _describe_gaps(
    scores: pd.DataFrame, predictions: pd.DataFrame, items: pd.DataFrame
) -> dict[str, str]:
    """What a panel must say if its r rests on fewer items than were scored."""
    predicted = align_predictions(predictions, items)[np.isfinite(align_scores(scores, items))]
    return {
        model: f", on only {n:,} of {len(predicted):,} items"
        for model, n in predicted.count().items()
        if n < len(predicted)
    }


def _label_items(items: pd.DataFrame, style: Style) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each item's label and group, and the encoding that tells the groups apart."""
    by, levels = style.by, style.levels
    names, codes = attribute_codes(items, by, levels) if by else ([], np.full(len(items), -1))
    shown = [*(printable(name) for name in names), BLANK]  # a blank cell's code is -1
    points = pd.DataFrame({"label": items["item"].array, "group": np.array(shown)[codes]})
    return points, charts.group_encoding(shown if (codes < 0).any() else shown[:-1], by or "")


def _find_commonest_groups(points: pd.DataFrame) -> pd.Series:
    """Each label's commonest group."""
    counts = points.value_counts(["label", "group"]).reset_index()
    return counts.drop_duplicates("label").set_index("label")["group"]


def _average_by(points: pd.DataFrame, items: pd.DataFrame, column: str) -> pd.DataFrame:
    filled = attribute_codes(items, column)[1] >= 0
    points = points.assign(label=items[column].array)[filled].dropna()
    means = points.groupby("label", sort=False)[["x", "y"]].mean()
    return means.assign(group=_find_commonest_groups(points)).reset_index()


def _describe_r(points: pd.DataFrame) -> str:
    r = Correlations(points[["x"]].to_numpy(float), points[["y"]].to_numpy(float)).r[0]
    if len(points) < MIN_FOR_R:
        return "no r: too few points"
    return f"r = {format_figure(r)}" if np.isfinite(r) else "no r: an axis is constant"


def _draw_one_panel(
    points: pd.DataFrame,
    titles: tuple[str, str],
    marks: dict[str, Any],
    simulated: bool,
    model: str = "",
    labelled: int = charts.MOST_LABELS,
    empty: str = NO_SCORES,
) -> Figure:
    points = points.dropna(subset=["x", "y"])
    if points.empty:
        return figure([message(empty, title=model)], simulated)
    panel = scatter(
        points, titles, SINGLE, marks, model=model, subtitle=_describe_r(points), labelled=labelled
    )
    return figure([panel], simulated)


def _z_score(values: Floats) -> Floats:
    if is_constant(values):
        return np.zeros(len(values))
    values = values / np.abs(values).max()
    z: Floats = (values - values.mean()) / values.std(ddof=1)
    return z


def _draw_model_panels(
    by_model: dict[str, pd.DataFrame],
    gaps: dict[str, str],
    y_title: str,
    marks: dict[str, Any],
    simulated: bool,
    labelled: int,
) -> Figure:
    drawn = {
        model: points.assign(x=_z_score(points["x"].to_numpy()), y=_z_score(points["y"].to_numpy()))
        for model, everything in by_model.items()
        if len(points := everything.dropna(subset=["x", "y"]))
    }
    if not drawn:
        return figure([message(NO_SCORES if by_model else "Choose at least one model.")], simulated)
    together = pd.concat(drawn.values())
    ends = charts.pad_range(together["x"].to_numpy()), charts.pad_range(together["y"].to_numpy())
    panels = [
        scatter(
            drawn[model],
            ("Human score (z)", y_title),
            PANEL,
            marks,
            model=model,
            subtitle=_describe_r(drawn[model]) + gaps.get(model, ""),
            labelled=labelled,
            ends=ends,
        )
        if model in drawn
        else message("No predictions for the scored items.", PANEL, model)
        for model in by_model
    ]
    return figure(panels, simulated, columns=2 if len(panels) == 4 else 3)
