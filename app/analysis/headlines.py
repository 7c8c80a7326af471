"""The sentence that a page of results begins with. It says no more than its table does."""

import math
from collections.abc import Callable

import pandas as pd

from wordlikeness.analysis.coding import OVERALL
from wordlikeness.analysis.comparison import Comparison
from wordlikeness.analysis.phrases import counted, format_figure, join_with_and

MOST_NAMED = 3


def summarise_scores(table: pd.DataFrame) -> str:
    """The top and bottom of `table`, whose first column names what has a `score`."""
    scores = table.set_index(table.columns[0])["score"].dropna()
    if len(scores) < 2:
        return ""
    highest, lowest = scores.max(), scores.min()
    if highest - lowest <= 1e-12:
        return f"All have the same score, {format_figure(highest)}."
    top, bottom = (_name_those_at(scores, end) for end in (highest, lowest))
    places = 2
    while format_figure(highest, places) == format_figure(lowest, places):
        places += 1
    return (
        f"The score is highest for {top} ({format_figure(highest, places)}) "
        f"and lowest for {bottom} ({format_figure(lowest, places)})."
    )


def summarise_comparison(
    comparison: Comparison, describe: Callable[[str], str], ceiling: float = math.nan
) -> str:
    """The best model over all items, and how many it cannot be told from. Empty if none is best."""
    overall = comparison.table[comparison.table["subset"] == OVERALL]
    leaders = overall[overall["standing"] == "best"]
    if leaders.empty:
        return ""
    best = leaders.iloc[0]
    figures = f"r = {format_figure(best['r'])}"
    if math.isfinite(best["low"]):
        figures += f", 95% interval {format_figure(best['low'])} to {format_figure(best['high'])}"
    claim = "the only model is" if len(overall) == 1 else "the highest correlation is that of"
    size = counted(best["n"], comparison.unit)
    sentences = [f"Over {size}, {claim} {describe(best['model'])} ({figures})."]
    if tied := int((overall["standing"] == "tied").sum()):
        sentences.append(f"These data cannot tell it from {counted(tied, 'other model')}.")
    if best["low"] <= 0 <= best["high"]:
        sentences.append("Its interval includes 0, so it may predict nothing.")
    if math.isfinite(ceiling):
        sentences.append(f"A perfect model could expect about {format_figure(ceiling)}.")
    return " ".join(sentences)


def _name_those_at(scores: pd.Series, value: float) -> str:
    names = [f"“{name}”" for name in scores.index[(scores - value).abs() <= 1e-12]]
    if len(names) > MOST_NAMED:
        return f"{names[0]} and {len(names) - 1:,} others"
    return join_with_and(names)
