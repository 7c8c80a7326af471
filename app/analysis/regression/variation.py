"""The fitted random effects, and what is done about those that show no variation."""

from dataclasses import dataclass

import numpy as np

from wordlikeness.analysis.regression.fitter import Fitted
from wordlikeness.analysis.regression.formula import Bar
from wordlikeness.analysis.regression.matrices import INTERCEPT
from wordlikeness.analysis.regression.specification import RandomEffect

ZERO_THETA = 1e-3


@dataclass(frozen=True)
class Variation:
    """What was found for one random term."""

    bar: Bar
    effects: list[RandomEffect]
    is_singular: bool
    slopes: list[str]  # as a reader would name them

    def describe(self) -> str:
        group = self.effects[0].group
        if not self.slopes:
            return f"the intercept by {group}"
        return f"the slope of {' and '.join(self.slopes)} by {group}"


def find_variation(fitted: Fitted) -> list[Variation]:
    """For each random term, in the formula's order."""
    fit, found = fitted.fit, {}
    for group in fitted.fitter.structure.groups:
        block, start = group.load(fit.theta), 0
        root = group.whitening @ block * (fit.residual_sd or 1)
        modes = fit.effects[group.start : group.end].reshape(group.count, -1) @ group.whitening.T
        for term in group.terms:
            own = slice(start, start := start + len(term.names))
            covariance = root[own] @ root[own].T
            sds = np.sqrt(covariance.diagonal())
            sizes = np.linalg.norm(group.whitening[own], axis=1) * (fit.residual_sd or 1)
            varies = sds >= ZERO_THETA * sizes
            effects = [
                RandomEffect(
                    group=term.group,
                    term=name,
                    sd=sds[k] * varies[k],
                    at_zero=not varies[k],
                    effects=dict(
                        zip(term.levels, (modes[:, own][:, k] * varies[k]).tolist(), strict=True)
                    ),
                    correlations={
                        other: covariance[k, j] / (sds[k] * sds[j])
                        for j, other in enumerate(term.names[:k])
                        if varies[k] and varies[j]
                    },
                )
                for k, name in enumerate(term.names)
            ]
            smallest = np.linalg.svd(block[own, own], compute_uv=False)[-1]
            slopes = [fitted.model.spec.label_term(n) for n in term.names if n != INTERCEPT]
            found[id(term)] = (effects, bool(smallest < ZERO_THETA), slopes)
    pairs = zip(fitted.fitter.bars, fitted.fitter.terms, strict=True)
    return [Variation(bar, *found[id(term)]) for bar, term in pairs]


def simplify(fitted: Fitted) -> tuple[list[Variation], list[Variation]]:
    """The terms kept, and those dropped: in an offered model, each whose variance is 0.

    That needs no second fit, since a term of no variance plays no part. One term always stays.
    """
    terms = find_variation(fitted)
    if not fitted.model.spec.is_offered:
        return terms, []
    kept = [term for term in terms if not all(e.at_zero for e in term.effects)] or terms[:1]
    return kept, [term for term in terms if term not in kept]


def note_singularity(kept: list[Variation], dropped: list[Variation]) -> list[str]:
    notes = []
    if dropped:
        notes.append(
            "The full model was singular, so the random terms with an estimated variance of 0 "
            f"were dropped: {', '.join(term.describe() for term in dropped)}. This changes no "
            "coefficient."
        )
    singular = [term for term in kept if term.is_singular]
    if flat := [term.describe() for term in singular if len(term.effects) == 1]:
        notes.append(
            f"The fit is singular: these data show no variation in {' or '.join(flat)} beyond "
            "chance. The coefficients are those of the regression without it; report it as such."
        )
    if tied := [term.effects[0].group for term in singular if len(term.effects) > 1]:
        notes.append(
            f"The fit is singular: among the effects by {' and by '.join(tied)}, a variance is 0 "
            "or some are perfectly correlated. The model is fitted as it stands. To simplify it, "
            "write || in place of |, or take out the slope that varies least."
        )
    return notes
