"""A study's conditions: what they can be made of, and their means."""

from collections.abc import Sequence
from functools import partial

from wordlikeness.analysis.conditions import MAX_CONDITIONS, Conditions, compare_conditions
from wordlikeness.analysis.outcomes import Outcome, choose_outcome, list_outcomes
from wordlikeness.models.errors import UserError
from wordlikeness.results.judgements import Judgements

NO_CONDITIONS = ["participant", "background_version", "after_version"]


def list_condition_columns(judgements: Judgements) -> list[str]:
    """The attributes, groups and background answers that vary, the likeliest first."""
    items, people, responses = judgements.items, judgements.participants, judgements.responses
    attributes = [name for name in judgements.definition.attribute_names if name in items]
    tables = [items[attributes]]
    if responses is not None:
        own = responses.columns.difference(["participant", "item", "left", "right"], sort=False)
        answers = [judgements.block.task.column, "category", "correct", "milliseconds", "options"]
        tables.append(responses[own.drop(answers, errors="ignore")])
    if people is not None and responses is not None:
        counted = people[people["participant"].isin(responses["participant"])]
        tables.append(counted.drop(columns=NO_CONDITIONS, errors="ignore"))
    names = [name for table in tables for name in table if table[name].nunique() > 1]
    likeliest = [judgements.main_grouping, *judgements.groupings, "group"]
    first = [name for name in likeliest if name and name in names]
    last = ["item"] if len(items) <= MAX_CONDITIONS else []
    return list(dict.fromkeys([*first, *names, *last]))


def outcomes_of(judgements: Judgements) -> list[Outcome]:
    if judgements.responses is None:
        raise UserError("Conditions need trial-by-trial responses, and this study has only scores.")
    task = judgements.block.task
    outcomes = list_outcomes(
        judgements.responses, task.answers, judgements.scale, bool(task.log_reference)
    )
    if (tally := judgements.tally) and tally.counted is not None:  # the score comes first
        outcomes.sort(key=lambda outcome: outcome.key != f"{tally.column}={tally.counted}")
    return outcomes


def conditions_of(
    judgements: Judgements, by: Sequence[str], outcome: str | None = None
) -> Conditions:
    """The mean of `outcome`, by default the task's own, in each combination of the columns."""
    chosen, definition = choose_outcome(outcomes_of(judgements), outcome), judgements.definition
    levels = {asked.name: tuple(asked.options) for asked in definition.background if asked.options}
    compare = partial(
        compare_conditions,
        judgements.responses,
        judgements.items,
        by,
        judgements.participants,
        outcome=chosen,
        levels=levels | {"group": definition.groups} | definition.levels,
    )
    return judgements.remember(("conditions", *by, chosen.key), compare)
