"""A regression of scores on several models together, which shows what each adds to the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

from wordlikeness.analysis.coding import Codes, Floats, Mask, is_constant
from wordlikeness.analysis.intervals import ALPHA, t_margin, t_test
from wordlikeness.analysis.jackknife import Clusters, Correlations, cluster_columns
from wordlikeness.analysis.phrases import counted
from wordlikeness.analysis.predictors import align_predictions, align_scores
from wordlikeness.analysis.ranking import find_common_items

COLUMNS = ["model", "beta", "se", "low", "high", "p", "added_r2", "vif", "reason"]
COLLINEAR_VIF = 10
LEAST_SHARE_OF_ITEMS = 0.9
SPARE_ITEMS = 3  # beyond one for each model


@dataclass(frozen=True)
class JointFit:
    """`table` has COLUMNS, a row for each model; `reason` explains a missing number.

    `beta` is in SDs of the score for each SD of the prediction. `added_r2` is what R² loses
    without the model, and `vif` how many times the other models inflate its variance.
    """

    table: pd.DataFrame
    n: int
    r2: float
    adjusted_r2: float
    notes: list[str]


def regress_on_models(
    scores: pd.DataFrame,
    predictions: pd.DataFrame,
    items: pd.DataFrame,
    *,
    clusters: Sequence[str] | None = None,
) -> JointFit:
    """Least squares on every model in `predictions`, over those of `items` that all predict.

    A model that would cost the others more than a tenth of the items is left out.
    Standard errors come from the same jackknife over clusters as the correlations' intervals.
    """
    human, predicted = align_scores(scores, items), align_predictions(predictions, items)
    known = predicted.notna().to_numpy() & np.isfinite(human)[:, None]
    common = find_common_items(known)
    rows, admitted = _admit_models(known, common)
    n = int(rows.sum())
    table = pd.DataFrame({"model": predicted.columns}).reindex(columns=COLUMNS).assign(reason="")

    def refused(why: str) -> JointFit:
        return JointFit(table.assign(reason=why), n, np.nan, np.nan, [why])

    if n < len(admitted) + SPARE_ITEMS:
        return refused(
            f"This regression needs at least {len(admitted) + SPARE_ITEMS} items with scores, "
            f"and there are {n}."
        )
    if is_constant(human[rows]):
        return refused("People judged every item here alike, so there is nothing to explain.")
    unit = Correlations(predicted.to_numpy()[rows], human[rows, None])
    kept: list[int] = []
    for model in range(len(table)):
        if model not in admitted:
            table.loc[model, "reason"] = (
                f"Left out: it predicts only {known[common, model].sum():,} of the "
                f"{common.sum():,} items, and the others would lose the rest."
            )
        elif not unit.x_varies[model]:
            table.loc[model, "reason"] = "Left out: it predicts the same for every item here."
        elif np.linalg.svd(unit.x[:, [*kept, model]], compute_uv=False).min() < 1e-6:
            table.loc[model, "reason"] = "Left out: it only repeats the models above it."
        else:
            kept.append(model)
    if not kept:
        return refused("No model's predictions vary here.")

    design = np.column_stack([np.full(n, n**-0.5), unit.x[:, kept]])
    fit = OLS(unit.y[:, 0], design).fit()
    # With columns of length 1, the diagonal of (X'X)⁻¹ is the variance inflation factor.
    beta, vif = fit.params[1:], np.diag(fit.normalized_cov_params)[1:]
    columns = {name: codes[rows] for name, codes in cluster_columns(items, clusters).items()}
    within = Clusters.of(columns, n)
    error, freedom = within.error(
        lambda codes: _shift_without_each(design, fit.resid, codes)[:, 1:]
    )
    error = np.where(fit.rsquared < 1 - 1e-12, error, np.nan)
    margin, p = t_margin(error, freedom), t_test(beta, error, freedom)
    numbers = [beta, error, beta - margin, beta + margin, p, beta**2 / vif, vif]
    table.loc[kept, COLUMNS[1:-1]] = np.column_stack(numbers)
    table.loc[table["beta"].notna() & table["se"].isna(), "reason"] = (
        "No interval: the fit is exact, or this weight rests on a single item or cluster of them."
    )
    notes = [*_describe_fit(table, fit.rsquared), within.sentence]
    if lost := common.sum() - n:
        notes.append(f"The fit leaves out {counted(lost, 'item')} that not every model predicts.")
    return JointFit(table, n, float(fit.rsquared), float(fit.rsquared_adj), notes)


def _admit_models(known: Mask, common: Mask) -> tuple[Mask, list[int]]:
    """The items to fit and the models that predict them all, the most complete admitted first."""
    rows, admitted = common, []
    for model in np.argsort(-known[common].sum(axis=0), kind="stable"):
        if (rows & known[:, model]).sum() >= LEAST_SHARE_OF_ITEMS * common.sum():
            rows = rows & known[:, model]
            admitted.append(int(model))
    return rows, admitted


def _shift_without_each(design: Floats, residual: Floats, cluster: Codes) -> Floats:
    """How the weights move without each cluster; NaN for one that the rest leave undetermined."""
    basis, triangle = np.linalg.qr(design)
    to_weights = np.linalg.inv(triangle)
    members = np.split(np.argsort(cluster, kind="stable"), np.cumsum(np.bincount(cluster))[:-1])
    shifts = []
    for rows in members:
        # Along each of these directions the cluster holds `singular`² of all the information.
        left, singular, directions = np.linalg.svd(basis[rows], full_matrices=False)
        moves, alone = to_weights @ directions.T, singular**2 > 1 - 1e-9
        pull = (left.T @ residual[rows] * singular)[~alone] / (1 - singular[~alone] ** 2)
        undetermined = (np.abs(moves[:, alone]) > 1e-6).any(axis=1)
        shifts.append(np.where(undetermined, np.nan, -moves[:, ~alone] @ pull))
    return np.array(shifts)


def _describe_fit(table: pd.DataFrame, r2: float) -> list[str]:
    notes = [f"Together the models explain {r2:.0%} of the variance in the scores."]
    tested = table.dropna(subset="p")
    if len(tested) > 1:
        adding = ", ".join(tested["model"][multipletests(tested["p"], ALPHA, "holm")[0]])
        notes.append(
            f"Adding something that the others lack (p < 0.05 after Holm's correction): {adding}."
            if adding
            else "No one model clearly adds to the others."
        )
    if collinear := ", ".join(table.loc[table["vif"] > COLLINEAR_VIF, "model"]):
        notes.append(
            f"Over 90% of the variation in each of these is shared with other models: {collinear}. "
            "Their separate weights are unstable and can even have the wrong sign. "
            "Keep one model of each family."
        )
    return notes
