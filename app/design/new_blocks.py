"""What a block begins with, when it is added or given another task."""

from typing import Any

from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.drafts import draft_definition
from wordlikeness.design.language_change import QUESTIONS
from wordlikeness.design.tasks import TASKS, Task
from wordlikeness.design.translations import translate


def draft_block(definition: StudyDefinition, name: str) -> dict[str, Any]:
    """The fields of a block that has the first task, and all the items."""
    task = next(iter(TASKS))
    draft = draft_definition(definition.title, definition.items, task, language=definition.language)
    return draft.blocks[0].changed(
        {"name": name, "prompt": suggest_prompt(definition, TASKS[task])}
    )


def start_settings(definition: StudyDefinition, task: type[Task]) -> dict[str, Any]:
    """A task's first settings in this study; None where the researcher must say."""
    settings = {
        key: None if info.is_required() else info.default for key, info in task.model_fields.items()
    }
    settings |= task.draft_settings(definition.direction == "rtl")
    for key in task.worded:
        if isinstance(texts := settings[key], dict):
            settings[key] = {k: translate(text, definition.language) for k, text in texts.items()}
    return settings


def suggest_prompt(definition: StudyDefinition, task: type[Task]) -> str | None:
    """The task's own question, if the study asks the default one of another task."""
    suited = translate(task.question or QUESTIONS[0], definition.language)
    others = set(list_default_questions(definition)) - {suited}
    return suited if task.column and definition.texts.question in others else None


def list_default_questions(definition: StudyDefinition) -> list[str]:
    return [translate(question, definition.language) for question in QUESTIONS]
