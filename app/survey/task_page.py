"""What the task's templates are given."""

from typing import Any

from flask import current_app
from markupsafe import Markup

from wordlikeness.design.definition import UNHEARD, Block, StudyDefinition
from wordlikeness.design.frames import names_in
from wordlikeness.participants.shown_trials import ShownBlock
from wordlikeness.survey.typography import (
    direction_of,
    letters_to_fit,
    prompt_direction,
    render_prompt,
)
from wordlikeness.web.pages import is_ipa

LONG_OPTION = 14  # characters: past this, each option of the block gets a row
_SCRIPT_TEXTS = {
    *("progress", "practice_over", "ready", "rest", "right", "too_slow"),
    *("loading", "picture", "picture_failed"),
}


def build_task_context(definition: StudyDefinition, shown: ShownBlock) -> dict[str, Any]:
    block, page = shown.block, definition.direction
    labels = [label for trial in shown.trials for _, label in trial.get("options", ())]
    long_options = any(len(label) > LONG_OPTION for label in labels)
    for trial in shown.trials:
        if "question" in trial:
            trial["direction"] = direction_of(trial["question"], page)
        if block.prompt and "filled" in trial:
            filled = trial.pop("filled")
            trial["prompt"] = render_prompt(block.prompt, filled, page)
            trial["direction"] = prompt_direction(block.prompt, filled, page)
            trial["framed"] = bool(names_in([block.prompt]))
        if "key" in trial:
            wrong = word_correction(definition, block, trial)
            trial["feedback"] = {"key": trial.pop("key"), "wrong": wrong}
        if long_options:
            trial["long_options"] = True
    words = [word for trial in shown.trials for word in trial["words"]]
    return {
        "block": block,
        "heading": _choose_heading(definition, block),
        "is_last": shown.is_last,
        "trials": shown.trials,
        "ipa": is_ipa([words, labels, [trial.get("prompt") for trial in shown.trials]]),
        "letters": letters_to_fit(words),
        "unheard": UNHEARD,
        "script_settings": _list_script_settings(definition, shown),
    }


def word_correction(definition: StudyDefinition, block: Block, trial: dict[str, Any]) -> str:
    """What follows a wrong answer, as plain text. The task's template may name the right one."""
    template = current_app.jinja_env.get_template(f"survey/tasks/{block.task.name}.html")
    answer = trial["key"]
    if name_answer := getattr(template.module, "name_answer", None):
        answer = Markup(name_answer(definition, trial, answer)).unescape()
    return definition.texts.wrong.replace("{answer}", f"\u2068{answer}\u2069")


def _choose_heading(definition: StudyDefinition, block: Block) -> str:
    """A block that gives no results is practice if a later one has its task and does give some."""
    if block.gives_results or not definition.analysed_blocks:
        return definition.texts.task_heading
    later = definition.blocks[definition.blocks.index(block) + 1 :]
    if any(each.gives_results and each.task.name == block.task.name for each in later):
        return definition.texts.practice_heading
    return definition.title


def _list_script_settings(definition: StudyDefinition, shown: ShownBlock) -> dict[str, Any]:
    block = shown.block
    goes_on_alone = block.timing.show_ms and not block.task.column
    return {
        "timing": block.timing.model_dump(),
        "timed": block.timing.is_timed,
        "autoplay": bool(block.audio and block.audio.autoplay),
        "pictures": bool(block.picture),
        "passesAs": block.task.answers[0] if goes_on_alone else None,
        "begun": shown.begun,
        "texts": {name: getattr(definition.texts, name) for name in sorted(_SCRIPT_TEXTS)}
        | {"task_heading": _choose_heading(definition, block)},
    }
