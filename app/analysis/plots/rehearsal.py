"""Power, reliability, minutes and cost against the number of people."""

from typing import Any

import pandas as pd

from wordlikeness.analysis.plots import charts
from wordlikeness.analysis.plots.charts import Figure
from wordlikeness.analysis.rehearsal.power import Rehearsal
from wordlikeness.analysis.rehearsal.sentences import ENOUGH

WIDTH, HEIGHT = 300, 190
TITLES = {
    "power": "Power, with its 95% interval",
    "reliability": "Reliability of the items' scores",
    "minutes": "Minutes of all participants",
    "cost": "Cost, with the fee",
}


def plot_rehearsal(rehearsal: Rehearsal) -> Figure:
    """A panel for each, with a line at the smallest number that reaches 80%."""
    return charts.figure([_draw(rehearsal, name) for name in TITLES], simulated=True, columns=2)


def _draw(rehearsal: Rehearsal, name: str) -> dict[str, Any]:
    table, colour = rehearsal.table, charts.COLOURS[0]
    top = 1.0 if name in ("power", "reliability") else float(table[name].max()) or 1.0
    x = charts.axis("participants", "Participants", [0, table["participants"].max() * 1.05], WIDTH)
    y = charts.axis(name, TITLES[name], [0, 1.04 * top], HEIGHT)
    layers: list[dict[str, Any]] = []

    def layer(frame: pd.DataFrame, mark: dict[str, Any], **encoding: Any) -> None:
        layers.append({"data": charts.inline(frame), "mark": mark, "encoding": encoding})

    guide = {"type": "rule", "color": "#777", "strokeDash": [4, 3]}
    if name == "power":
        layer(pd.DataFrame({name: [ENOUGH]}), guide, y=y)
        interval = {"y": y | {"field": "low"}, "y2": {"field": "high"}}
        layer(table, {"type": "rule", "color": colour}, x=x, **interval)
    if rehearsal.enough:
        layer(pd.DataFrame({"participants": [rehearsal.enough.participants]}), guide, x=x)
    layer(table, {"type": "line", "color": colour, "point": {"color": colour}}, x=x, y=y)
    return {"layer": layers, "width": WIDTH, "height": HEIGHT}
