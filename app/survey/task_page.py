"""What the task's templates are given."""

from typing import Any

from wordlikeness.design.definition import UNHEARD, StudyDefinition
from wordlikeness.participants.shown_trials import ShownBlock
from wordlikeness.survey.typography import direction_of, letters_to_fit, render_prompt
from wordlikeness.web.pages import is_ipa


def task_context(definition: StudyDefinition, shown: ShownBlock) -> dict[str, Any]:
    block, page = shown.block, definition.direction
    for trial in shown.trials:
        if "question" in trial:
            trial["direction"] = direction_of(trial["question"], page)
        if block.prompt and "filled" in trial:
            trial["prompt"] = render_prompt(block.prompt, trial.pop("filled"), page)
            trial["direction"] = direction_of(block.prompt, page)
    words = [word for trial in shown.trials for word in trial["words"]]
    return {
        "block": block,
        "is_last": shown.is_last,
        "trials": shown.trials,
        "ipa": is_ipa([words, [(t.get("prompt"), t.get("options")) for t in shown.trials]]),
        "letters": letters_to_fit(words),
        "unheard": UNHEARD,
    }
