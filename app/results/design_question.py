"""The regression that a design asks for: the answer by its groups and conditions."""

from math import prod

import pandas as pd

from wordlikeness.analysis.regression.expressions import quote_name
from wordlikeness.analysis.regression.specification import Method, Specification
from wordlikeness.design.frames import names_in
from wordlikeness.results.judgements import Judgements

MOST_PREDICTORS = 3
MOST_LEVELS = 6


def ask_design_question(judgements: Judgements, method: Method) -> list[Specification]:
    """With no conditions it is the overall level, which pairs do not have."""
    names = find_conditions(judgements)
    if judgements.needs_coding or (not names and judgements.block.task.measure == "pair"):
        return []
    ordered = judgements.definition.levels
    orders = {name: tuple(ordered.get(name, ())) for name in names}
    # With one item in each cell, an interaction could not be told from the items' own quirks.
    cells = prod(judgements.items[name].nunique() for name in names if name in judgements.items)
    sign, word = (" * ", " × ") if 2 * cells <= len(judgements.items) else (" + ", " and ")
    question = Specification(
        title=f"Conditions: {word.join(names)}" if names else "Overall",
        method=method,
        fixed=sign.join(map(quote_name, names)) or "1",
        # Beside an interaction, sum coding makes each main effect an average over the others.
        sums=orders if len(names) > 1 else {},
        factors=orders if len(names) == 1 else {},
    )
    return [question]


def find_conditions(judgements: Judgements) -> list[str]:
    """The groups, and the likeliest attributes that are fully crossed with them and each other.

    They are found from the design alone, so the model does not change with the answers.
    """
    definition, block, items = judgements.definition, judgements.block, judgements.items
    names, cells = [], items
    if judgements.groups and "group" in judgements.scored_by:
        own = {g: [item.name for item in definition.items_in(block, g)] for g in judgements.groups}
        cells = pd.concat([items[items["item"].isin(own[g])].assign(group=g) for g in own])
        names.append("group")
    stated = [block.design.condition_column, judgements.column("condition"), *definition.levels]
    samples = [*judgements.clusters, *names_in(block.shown_frames)]
    others = [name for name in judgements.groupings if name not in samples]
    for name in dict.fromkeys([*stated, *others]):
        if name is None or name not in judgements.groupings or len(names) == MOST_PREDICTORS:
            continue
        crossed = cells[[*names, name]]
        is_factor = crossed[name].nunique() <= MOST_LEVELS and (crossed[name] != "").all()
        if is_factor and len(crossed.drop_duplicates()) == prod(crossed.nunique()):
            names.append(name)
    return names
