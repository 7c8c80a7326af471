"""Giving a study another language: its default texts follow, and the researcher's own stay."""

from collections.abc import Callable, Iterable

from wordlikeness.design.definition import Block, StudyDefinition
from wordlikeness.design.tasks import TASKS
from wordlikeness.design.texts import ENGLISH_TEXTS, Texts
from wordlikeness.design.translations import find_direction, translate

# The tasks' own defaults, in English.
QUESTIONS = (ENGLISH_TEXTS["question"], *(t.question for t in TASKS.values() if t.question))
SCALE_ENDS = tuple(
    label
    for task in TASKS.values()
    for label in task.draft_settings(False).get("labels", {}).values()
)


def follow_language(old: StudyDefinition, new: StudyDefinition) -> StudyDefinition:
    """`new` with its defaults in its language. A direction that nobody chose follows too."""
    if new.language == old.language:
        return new
    usual_direction = new.direction == old.direction == find_direction(old.language)
    return new.model_copy(
        update={
            "direction": find_direction(new.language) if usual_direction else new.direction,
            "texts": translate_texts(new.texts, old.language, new.language),
            "blocks": tuple(translate_block(b, old.language, new.language) for b in new.blocks),
        }
    )


def translate_texts(texts: Texts, source: str, target: str) -> Texts:
    """Those that are still the default, in English or in `source`, become that of `target`."""
    translated = {
        name: _make_translator(list_defaults(name), source, target)(text) for name, text in texts
    }
    return texts.model_copy(update=translated)


def translate_block(block: Block, source: str, target: str) -> Block:
    """The same for a block's question and the ends of its scale."""
    prompt = block.prompt and _make_translator(QUESTIONS, source, target)(block.prompt)
    task = block.task
    if "labels" in task.worded:  # a choice's options are always the researcher's
        task = task.reworded(_make_translator(SCALE_ENDS, source, target))
    return block.model_copy(update={"prompt": prompt, "task": task})


def list_defaults(name: str) -> tuple[str, ...]:
    """The English defaults of one of the texts. The question has one for each task."""
    return QUESTIONS if name == "question" else (ENGLISH_TEXTS[name],)


def _make_translator(defaults: Iterable[str], source: str, target: str) -> Callable[[str], str]:
    translations = {
        known: translate(english, target)
        for english in defaults
        for known in (english, translate(english, source))
    }
    return lambda text: translations.get(text, text)
