"""How well each model's predictions correlate with people's judgements: the paper's Table V."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import (
    OVERALL,
    Floats,
    Levels,
    Mask,
    attribute_codes,
    code_pairs,
    list_subsets,
)
from wordlikeness.analysis.jackknife import Clusters, Correlations, cluster_columns
from wordlikeness.analysis.phrases import counted
from wordlikeness.analysis.predictors import (
    align_predictions,
    align_scores,
    locate_pairs,
    subtract_means,
    subtract_within_pairs,
    varies_only_with,
)
from wordlikeness.analysis.ranking import MIN_FOR_R, rank_models
from wordlikeness.models.errors import UserError

MAX_SUBSETS = 500
COLUMNS = ["model", "subset", "n", "r", "low", "high", "rho", "p_vs_best", "standing", "reason"]


@dataclass(frozen=True)
class Comparison:
    """`table` has COLUMNS, a row for each model and subset; `rho` is Spearman's correlation.

    `standing` is "best", "tied" (cannot be told from the best), "worse" or "" (not tested), by
    `p_vs_best`, which has Hochberg's correction within the subset.
    `reason` explains a missing number. `partial` marks the rows of `table` whose model lacks some
    of the items on which the others are ranked; such a model is neither ranked nor tested.
    """

    table: pd.DataFrame
    generalises: dict[str, str]  # for each subset, what its intervals generalise over
    notes: list[str]
    partial: Mask
    unit: str = "item"  # what `n` counts

    @property
    def sizes(self) -> dict[str, int]:
        """For each subset, the most that any model predicts."""
        return dict(self.table.groupby("subset", sort=False)["n"].max().items())

    def pivot(self, statistic: str = "r") -> pd.DataFrame:
        """The paper's layout: `model`, then a column for each subset.

        It has no room for `n`, so a figure that rests on other items than its column's is left out.
        """
        table = self.table.assign(shown=self.table[statistic].mask(self.partial))
        wide = table.pivot(index="model", columns="subset", values="shown")
        wide = wide.reindex(index=table["model"].unique(), columns=[*self.generalises])
        return wide.rename_axis(index="model", columns="subset").reset_index(allow_duplicates=True)

    def pick_best(self, family: Mapping[str, str]) -> list[str]:
        """The model of each `family` with the highest overall r, of those that can be ranked."""
        table = self.table[~self.partial & (self.table["subset"] == OVERALL)].dropna(subset="r")
        best = table.groupby(table["model"].map(family), sort=False)["r"].idxmax()
        return list(table.loc[best, "model"])

    def pick_leaders(self, family: Mapping[str, str]) -> list[str]:
        """One model of every `family`, best first. Those that cannot be ranked come last."""
        overall = self.table[self.table["subset"] == OVERALL].set_index("model")["r"]
        leaders = sorted(self.pick_best(family), key=overall.get, reverse=True)
        by_family = {family[model]: model for model in leaders}
        for model in overall.index:
            by_family.setdefault(family[model], model)
        return list(by_family.values())


def compare_models(
    human: pd.DataFrame,
    predictions: pd.DataFrame,
    items: pd.DataFrame,
    *,
    by: str | None = None,
    levels: Levels | None = None,
    clusters: Sequence[str] | None = None,
    without: str | None = None,
) -> Comparison:
    """Correlate people's judgements with each model, within each level of `by` and overall.

    `human` is `item,score` or, for pairs that give no scores, `first,second,share`; each pair's
    share is then compared with its difference in predictions. `predictions` has `item` and a column
    for each model. `clusters` are one or two crossed columns; by default, "onset" and "tail".
    `without` names a column, usually "tail", whose contribution is taken out of items' predictions.
    """
    if by and len(attribute_codes(items, by)[0]) > MAX_SUBSETS:
        raise UserError(
            f"“{by}” has more than {MAX_SUBSETS} values. Choose a column that groups the items."
        )
    predicted, groups = align_predictions(predictions, items), list_subsets(items, by, levels)
    columns = cluster_columns(items, clusters)
    if "share" in human:
        first, second = locate_pairs(human, items)
        unit, without, judged = "pair", None, human["share"].to_numpy(dtype=float) - 0.5
        predicted = subtract_within_pairs(predicted, first, second)
        groups = [(name, members[first] & members[second]) for name, members in groups]
        size = 2 * len(items)  # blank cells are clusters too
        columns = {name: code_pairs(own[first], own[second], size) for name, own in columns.items()}
        notes = ["Each pair's difference in predictions is compared with its share of choices."]
    else:
        unit, judged = "item", align_scores(human, items)
        notes = _describe_left_out(judged, items, by)
    adjusted = subtract_means(predicted, items, without) if without else predicted

    parts, generalises = [], {}
    for name, members in groups:
        rows = members & np.isfinite(judged)
        values = adjusted[rows]
        if without:
            # Subtracting the means of a wider set must not lend variation to a model that has none.
            flat = varies_only_with(predicted[rows], attribute_codes(items, without)[1][rows])
            values = values.mask(values.notna() & flat, 0.0)
        within = Clusters.of({key: codes[rows] for key, codes in columns.items()}, rows.sum(), unit)
        parts.append(rank_models(judged[rows], values, within, unit, without).assign(subset=name))
        generalises[name] = within.sentence
    notes += [
        f"{model} has no finite prediction for {counted(missing, unit)}, left out of its rows."
        for model, missing in adjusted[np.isfinite(judged)].isna().sum().items()
        if missing
    ]
    table = pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)
    return Comparison(table[COLUMNS], generalises, notes, table["partial"].to_numpy(), unit)


def find_worst_items(
    scores: pd.DataFrame, predictions: pd.DataFrame, items: pd.DataFrame, count: int = 5
) -> pd.DataFrame:
    """`model,item,score,prediction,error`: the `count` of `items` that each model most misjudges.

    error = z-scored prediction - z-scored score, so it is positive where the model likes an item
    more than people do. A model without an r has no rows.
    """
    human, predicted = align_scores(scores, items), align_predictions(predictions, items)
    fit = Correlations(predicted.to_numpy(), human[:, None])
    errors = (fit.x - fit.y) * np.sqrt(np.maximum(fit.n - 1, 0))
    names, values = items["item"].to_numpy(), predicted.to_numpy()
    rows = [
        (model, names[row], human[row], values[row, column], errors[row, column])
        for column, model in enumerate(predicted.columns)
        if np.isfinite(fit.r[column]) and fit.n[column] >= MIN_FOR_R
        for row in np.argsort(-np.abs(errors[:, column]), kind="stable")[:count]
        if fit.known[row, column]
    ]
    return pd.DataFrame(rows, columns=["model", "item", "score", "prediction", "error"])


def _describe_left_out(scores: Floats, items: pd.DataFrame, by: str | None) -> list[str]:
    notes = []
    if unscored := int(np.isnan(scores).sum()):
        notes.append(f"The comparison leaves out {counted(unscored, 'item')} without a score.")
    if by and (blank := int((attribute_codes(items, by)[1] < 0).sum())):
        notes.append(f"Only “overall” includes the {counted(blank, 'item')} with no “{by}”.")
    return notes
