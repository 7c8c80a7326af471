"""One trial as a page of its own, drawn by the participant's templates, for the builder."""

from collections.abc import Iterable

from flask import render_template

from wordlikeness.design.definition import Block, StudyDefinition
from wordlikeness.design.presentation import Trial, find_right_answer
from wordlikeness.participants.shown_trials import ShownBlock, describe_trial
from wordlikeness.survey.task_page import build_task_context
from wordlikeness.survey.typography import directed_texts


def draw_sample(definition: StudyDefinition, block_name: str, turn: int = 0) -> str:
    """Each `turn` has another item, and another group."""
    block = definition.block_named(block_name)
    trial = _make_trial(definition, block, turn)
    shown = ShownBlock(block, True, True, [describe_trial(definition, trial, number=1)])
    right = find_right_answer(definition, trial)
    return render_template(
        "admin/design/sample.html",
        definition=definition,
        texts=directed_texts(definition),
        group=trial.group,
        right_answer=right and block.show_answer(right, trial.stimuli),
        **build_task_context(definition, shown),
    )


def draw_problems(problems: Iterable[str]) -> str:
    return render_template("admin/design/sample.html", problems=list(problems))


def _make_trial(definition: StudyDefinition, block: Block, turn: int) -> Trial:
    groups = definition.groups_of(block)
    turn, group_number = divmod(turn, len(groups))
    group = groups[group_number]
    if pairs := block.design.pairs:
        return Trial("main", pairs[turn % len(pairs)], None, block.name, group)
    items, size = definition.items_in(block, group), len(block.task.stimulus_columns)
    stimuli = tuple(items[(turn + offset) % len(items)].name for offset in range(size))
    return Trial("main", stimuli, None, block.name, group)
