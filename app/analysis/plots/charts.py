"""What the figures share: their look, a labelled scatter panel, and rendering to a file."""

import hashlib
import json
import re
import textwrap
import threading
from collections.abc import Sequence
from typing import Any, Literal

import altair as alt
import numpy as np
import pandas as pd
import vl_convert
from cachetools import LRUCache, cached

from wordlikeness.analysis.coding import Floats, is_constant
from wordlikeness.analysis.plots.labels import place_labels
from wordlikeness.models.registry import describe_model

Figure = alt.TopLevelVConcatSpec
Format = Literal["svg", "pdf", "png"]

MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}
# Okabe and Ito's colours, which colour-blind readers can tell apart; shapes serve for grey print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
SHAPES = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "triangle-right")
FONT = "Arial, Helvetica, Liberation Sans, DejaVu Sans, sans-serif"
LABEL_SIZE = 10
LONGEST_LABEL = 24
MOST_LABELS = 100
PNG_PPI = 300
KEPT_IMAGE_BYTES = 30_000_000
LOOK = {
    "font": FONT,
    "background": "white",
    "padding": 8,
    "view": {"stroke": "#444"},
    "axis": {"grid": False, "titleFontWeight": "normal", "titleFontSize": 12, "tickColor": "#444"},
    "legend": {"orient": "bottom", "labelFontSize": 11, "titleFontWeight": "normal", "columns": 4},
    "title": {"fontSize": 12},
}


def render(figure: Figure, file_format: Format) -> bytes:
    """Never fork a process that has rendered: the renderer hangs in the child."""
    # Checking against Vega-Lite's schema takes longer than drawing, so only the tests do it.
    return _render(json.dumps(figure.to_dict(validate=False)), file_format)


@cached(
    LRUCache(KEPT_IMAGE_BYTES, getsizeof=len),
    key=lambda spec, file_format: (hashlib.sha256(spec.encode()).digest(), file_format),
    condition=threading.Condition(),
)
def _render(spec: str, file_format: Format) -> bytes:
    """The specification holds all its data, so a kept image cannot be out of date."""
    if file_format == "svg":
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
    if file_format == "pdf":
        return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])
    return vl_convert.vegalite_to_png(spec, ppi=PNG_PPI, allowed_base_urls=[])


def printable(text: str, longest: int = 80) -> str:
    """One line, without the control characters that SVG cannot hold."""
    line = re.sub(r"[\x00-\x1f\u2028\u2029\ufffe\uffff]", " ", text)
    return line if len(line) <= longest else line[: longest - 1] + "…"


def inline(frame: pd.DataFrame) -> dict[str, Any]:
    """Data as one JSON string, which Altair neither limits to 5,000 rows nor walks through."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return {"values": json.dumps(rows), "format": {"type": "json"}}


def figure(panels: Sequence[dict[str, Any]], simulated: bool, columns: int = 1) -> Figure:
    """Panels are Vega-Lite dictionaries: Altair's classes take seconds to build a few dozen."""
    rows = [
        {"hconcat": panels[start : start + columns]} for start in range(0, len(panels), columns)
    ]
    mark = {"text": "Simulated data", "color": "#A33B00", "anchor": "start", "offset": 8}
    heading: dict[str, Any] = {"title": mark} if simulated else {}
    chart = Figure(vconcat=[], **heading)
    # Set afterwards, or the constructor would check every panel against the schema.
    chart.vconcat, chart.config = rows, LOOK
    return chart


def message(text: str, size: tuple[int, int] = (360, 60), title: str = "") -> dict[str, Any]:
    """A panel that says why there is nothing to draw."""
    lines = textwrap.wrap(printable(text, 300), size[0] // 7)
    return {
        "data": {"values": [{}]},
        "mark": {"type": "text", "text": lines, "fontSize": 11, "dy": -6 * (len(lines) - 1)},
        "width": size[0],
        "height": size[1],
        **({"title": printable(title)} if title else {}),
    }


def group_encoding(groups: Sequence[str] = (), title: str = "") -> dict[str, Any]:
    """Colour and shape by the `group` field, if there are few enough groups to tell apart."""
    if not 1 < len(groups) <= len(COLOURS):
        return {"color": {"value": COLOURS[0]}}
    legend = {"symbolOpacity": 1}  # or it would be as pale as the palest layer
    shared = {"field": "group", "type": "nominal", "title": printable(title), "legend": legend}
    return {
        channel: {**shared, "scale": {"domain": list(groups), "range": list(marks[: len(groups)])}}
        for channel, marks in (("color", COLOURS), ("shape", SHAPES))
    }


def pad_range(values: Floats) -> list[float]:
    """An axis's ends, with room for labels beyond the outermost points."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = (abs(high) / 2 or 1) if is_constant(np.array([low, high])) else 0.09 * (high - low)
    return [low - margin, high + margin]


def axis(field: str, title: str, ends: list[float], pixels: int) -> dict[str, Any]:
    return {
        "field": field,
        "type": "quantitative",
        "scale": {"domain": ends, "nice": False, "zero": False},
        "axis": {"title": printable(title), "tickCount": max(pixels // 55, 4), "format": ".6~g"},
    }


def named_axis(field: str, title: str, names: Sequence[str], is_crowded: bool) -> dict[str, Any]:
    """An axis with a name at 0, 1, 2 and so on. Two long names may shorten to the same label."""
    labels = json.dumps([printable(name, LONGEST_LABEL) for name in names])
    ticks = {"values": list(range(len(names))), "labelExpr": f"{labels}[datum.value]"}
    look = {
        "title": printable(title),
        "labelAngle": -45 if is_crowded else 0,
        "labelOverlap": False,
    }
    return axis(field, title, [-0.5, len(names) - 0.5], 0) | {"axis": ticks | look}


def layer(frame: pd.DataFrame, mark: dict[str, Any], **encoding: Any) -> dict[str, Any]:
    """Marks with data of their own. A screen reader is not told of each one."""
    return {"data": inline(frame), "mark": mark | {"aria": False}, "encoding": encoding}


def panel(
    layers: list[dict[str, Any]], size: tuple[int, int], title: str = "", **encoding: Any
) -> dict[str, Any]:
    """Layers that share their axes."""
    heading = {"title": printable(title)} if title else {}
    return {"layer": layers, "encoding": encoding, "width": size[0], "height": size[1], **heading}


def scatter(
    points: pd.DataFrame,
    titles: tuple[str, str],
    size: tuple[int, int],
    marks: dict[str, Any],
    *,
    model: str = "",
    subtitle: str = "",
    labelled: int = MOST_LABELS,
    ends: tuple[list[float], list[float]] | None = None,
) -> dict[str, Any]:
    """`points` (`x,y,label,group`) with their least-squares line.

    The `labelled` points that lie furthest from the line get a label, where there is room.
    """
    xy = points[["x", "y"]].to_numpy(dtype=float)
    x_ends, y_ends = ends or (pad_range(xy[:, 0]), pad_range(xy[:, 1]))
    origin = np.array([x_ends[0], y_ends[0]])
    pixel = (np.array([x_ends[1], y_ends[1]]) - origin) / size
    pixels = (xy - origin) / pixel
    layers = []

    def frame_of(places: Floats) -> pd.DataFrame:
        return pd.DataFrame(origin + places * pixel, columns=["x", "y"])

    miss = pixels[:, 1] - pixels[:, 1].mean()
    if len(xy) > 2 and not is_constant(xy[:, 0]) and not is_constant(xy[:, 1]):
        line = np.polynomial.Polynomial.fit(pixels[:, 0], pixels[:, 1], 1)
        miss = pixels[:, 1] - line(pixels[:, 0])
        span = frame_of(np.column_stack([line.domain, line(line.domain)]))
        layers.append(
            layer(span, {"type": "line", "color": "#bbb", "strokeWidth": 1, "clip": True})
        )
    chosen = np.abs(miss).argsort()[::-1].argsort() < labelled
    names = [printable(label, LONGEST_LABEL) for label in points["label"]]
    shown = [name if is_chosen else "" for name, is_chosen in zip(names, chosen, strict=True)]
    centres, line_ends = place_labels(pixels, shown, size, LABEL_SIZE)
    leaders = frame_of(pixels).join(frame_of(line_ends).add_suffix("2")).dropna()
    if len(leaders):
        rule = {"type": "rule", "color": "#555", "strokeWidth": 0.5}
        layers.append(layer(leaders, rule, x2={"field": "x2"}, y2={"field": "y2"}))
    area = 40 if len(xy) < 150 and size[0] > 250 else 22 if len(xy) < 1000 else 8
    dot = {"type": "point", "filled": True, "size": area, "opacity": 0.85}
    layers.append(layer(points[["x", "y", "group"]], dot, **marks))
    if len(texts := frame_of(centres).assign(label=names).dropna()):
        text = {"type": "text", "fontSize": LABEL_SIZE, "baseline": "middle"}
        layers.append(layer(texts, text, text={"field": "label", "type": "nominal"}))
    x, y = axis("x", titles[0], x_ends, size[0]), axis("y", titles[1], y_ends, size[1])
    heading = {"title": _title_model(model, subtitle, size[0])} if model else {}
    return panel(layers, size, x=x, y=y) | heading


def _title_model(model: str, subtitle: str, width: int) -> dict[str, list[str]]:
    """Its readable name in as many lines as it needs, and under that its code."""
    name = describe_model(model)
    return {
        "text": textwrap.wrap(printable(name, 120), width // 7),
        "subtitle": [subtitle] if name == model else [printable(model), subtitle],
    }
