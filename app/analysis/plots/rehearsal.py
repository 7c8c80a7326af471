"""Power, reliability, minutes and cost against the number of people."""

from typing import Any

import pandas as pd

from wordlikeness.analysis.plots import charts
from wordlikeness.analysis.plots.charts import Figure, layer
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
    guide, layers = {"type": "rule", "color": "#777", "strokeDash": [4, 3]}, []
    if name == "power":
        interval = {"y": y | {"field": "low"}, "y2": {"field": "high"}}
        layers.append(layer(pd.DataFrame({name: [ENOUGH]}), guide, y=y))
        layers.append(layer(table, {"type": "rule", "color": colour}, x=x, **interval))
    if enough := rehearsal.enough:
        layers.append(layer(pd.DataFrame({"participants": [enough.participants]}), guide, x=x))
    line = {"type": "line", "color": colour, "point": {"color": colour}}
    return charts.panel([*layers, layer(table, line, x=x, y=y)], (WIDTH, HEIGHT))
