"""Means with intervals, drawn over the answers behind them."""

from typing import Any

import numpy as np
import pandas as pd

from wordlikeness.analysis.conditions import Conditions
from wordlikeness.analysis.plots import charts
from wordlikeness.analysis.plots.charts import Figure, layer

HEIGHT = 260
BINS = 25
WIDEST_WHOLE_RANGE = 1000  # within it, bars begin and end between whole numbers
MOST_DOTS = 200  # in one condition
FILLED = 0.8  # of the room between two places on the axis
SHOWN = 0.995  # of values without bounds, such as times, whose longest would flatten the rest


def plot_conditions(conditions: Conditions, simulated: bool = False) -> Figure:
    """The first column runs along the axis, the second is the colour, and the third the panel.

    Behind a mean is the histogram of its answers; behind a share, each participant's own share.
    """
    table, names, levels = conditions.table, conditions.by, conditions.levels
    codes = [pd.Index(own).get_indexer(table.iloc[:, k]) for k, own in enumerate(levels)]
    has_colours = len(names) > 1 and len(levels[1]) <= len(charts.COLOURS)
    colours = levels[1] if has_colours else [""]
    colour = codes[1] if has_colours else np.zeros(len(table), dtype=int)
    room = FILLED / len(colours)
    panelled = range(2 if has_colours else 1, len(names))
    titles = [
        ", ".join(f"{names[k]}: {row[k]}" for k in panelled)
        for row in table.itertuples(index=False, name=None)
    ]
    means = table[["mean", "low", "high"]].assign(
        x=codes[0] + (colour + 0.5) * room - FILLED / 2,
        group=np.array(colours)[colour],
        panel=titles,
    )
    is_share = conditions.outcome.is_share
    behind = _scatter_people(conditions, means, room) if is_share else _bin(conditions, means, room)
    ends = [-0.04, 1.04]
    if not is_share:
        values = [behind["y"], behind["y2"], means["low"], means["high"], means["mean"]]
        ends = [np.nanmin(np.concatenate(values)), np.nanmax(np.concatenate(values))]
    width = int(np.clip(len(levels[0]) * (24 + 40 * len(colours)), 240, 900))
    longest = min(max(map(len, levels[0])), charts.LONGEST_LABEL)
    x = charts.named_axis("x", names[0], levels[0], longest * 6.5 > width / len(levels[0]))
    y = charts.axis("y", conditions.outcome.label, ends, HEIGHT)
    x["axis"]["labelFontSize"], y["axis"]["tickCount"] = 11, 6
    marks = charts.group_encoding(colours, names[1] if has_colours else "")
    order = np.lexsort([codes[k] for k in reversed(panelled)]) if panelled else [0]
    panels = []
    for title in means["panel"].iloc[order].unique():
        layers = _draw(means[means["panel"] == title], behind[behind["panel"] == title], marks)
        panels.append(charts.panel(layers, (width, HEIGHT), title, x=x, y=y))
    return charts.figure(panels, simulated, columns=max(1, 900 // width))


def _draw(means: pd.DataFrame, behind: pd.DataFrame, marks: dict[str, Any]) -> list[dict[str, Any]]:
    means, behind = means.drop(columns="panel"), behind.drop(columns="panel")
    colour = marks["color"]
    if "x2" in behind:
        corners = {"x2": {"field": "x2"}, "y2": {"field": "y2"}}
        first = layer(behind, {"type": "rect", "opacity": 0.28}, color=colour, **corners)
    else:
        first = layer(behind, {"type": "circle", "opacity": 0.3, "size": 16}, color=colour)
    intervals = means.dropna(subset="low").rename(columns={"low": "y"})
    dot = {"type": "point", "filled": True, "size": 70, "opacity": 1, "stroke": "black"}
    return [
        first,
        layer(intervals, {"type": "rule", "strokeWidth": 1.6}, y2={"field": "high"}),
        layer(means.rename(columns={"mean": "y"}), dot | {"strokeWidth": 0.8}, **marks),
    ]


def _bin(conditions: Conditions, means: pd.DataFrame, room: float) -> pd.DataFrame:
    """Bars that spread to both sides, as wide as the share of the condition's answers in them."""
    answers, bounds = conditions.counted_answers, conditions.outcome.bounds
    values = answers["value"].to_numpy()
    low, high = bounds or np.quantile(values, [1 - SHOWN, SHOWN], method="nearest")
    if (values == values.round()).all() and high - low <= WIDEST_WHOLE_RANGE:
        # Each bar holds as many whole numbers as any other.
        step = np.ceil((high - low + 1) / BINS)
        edges = np.arange(low - step // 2 - 0.5, high + step, step)
    else:
        edges = np.histogram_bin_edges(values, BINS, (low, high))
    rows = answers["row"]
    counts = np.histogram2d(rows, values, [np.arange(len(means) + 1), edges])[0]
    shares = counts / conditions.table["responses"].to_numpy()[:, None]
    row, place = np.nonzero(shares)
    half, bars = 0.47 * room * shares[row, place] / shares.max(), means.iloc[row]
    return bars[["group", "panel"]].assign(
        x=bars["x"] - half, x2=bars["x"] + half, y=edges[place], y2=edges[place + 1]
    )


def _scatter_people(conditions: Conditions, means: pd.DataFrame, room: float) -> pd.DataFrame:
    by_person = conditions.counted_answers.groupby(["row", "participant"])
    shares = by_person["value"].mean().reset_index()
    shares = shares.sample(frac=1, random_state=1).groupby("row").head(MOST_DOTS)
    dots = means.iloc[shares["row"]]
    spread = np.random.default_rng(1).uniform(-0.35, 0.35, len(dots)) * room
    return dots[["group", "panel"]].assign(x=dots["x"] + spread, y=shares["value"].to_numpy())
