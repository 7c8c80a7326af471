"""Plots of a regression: its estimated means, and its residuals."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd

from wordlikeness.analysis.plots import charts
from wordlikeness.analysis.plots.charts import COLOURS, Figure, axis, layer, pad_range, printable
from wordlikeness.analysis.regression.specification import Means, Residuals

SIZE = (260, 210)
TITLE_LETTERS = 32  # as many as fit along the height
DODGE = 0.3  # of the distance between two levels, shared among the lines
GUIDE = {"type": "line", "color": "#888", "strokeWidth": 1, "clip": True}


def draw_means(means: Means, simulated: bool) -> Figure:
    """With a line for each level of `by`, it is an interaction plot."""
    count = len(means.columns)
    rows = pd.DataFrame([m.model_dump(include={"estimate", "low", "high"}) for m in means.means])
    rows["group"] = [printable(", ".join(mean.levels[count:])) for mean in means.means]
    labels = [", ".join(mean.levels[:count]) for mean in means.means]
    groups = list(rows["group"].unique())
    title = ", ".join(means.columns)
    if means.is_numeric:
        rows["x"] = np.array(labels, dtype=float)
        x = axis("x", title, pad_range(rows["x"].to_numpy()), SIZE[0])
    else:
        places, levels = pd.factorize(pd.Series(labels))
        offsets = (pd.factorize(rows["group"])[0] + 0.5) / len(groups) - 0.5
        rows["x"] = places + DODGE * offsets
        is_crowded = sum(len(level) + 4 for level in levels) > 55
        x = charts.named_axis("x", title, list(levels), is_crowded)
    y = axis("estimate", means.scale, pad_range(rows[["low", "high"]].to_numpy()), SIZE[1])
    y["axis"]["title"] = textwrap.wrap(y["axis"]["title"], TITLE_LETTERS)
    marks = charts.group_encoding(groups, ", ".join(means.by))
    colour = {"color": marks["color"], "detail": {"field": "group"}}
    interval: dict[str, Any] = (
        {"type": "area", "opacity": 0.15} if means.is_numeric else {"type": "rule"}
    )
    ends = {"y": y | {"field": "low"}, "y2": {"field": "high"}}
    layers = [layer(rows, interval, **colour, **ends)]
    if means.by or means.is_numeric:
        layers.append(layer(rows, {"type": "line", "strokeWidth": 1.5}, **colour))
    if not means.is_numeric:
        dot = {"type": "point", "filled": True, "size": 55, "opacity": 1}
        layers.append(layer(rows, dot, **marks))
    return charts.figure([charts.panel(layers, SIZE, x=x, y=y)], simulated)


def draw_residuals(residuals: Residuals, simulated: bool) -> Figure:
    rows = pd.DataFrame({"x": residuals.fitted, "y": residuals.residuals})
    reach = float(np.abs([*residuals.residuals, *residuals.limits]).max())
    x_ends, y_ends = pad_range(rows["x"].to_numpy()), pad_range(np.array([-reach, reach]))
    guides = [pd.DataFrame({"x": x_ends, "y": 0})]
    if residuals.limits:
        guides += [rows.assign(y=sign * np.array(residuals.limits)) for sign in (-1, 1)]
    name = "Mean residual in a bin" if residuals.limits else "Residual"
    panels = [_draw_points(rows, guides, ("Fitted value", name), x_ends, y_ends)]
    if residuals.quantiles:
        rows = pd.DataFrame(residuals.quantiles, columns=["x", "y"])
        ends, titles = pad_range(rows.to_numpy()), ("Normal quantile", "Standardised residual")
        panels.append(
            _draw_points(rows, [pd.DataFrame({"x": ends, "y": ends})], titles, ends, ends)
        )
    return charts.figure(panels, simulated, columns=2)


def _draw_points(
    rows: pd.DataFrame,
    guides: list[pd.DataFrame],
    titles: tuple[str, str],
    x_ends: list[float],
    y_ends: list[float],
) -> dict[str, Any]:
    dot = {"type": "circle", "size": 14, "color": COLOURS[0], "opacity": 0.6}
    layers = [*(layer(guide, GUIDE) for guide in guides), layer(rows, dot)]
    x, y = axis("x", titles[0], x_ends, SIZE[0]), axis("y", titles[1], y_ends, SIZE[1])
    return charts.panel(layers, SIZE, x=x, y=y)
