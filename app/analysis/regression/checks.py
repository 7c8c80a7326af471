"""Data for which a fit would return numbers that mean nothing."""

import numpy as np
import pandas as pd
from scipy import optimize

from wordlikeness.analysis.coding import Codes, Floats, code_pairs, count_distinct
from wordlikeness.analysis.regression.random_effects import RandomTerm
from wordlikeness.analysis.regression.specification import CannotFit

SAMPLE = 400
PROBE_SEED = 738_291_046  # not a usual one, or a simulated predictor could be the probe itself


def check_round_robin(left: Codes, right: Codes) -> None:
    items = len(np.union1d(left, right))
    met = len(np.unique(code_pairs(left, right, max(left.max(), right.max()) + 1)))
    possible = items * (items - 1) // 2
    if met < possible:
        raise CannotFit(
            "not_round_robin",
            f"The split method needs every item to have met every other, and only {met:,} of "
            f"{possible:,} pairs have been judged. Use the paired method.",
        )


def check_separation(x: Floats, category: Codes, names: list[str]) -> None:
    """Look, by linear programming, for a direction in which no answer becomes less likely.

    If there is one the likelihood has no maximum (Albert & Anderson 1984).
    """
    varying = np.ptp(x, axis=0) > 0 if names else np.zeros(0, dtype=bool)
    if not varying.any():
        return
    x, names = x[:, varying], [name for name, own in zip(names, varying, strict=True) if own]
    rows = pd.DataFrame(np.column_stack([(x - x.mean(axis=0)) / x.std(axis=0), category]))
    distinct = rows.drop_duplicates().to_numpy()
    x, category = distinct[:, :-1], distinct[:, -1].astype(np.intp)
    cuts = np.eye(category.max())
    capped, floored = category < len(cuts), category > 0
    margins = np.block(
        [[-x[capped], cuts[category[capped]]], [x[floored], -cuts[category[floored] - 1]]]
    )
    # A sample of full rank without such a direction settles it, and usually does.
    sample = margins[:: max(1, len(margins) // SAMPLE)]
    if np.linalg.matrix_rank(sample) == margins.shape[1] and not _direction(sample).any():
        return
    direction = _direction(margins)[: len(names)]
    if involved := [name for name, step in zip(names, direction, strict=True) if step]:
        raise CannotFit(
            "separation",
            f"Some answers are predicted perfectly by {', '.join(involved)} (separation), as "
            "when one kind of item always wins or always gets the lowest rating. The effect has "
            "no finite estimate. Collect more answers, merge levels or leave the predictor out.",
        )


def _direction(margins: Floats) -> Floats:
    found = optimize.linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
    if not found.success or found.fun > -1e-5:
        return np.zeros(margins.shape[1])
    return np.where(np.abs(found.x) > 1e-6, found.x, 0)


def is_absorbed(term: RandomTerm, basis: Floats) -> bool:
    """Whether the fixed effects, which `basis` spans, can mimic any values of these effects."""
    effects = np.random.default_rng(PROBE_SEED).normal(size=len(term.levels))
    probes = np.sum([effects[codes, None] * values for codes, values in term.entries], axis=0)
    left_over = probes - basis.T @ (basis @ probes)
    return bool((np.linalg.norm(left_over, axis=0) < 1e-8 * np.linalg.norm(probes, axis=0)).any())


def check_groups(basis: Floats, terms: list[RandomTerm], notes: list[str]) -> None:
    """Random terms that the fixed effects, or another random term, already stand for."""
    for place, term in enumerate(terms):
        if is_absorbed(term, basis):
            raise CannotFit(
                "too_little_data",
                f"The predictors tell every {term.group} apart, so their effects cannot be told "
                f"from chance differences between one {term.group} and the next. It takes more "
                f"levels of “{term.group}”, or fewer predictors.",
            )
        for other in terms[:place]:
            if len(other.levels) != len(term.levels) or not set(other.names) & set(term.names):
                continue
            if count_distinct(term.entries[0][0], len(term.levels), other.entries[0][0]).max() == 1:
                same = f"“{other.group}” and “{term.group}” group the responses in the same way"
                if other.group == term.group:
                    same = f"Two terms by {term.group} have an effect in common"
                notes.append(f"{same}, so only the sum of their variances means anything.")
