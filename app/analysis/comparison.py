"""How well each model's predictions correlate with people's judgements: the paper's Table V."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit
from statsmodels.stats.multitest import multipletests

from wordlikeness.analysis.coding import (
    CONFIDENCE,
    ROUNDING,
    UPPER_QUANTILE,
    Codes,
    Floats,
    Levels,
    Mask,
    attribute_codes,
    counted,
    is_constant,
    ratio,
    subsets,
)
from wordlikeness.analysis.jackknife import Clusters, Correlations, cluster_columns, fisher_z
from wordlikeness.analysis.ranking import find_common_items
from wordlikeness.models.errors import UserError

MIN_FOR_R = 3
MIN_FOR_INTERVAL = 5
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


def aligned(frame: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """The numbers of a frame with an `item` column, in the order of `items`. Infinity is NaN."""
    numbers = frame.set_index("item").reindex(items["item"]).astype(float)
    return numbers.where(np.isfinite(numbers)).reset_index(drop=True)


def human_scores(scores: pd.DataFrame, items: pd.DataFrame) -> Floats:
    values: Floats = aligned(scores[["item", "score"]], items)["score"].to_numpy()
    return values


def compare_models(
    scores: pd.DataFrame,
    predictions: pd.DataFrame,
    items: pd.DataFrame,
    *,
    by: str | None = None,
    levels: Levels | None = None,
    clusters: Sequence[str] | None = None,
    without: str | None = None,
) -> Comparison:
    """Correlate `scores` (`item,score`) with each model, within each level of `by` and overall.

    `clusters` are one or two crossed columns; by default, "onset" and "tail" if there are such.
    `without` names a column, usually "tail", whose contribution is taken out of the predictions.
    """
    human = human_scores(scores, items)
    raw = aligned(predictions, items)
    adjusted = aligned(without_means(predictions, items, without), items) if without else raw
    columns = cluster_columns(items, clusters)
    parts, generalises = [], {}
    for name, rows in _subsets(items, by, levels):
        rows = rows & np.isfinite(human)
        predicted = adjusted[rows]
        if without:
            # Subtracting the means of a wider set must not lend variation to a model that has none.
            flat = _varies_only_with(raw[rows], attribute_codes(items, without)[1][rows])
            predicted = predicted.mask(predicted.notna() & flat, 0.0)
        within = Clusters.of({key: codes[rows] for key, codes in columns.items()}, rows.sum())
        parts.append(_compare(human[rows], predicted, within, "item", without).assign(subset=name))
        generalises[name] = within.sentence
    notes = []
    if unscored := int(np.isnan(human).sum()):
        notes.append(f"The comparison leaves out {counted(unscored, 'item')} without a score.")
    if by and (blank := int((attribute_codes(items, by)[1] < 0).sum())):
        notes.append(f"Only “overall” includes the {counted(blank, 'item')} with no “{by}”.")
    return _assemble(parts, generalises, notes + _gaps(adjusted[np.isfinite(human)]), "item")


def compare_pairs(
    shares: pd.DataFrame,
    predictions: pd.DataFrame,
    items: pd.DataFrame,
    *,
    by: str | None = None,
    levels: Levels | None = None,
    clusters: Sequence[str] | None = None,
) -> Comparison:
    """Correlate each pair's difference in predictions with its share of choices (`pair_shares`).

    Which item comes first is arbitrary, so r is that of every pair entered both ways round.
    A pair belongs to a subset if both of its items do.
    """
    first, second = _pair_rows(shares, items)
    differences = pair_differences(shares, predictions, items)
    lead = shares["share"].to_numpy(dtype=float) - 0.5
    columns = {
        name: np.minimum(codes[first], codes[second]) * 2 * len(items)
        + np.maximum(codes[first], codes[second])
        for name, codes in cluster_columns(items, clusters).items()
    }
    parts, generalises = [], {}
    for name, members in _subsets(items, by, levels):
        rows = members[first] & members[second]
        within = Clusters.of({key: c[rows] for key, c in columns.items()}, rows.sum(), "pair")
        parts.append(_compare(lead[rows], differences[rows], within, "pair").assign(subset=name))
        generalises[name] = within.sentence
    note = "Each pair's difference in predictions is compared with its share of choices."
    return _assemble(parts, generalises, [note], "pair")


def pair_differences(
    shares: pd.DataFrame, predictions: pd.DataFrame, items: pd.DataFrame
) -> pd.DataFrame:
    """For each row of `shares` and each model, the first item's prediction less the second's."""
    predicted = aligned(predictions, items)
    first, second = (predicted.to_numpy()[rows] for rows in _pair_rows(shares, items))
    equal = np.isclose(first, second, rtol=ROUNDING, atol=0)
    return pd.DataFrame(np.where(equal, 0, first - second), columns=predicted.columns)


def without_means(predictions: pd.DataFrame, items: pd.DataFrame, column: str) -> pd.DataFrame:
    """Each prediction less the model's mean for all items with the same value of `column`."""
    codes = attribute_codes(items, column)[1]
    predicted = aligned(predictions, items)
    means = predicted.groupby(np.where(codes < 0, np.nan, codes)).transform("mean")
    rest = predicted - means
    rest = rest.mask(rest.abs() <= ROUNDING * predicted.abs(), 0.0)
    rest.insert(0, "item", items["item"].array)
    return rest


def worst_items(
    scores: pd.DataFrame, predictions: pd.DataFrame, items: pd.DataFrame, count: int = 5
) -> pd.DataFrame:
    """`model,item,score,prediction,error`: the `count` of `items` that each model most misjudges.

    error = z-scored prediction - z-scored score, so it is positive where the model likes an item
    more than people do. A model without an r has no rows.
    """
    human, predicted = human_scores(scores, items), aligned(predictions, items)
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


def table_v(comparison: Comparison, value: str = "r") -> pd.DataFrame:
    """The paper's layout: `model`, then a column for each subset.

    It has no room for `n`, so a figure that rests on other items than its column's is left out.
    """
    table = comparison.table.assign(shown=comparison.table[value].mask(comparison.partial))
    wide = table.pivot(index="model", columns="subset", values="shown")
    wide = wide.reindex(index=table["model"].unique(), columns=[*comparison.generalises])
    return wide.rename_axis(index="model", columns=None).reset_index(allow_duplicates=True)


def _subsets(items: pd.DataFrame, by: str | None, levels: Levels | None) -> list[tuple[str, Mask]]:
    if by and len(attribute_codes(items, by)[0]) > MAX_SUBSETS:
        raise UserError(
            f"“{by}” has more than {MAX_SUBSETS} values. Choose a column that groups the items."
        )
    return subsets(items, by, levels)


def _pair_rows(shares: pd.DataFrame, items: pd.DataFrame) -> tuple[Codes, Codes]:
    names = pd.Index(items["item"])
    return names.get_indexer(shares["first"]), names.get_indexer(shares["second"])


def _varies_only_with(predicted: pd.DataFrame, codes: Codes) -> Mask:
    groups = predicted.groupby(codes)
    if groups.ngroups == len(predicted):  # no value is shared, so only a constant can be known
        return np.array(
            [is_constant(column.dropna().to_numpy()) for _, column in predicted.items()]
        )
    flat: Mask = (
        (groups.max() - groups.min()).max() <= ROUNDING * predicted.abs().max()
    ).to_numpy()
    return flat


def _gaps(predicted: pd.DataFrame) -> list[str]:
    return [
        f"{model} has no finite prediction for {counted(missing, 'item')}, left out of its rows."
        for model, missing in predicted.isna().sum().items()
        if missing
    ]


def _assemble(
    parts: list[pd.DataFrame], generalises: dict[str, str], notes: list[str], unit: str
) -> Comparison:
    table = pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)
    return Comparison(table[COLUMNS], generalises, notes, table["partial"].to_numpy(), unit)


def _compare(
    human: Floats,
    predicted: pd.DataFrame,
    clusters: Clusters,
    unit: str,
    without: str | None = None,
) -> pd.DataFrame:
    centred = unit == "item"
    x, y = predicted.to_numpy(), human[:, None]
    fit = Correlations(x, y, centred)
    r = np.where(fit.n >= MIN_FOR_R, fit.r, np.nan)
    rho = Correlations(_ranks(x, fit.known, centred), _ranks(y, fit.known, centred), centred).r
    margin, p = np.full(len(r), np.nan), np.full(len(r), np.nan)
    standing = np.full(len(r), "", dtype=object)
    enough = np.isfinite(r) & (fit.n >= MIN_FOR_INTERVAL)
    # A model without an r is not in the race, so it does not choose the items.
    common = find_common_items(fit.known[:, enough] if enough.any() else fit.known)
    partial = ~fit.known[common].all(axis=0)
    unranked = np.full(len(r), "", dtype=object)
    if enough.any():
        error, freedom = clusters.error(fit.z_without_each)
        margin = np.where(enough, stdtrit(freedom, UPPER_QUANTILE) * error, np.nan)
        ranked = enough & ~partial
        best = int(np.argmax(np.where(ranked, r, -np.inf)))
        p = np.where(ranked, _p_against(best, x, y, clusters, centred), np.nan)
        best_there = Correlations(np.where(fit.known, x[:, [best]], np.nan), y, centred)
        for model in np.flatnonzero(partial):
            unranked[model] = (
                f"Not ranked: {predicted.columns[model]} predicts only "
                f"{fit.known[common, model].sum():,} of the {counted(common.sum(), unit)} here."
            )
            if np.isfinite(rival := best_there.r[model]):
                unranked[model] += f" On those, {predicted.columns[best]} has r = {rival:z.2f}."
        p[best] = np.nan
        if (tested := np.isfinite(p)).any():
            p[tested] = multipletests(p[tested], method="simes-hochberg")[1]
        standing[tested] = np.where(p[tested] < 1 - CONFIDENCE, "worse", "tied")
        standing[best] = "best"

    constant = f"The model predicts the same for every {unit} here"
    constant += f", apart from “{without}”" if without else ""
    reasons = [
        (
            fit.n < MIN_FOR_R,
            f"A correlation needs {MIN_FOR_R} {unit}s with judgements and predictions.",
        ),
        (~fit.y_varies, f"People judged every {unit} here alike, so there is no r."),
        (np.isnan(r), f"{constant if centred else 'The model ties every pair'}, so it has no r."),
        (~enough, f"An interval needs at least {MIN_FOR_INTERVAL} {unit}s."),
        (partial, unranked),
        (np.isnan(margin), f"No interval or test: r rests on a single {unit} or cluster of them."),
        (standing == "", "No test: the best model's r rests on too little to compare with."),
    ]
    return pd.DataFrame(
        {
            "model": predicted.columns,
            "n": fit.n,
            "r": r,
            "low": np.minimum(np.tanh(fisher_z(r) - margin), r),
            "high": np.maximum(np.tanh(fisher_z(r) + margin), r),
            "rho": np.where(np.isfinite(r), rho, np.nan),
            "p_vs_best": p,
            "standing": standing.astype(str),
            "partial": partial,
            "reason": np.select(
                [when for when, _ in reasons], [why for _, why in reasons], ""
            ).astype(str),
        }
    )


def _p_against(best: int, x: Floats, y: Floats, clusters: Clusters, centred: bool) -> Floats:
    """Two-sided tests of each model's z against the best one's, on the rows that both predict."""
    shared = np.where(np.isfinite(x) & np.isfinite(x[:, [best]]), y, np.nan)
    each, leader = Correlations(x, shared, centred), Correlations(x[:, [best]], shared, centred)
    error, freedom = clusters.error(lambda c: leader.z_without_each(c) - each.z_without_each(c))
    gap = np.abs(fisher_z(leader.r) - fisher_z(each.r))
    # Two models that differ only in scale have no gap and no error: they tie.
    p: Floats = np.where(
        np.abs(leader.r - each.r) < 1e-9, 1, 2 * stdtr(freedom, -ratio(gap, error + 1e-12))
    )
    return p


def _ranks(values: Floats, known: Mask, centred: bool) -> Floats:
    """Ranks in which values tie if only rounding parts them; signed ranks if not `centred`."""
    mantissa, exponent = np.frexp(np.where(known, values, np.nan))
    rounded = np.ldexp(np.round(mantissa * 2**34) / 2**34, exponent)
    ranks: Floats = pd.DataFrame(rounded if centred else np.abs(rounded)).rank().to_numpy()
    return ranks if centred else ranks * np.sign(rounded)
