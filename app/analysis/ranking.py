"""Correlating the models with people on one set of items, and testing each against the best.

Only models that predict the same items are set side by side.
"""

from typing import Any

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import Floats, Mask
from wordlikeness.analysis.intervals import ALPHA, t_margin, t_test
from wordlikeness.analysis.jackknife import Clusters, Correlations, fisher_z
from wordlikeness.analysis.phrases import counted

MIN_FOR_R = 3
MIN_FOR_INTERVAL = 5


def rank_models(
    human: Floats,
    predicted: pd.DataFrame,
    clusters: Clusters,
    unit: str,
    without: str | None = None,
) -> pd.DataFrame:
    """A row for each model: r with its interval, rho, its standing, and the reason for any gap.

    `unit` is "item" or "pair". Which item of a pair comes first is arbitrary, so the r of pairs is
    that of every pair entered both ways round. `without` names what the predictions have lost.
    """
    centred = unit == "item"
    x, y = predicted.to_numpy(), human[:, None]
    fit = Correlations(x, y, centred)
    r = np.where(fit.n >= MIN_FOR_R, fit.r, np.nan)
    x_ranks, y_ranks = (_rank_values(values, fit.known, centred) for values in (x, y))
    rho = Correlations(x_ranks, y_ranks, centred).r
    margin, p = np.full(len(r), np.nan), np.full(len(r), np.nan)
    standing = np.full(len(r), "", dtype=object)
    enough = np.isfinite(r) & (fit.n >= MIN_FOR_INTERVAL)
    # A model without an r is not in the race, so it does not choose the items.
    common = find_common_items(fit.known[:, enough] if enough.any() else fit.known)
    partial = np.asarray(~fit.known[common].all(axis=0))
    unranked = np.full(len(r), "", dtype=object)
    if enough.any():
        error, freedom = clusters.error(fit.z_without_each)
        margin = np.where(enough, t_margin(error, freedom), np.nan)
        ranked = enough & ~partial
        best = int(np.argmax(np.where(ranked, r, -np.inf)))
        p = np.where(ranked, _test_against_best(best, x, y, clusters, centred), np.nan)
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
            # Imported here because it loads 30 MB, which scoring and exporting do without.
            from statsmodels.stats.multitest import multipletests

            p[tested] = multipletests(p[tested], method="simes-hochberg")[1]
        standing[tested] = np.where(p[tested] < ALPHA, "worse", "tied")
        standing[best] = "best"

    constant = f"The model predicts the same for every {unit} here"
    constant += f", apart from “{without}”" if without else ""
    reasons: list[tuple[Mask, Any]] = [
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


def find_common_items(predicted: Mask) -> Mask:
    """The items on which models are ranked. `predicted` is items by models.

    They are those of the model that predicts the most, so that a model with gaps takes no evidence
    from the others. Of several such sets, the one that most models share is taken.
    """
    if not predicted.size:
        return np.zeros(len(predicted), dtype=bool)
    sizes = predicted.sum(axis=0)
    widest = predicted[:, sizes == sizes.max()].T
    sharers = [(widest == items).all(axis=1).sum() for items in widest]
    common: Mask = widest[np.argmax(sharers)]
    return common


def find_partial_models(predicted: Mask) -> Mask:
    """For each model, whether it lacks any of the items on which the others are ranked."""
    return np.asarray(~predicted[find_common_items(predicted)].all(axis=0))


def _test_against_best(
    best: int, x: Floats, y: Floats, clusters: Clusters, centred: bool
) -> Floats:
    """Two-sided tests of each model's z against the best one's."""
    each, leader = Correlations(x, y, centred), Correlations(x[:, [best]], y, centred)
    error, freedom = clusters.error(lambda c: leader.z_without_each(c) - each.z_without_each(c))
    p = t_test(fisher_z(leader.r) - fisher_z(each.r), error + 1e-12, freedom)
    # Two models that differ only in scale have no gap and no error: they tie.
    return np.where(np.abs(leader.r - each.r) < 1e-9, 1, p)


def _rank_values(values: Floats, known: Mask, centred: bool) -> Floats:
    """Ranks in which values tie if only rounding parts them; signed ranks if not `centred`."""
    mantissa, exponent = np.frexp(np.where(known, values, np.nan))
    rounded = np.ldexp(np.round(mantissa * 2**34) / 2**34, exponent)
    ranks: Floats = pd.DataFrame(rounded if centred else np.abs(rounded)).rank().to_numpy()
    return ranks if centred else ranks * np.sign(rounded)
