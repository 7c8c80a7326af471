"""Scores from options and from coded forms: the share of one answer, or of right answers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import code_ratings, count_distinct, ratio, totals
from wordlikeness.analysis.intervals import count_tosses, wilson_interval
from wordlikeness.analysis.scores.ratings import estimate_mean
from wordlikeness.analysis.scores.table import Groups, Scores, describe_unanswered

CORRECT = "correct"


@dataclass(frozen=True)
class Tally:
    """Which answers count towards a share."""

    column: str
    options: tuple[str, ...]  # all that the column can hold
    counted: str | None  # None: the right answer, as the column `correct` marks it
    has_key: bool = False  # an upload's own column `correct` is no such mark

    @property
    def label(self) -> str:
        return "Share correct" if self.counted is None else f"Share of “{self.counted}”"

    def mark(self, responses: pd.DataFrame) -> pd.DataFrame:
        """The responses as ratings of 1 and 0."""
        if self.counted is None:
            marks = responses[CORRECT].astype(float)
        else:
            given = responses[self.column]
            marks = (given == self.counted).astype(float).where(given.notna())
        return responses[["participant", "item"]].assign(rating=marks)


def score_shares(
    responses: pd.DataFrame, items: pd.DataFrame, groups: Groups, tally: Tally
) -> Scores:
    """Beside the score stand each option's share, `share_KEY`, and any share `correct`."""
    marks, size = code_ratings(tally.mark(responses), items), groups.count
    group = groups.of_item[marks.item]
    n = totals(group, size)
    people = count_distinct(group, size, marks.participant)
    share, _, high = estimate_mean(marks, groups)
    if groups.sample is None:
        tosses = np.where(n == people, n, count_tosses(share, high, n, people))
    else:
        judged = groups.sum_items((totals(marks.item, len(items)) > 0).astype(float))
        tosses = count_tosses(share, high, n, np.minimum(people, judged))
    table = groups.tabulate(n, wilson_interval(share, tosses))

    others = {f"share_{key}": Tally(tally.column, (), key) for key in tally.options}
    if tally.counted is not None and tally.has_key:
        others[CORRECT] = Tally(tally.column, (), None)
    for name, other in others.items():
        marked = code_ratings(other.mark(responses), items)
        own = groups.of_item[marked.item]
        table[name] = ratio(totals(own, size, marked.rating), totals(own, size))[:-1]
    beside = {name: other.label for name, other in others.items() if other.label != tally.label}
    notes = describe_unanswered(table)
    return Scores(table, "share", None, marks.people, notes, title=tally.label, beside=beside)


def count_forms(responses: pd.DataFrame, items: pd.DataFrame, column: str) -> pd.DataFrame:
    """`item,COLUMN,n,share,low,high`: each item's forms, the commonest first.

    A `category` comes last, if the responses have one. Wilson's interval counts people, not trials.
    """
    keys = ["item", column, *(["category"] if "category" in responses else [])]
    forms = responses.groupby(keys).size().rename("n").reset_index()
    of_item = responses.groupby("item")["participant"]
    share = forms["n"].to_numpy(dtype=float) / forms["item"].map(of_item.size()).to_numpy(float)
    people = forms["item"].map(of_item.nunique()).to_numpy(float)
    forms["share"], forms["low"], forms["high"] = wilson_interval(share, people)
    order = np.lexsort((-forms["n"], pd.Index(items["item"]).get_indexer(forms["item"])))
    columns = ["item", column, "n", "share", "low", "high", *keys[2:]]
    return forms.iloc[order][columns].reset_index(drop=True)
