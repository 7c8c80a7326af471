"""The table of scores, and what ratings and choices share in filling it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from wordlikeness.analysis.coding import Codes, Floats, Levels, attribute_codes, ratio, totals
from wordlikeness.analysis.intervals import Estimate
from wordlikeness.analysis.phrases import counted
from wordlikeness.analysis.scores.item_sampling import ItemSample

Measure = Literal["mean", "adjusted_mean", "z", "proportion_won", "strength", "share"]

MEASURE_LABELS: dict[Measure, str] = {
    "mean": "Mean rating",
    "adjusted_mean": "Mean rating less rater leniency",
    "z": "Mean z-scored rating",
    "proportion_won": "Proportion won",
    "strength": "Bradley-Terry strength",
    "share": "Share",
}


@dataclass(frozen=True)
class Scores:
    """`table` is `item,n,score,low,high`, then `C,C_low,C_high`, where C is `companion`.

    Shares have no companion. An adjusted mean has the plain `mean` last. For an attribute the
    first column is `level`. `notes` explain every missing number.
    """

    table: pd.DataFrame
    measure: Measure  # what `score` is
    companion: Measure | None
    participants: int
    notes: list[str]
    connected: bool = True  # if not, nothing has a score: use `compute_pair_shares`
    title: str = ""  # of the score, where its measure does not say enough
    beside: dict[str, str] = field(default_factory=dict)  # the label of each further share

    @property
    def label(self) -> str:
        return self.title or MEASURE_LABELS[self.measure]


@dataclass(frozen=True)
class Groups:
    """What is scored: single items, or the levels of an attribute.

    Items with a blank cell form one more group, the last, which is computed and left out.
    """

    labels: pd.DataFrame  # the table's first column
    of_item: Codes
    sample: ItemSample | None  # None: each group is one item, and stands only for itself

    @classmethod
    def of(cls, items: pd.DataFrame, by: str | None, levels: Levels | None) -> "Groups":
        if by is None:
            return cls(pd.DataFrame({"item": items["item"].array}), np.arange(len(items)), None)
        names, codes = attribute_codes(items, by, levels)
        codes = np.where(codes < 0, len(names), codes)
        labels = pd.DataFrame({"level": pd.Series(names, dtype=str)})
        return cls(labels, codes, ItemSample.of(items, codes, len(names) + 1))

    @property
    def count(self) -> int:
        return len(self.labels) + 1

    def sum_items(self, values: Floats) -> Floats:
        return totals(self.of_item, self.count, values)

    def tabulate(
        self,
        n: Floats,
        score: Estimate,
        companion: Measure | None = None,
        beside: Estimate | None = None,
    ) -> pd.DataFrame:
        names = ("score", "low", "high", f"{companion}", f"{companion}_low", f"{companion}_high")
        columns: dict[str, Floats] = {
            name: np.where(n > 0, values, np.nan)[:-1]
            for name, values in zip(names, (*score, *(beside or ())), strict=False)
        }
        return self.labels.assign(n=n[:-1].astype(int), **columns)


def describe_unanswered(table: pd.DataFrame) -> list[str]:
    missing = int((table["n"] == 0).sum())
    if not missing:
        return []
    if missing == len(table):
        return ["There are no answers yet, so there are no scores."]
    return [f"No score for {counted(missing, table.columns[0])} without answers."]


def variance_over_participants(
    group: Codes, size: int, participant: Codes, residual: Floats
) -> tuple[Floats, Floats]:
    """The variance of each group's sum, with participants as the units; and their number."""
    sums = sparse.csr_array(
        (residual, (group, participant)), (size, participant.max(initial=0) + 1)
    )
    people = np.diff(sums.indptr).astype(float)
    return ratio(sums.power(2).sum(axis=1) * people, people - 1), people
