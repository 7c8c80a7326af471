import itertools
import json
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wordlikeness.analysis.latex import latex_table
from wordlikeness.analysis.plots import figures
from wordlikeness.analysis.plots.charts import render
from wordlikeness.analysis.plots.labels import place_labels, text_width

pytestmark = pytest.mark.filterwarnings("error")

NAMES = ["nan", "pʰa", "שלום", "<b>&", "a'b\"c\\", "datum.x"]
ITEMS = pd.DataFrame(
    {"item": NAMES, "onset": [*"aabbcc"], "tail": [*"xyxyxy"], "a.b[0]": [*"ppqq", "", "q"]}
)
HUMAN = np.array([0.1, 0.3, 0.2, 0.6, 0.9, 0.7])
PREDICTIONS = ITEMS[["item"]].assign(
    **{"vl.bi:syl": np.array([1, 5, 2, 8, 6, 9]) * 1e-30, "flat": 2.0}
)


def every_figure(human, simulated=False):
    scores = ITEMS[["item"]].assign(score=human, low=human - 0.1, high=np.nan)
    effects = pd.DataFrame({"onset": NAMES, "effect": human, "sonority": [*"12345", ""]})
    shares = pd.DataFrame({"first": NAMES[:3], "second": NAMES[3:], "share": human[:3]}).dropna()
    coloured = {"style": figures.Style("a.b[0]", simulated=simulated)}
    return {
        "scores": figures.plot_scores(scores, items=ITEMS, **coloured),
        "model": figures.plot_model(scores, PREDICTIONS, ITEMS, "vl.bi:syl", **coloured),
        "pairs": figures.plot_pairs(shares, PREDICTIONS, ITEMS, "flat", **coloured),
        1: figures.plot_onset_effects(effects, **coloured),
        2: figures.plot_two_studies(scores, scores, ITEMS, **coloured),
        3: figures.plot_models_by_item(scores, PREDICTIONS, ITEMS, **coloured),
        4: figures.plot_models_by_onset(scores, PREDICTIONS, ITEMS, **coloured),
    }


def texts(chart):
    svg = ElementTree.fromstring(render(chart, "svg"))
    return ["".join(text.itertext()) for text in svg.iter("{http://www.w3.org/2000/svg}text")]


def plotted(chart):
    panel = chart.to_dict(validate=False)["vconcat"][0]["hconcat"][0]
    [points] = [layer for layer in panel["layer"] if layer["mark"]["type"] == "point"]
    return pd.DataFrame(json.loads(points["data"]["values"]))


@pytest.mark.parametrize(
    "human", [HUMAN, np.full(6, np.nan), np.full(6, 0.5), np.array([0.5, *[np.nan] * 5])]
)
def test_every_figure_draws_with_any_data_and_carries_the_simulated_mark(human):
    for chart in every_figure(human, simulated=True).values():
        shown = texts(chart)
        assert "Simulated data" in shown and "NaN" not in shown and len(shown) > 1


def test_users_text_is_shown_as_typed():
    drawn = every_figure(HUMAN)
    for name in ("scores", "model"):
        alt.Root.validate(drawn[name].to_dict(validate=False))
        shown = texts(drawn[name])
        assert {*NAMES, "a.b[0]", "p", "q", "(blank)"} <= set(shown)
        assert "Simulated data" not in shown


def test_figure_4_plots_onset_means_after_taking_out_tails():
    points = plotted(every_figure(HUMAN)[4])
    # The tails' means are 3 and 22/3, and each onset has both tails.
    assert points["y"].tolist() == pytest.approx(stats.zscore([3, 5, 7.5], ddof=1))
    assert points["x"].tolist() == pytest.approx(stats.zscore([0.2, 0.4, 0.8], ddof=1))


def test_figure_2_averages_only_the_items_that_both_studies_have():
    one, other = (ITEMS[["item"]].assign(score=values) for values in (HUMAN, np.arange(6.0)))
    points = plotted(figures.plot_two_studies(one, other[1:], ITEMS))
    assert points.loc[0, ["x", "y"]].tolist() == [0.3, 1]


def test_pdf_png_and_more_than_5000_rows():
    chart = every_figure(HUMAN)["model"]
    assert render(chart, "pdf").startswith(b"%PDF") and render(chart, "png")[1:4] == b"PNG"
    many = pd.DataFrame({"item": np.arange(5001).astype(str), "score": np.arange(5001.0)})
    assert render(figures.plot_scores(many), "svg").count(b"<path") > 5000


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)), min_size=1, max_size=20))
def test_labels_cover_neither_one_another_nor_a_point(places):
    points = np.array(places) + 50.0
    centres, _ = place_labels(points, ["blick"] * len(points), (200, 200), 10)
    box = np.array([text_width("blick", 10), 10])
    placed = centres[np.isfinite(centres[:, 0])]
    assert len(placed) >= min(len(points), 2)
    assert not any((abs(a - b) < box).all() for a, b in itertools.combinations(placed, 2))
    assert not (abs(placed[:, None] - points) < box / 2).all(axis=2).any()


def test_a_latex_table_escapes_text_and_rounds_numbers():
    frame = pd.DataFrame(
        {
            "my_item": ["[a]&\\input{x}%", "nan"],
            "n": [3, 0],
            "r": [-0.001, np.nan],
            "p": [1e-5, 0.5],
        }
    )
    lines = latex_table(frame, "50% of $", simulated=True).splitlines()
    assert r"{[}a]\&\textbackslash{}input\{x\}\% & 3 & $0.00$ & $<0.001$ \\" in lines
    assert r"nan & 0 & -- & $0.500$ \\" in lines
    assert r"my\_item & n & r & p \\" in lines and r"\caption{50\% of \$}" in lines
    assert r"\multicolumn{4}{l}{\textbf{Simulated data}} \\" in lines
    assert "Simulated" not in latex_table(frame)
    assert r"\end{longtable}" in latex_table(pd.concat([frame] * 21))
