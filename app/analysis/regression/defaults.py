"""Specifications that nobody has to write: the paper's, and a safe start for any formula."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import Mask
from wordlikeness.analysis.regression.formula import parse, written
from wordlikeness.analysis.regression.specification import Method, Slope, Specification
from wordlikeness.analysis.regression.trials import Trials, Variable

ATTESTEDNESS = ("unattested", "marginal", "attested")


def as_published(items: pd.DataFrame, task: str) -> list[Specification]:
    """The regressions of Daland et al. (2011, §2.5) that these items have the columns for.

    `task` is "likert" or "pairs". For pairs, each is followed by its `paired` counterpart.
    """
    if not {"attestedness", "onset", "tail"} <= set(items.columns):
        return []
    classes = set(items["attestedness"]) - {""}
    methods: list[Method] = ["linear"] if task == "likert" else ["split", "paired"]
    random = ("onset", "tail", "participant")
    found = []
    for method in methods:
        label = "paired" if method == "paired" else "as published"
        if len(classes) > 1 and classes <= set(ATTESTEDNESS):
            found.append(
                Specification(
                    title=f"Attestedness, {label}",
                    method=method,
                    fixed="attestedness",
                    random=random,
                    levels={"attestedness": ATTESTEDNESS},
                )
            )
        if "sonority" in items and "unattested" in classes:
            found.append(
                Specification(
                    title=f"Sonority in unattested onsets, {label}",
                    method=method,
                    fixed="sonority",
                    random=random,
                    subset={"attestedness": ("unattested",)},
                )
            )
    return found


def safe_default(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    fixed: str,
    participants: pd.DataFrame | None = None,
    *,
    method: Method | None = None,
    levels: Mapping[str, Sequence[str]] | None = None,
    subset: Mapping[str, Sequence[str]] | None = None,
) -> Specification:
    """Intercepts for participant, item and onset; slopes for what varies within a participant."""
    trials, formula = Trials(responses, items, participants), parse(fixed)
    rows = trials.within(subset or {})
    random = [name for name in ("participant", "item") if name not in formula.variables]
    if "onset" in items and "onset" not in formula.variables:
        onset = trials.variable("onset")
        shared = 1 < len(onset.factor(rows)[0]) < len(trials.variable("item").factor(rows)[0])
        if shared and onset.known()[rows].all():  # a blank onset must not cost any responses
            random.append("onset")
    varies = {name: _varies(trials, trials.variable(name), rows) for name in formula.variables}
    return Specification(
        method=method or ("linear" if trials.rated else "paired"),
        fixed=fixed,
        random=tuple(random),
        slopes=tuple(
            Slope(group="participant", term=written(term))
            for term in formula.terms
            if all(varies[name] for name in term)
        ),
        levels={name: tuple(order) for name, order in (levels or {}).items()},
        subset={name: tuple(kept) for name, kept in (subset or {}).items()},
    )


def _varies(trials: Trials, variable: Variable, rows: Mask) -> bool:
    rows = rows & variable.known()
    if not rows.any():
        return variable.of_item
    levels, codes = variable.factor(rows)
    people = trials.person[rows]
    return len(np.unique([people * len(levels) + side for side in codes])) > len(np.unique(people))
