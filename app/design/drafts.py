"""A first definition for some items, and the attributes whose levels can be put in order."""

import unicodedata
from collections.abc import Sequence
from math import ceil
from typing import Any

from wordlikeness.design.attributes import attestedness_levels, find_attribute
from wordlikeness.design.definition import Item, StudyDefinition
from wordlikeness.design.language_change import translate_block
from wordlikeness.design.study_file import checked_definition
from wordlikeness.design.tasks import TASKS, Task
from wordlikeness.design.translations import ENGLISH, find_direction, translate
from wordlikeness.models.errors import UserError

COMFORTABLE_TRIALS, MOST_TRIALS = 100, 200
JUDGEMENTS_OF_AN_ITEM = 20
MOST_LEVELS = 12


def draft_definition(title: str, items: Sequence[Item], task: str, **more: Any) -> StudyDefinition:
    """With a design that suits the number of items, and the direction in which they are written."""
    if len(items) < 2:
        raise UserError("A study needs at least two items.")
    fields: dict[str, Any] = {
        "title": title,
        "task": task,
        "items": items,
        "levels": usual_levels(items),
    }
    kind = TASKS[task]
    fields |= _choose_design(len(items), kind)
    language = more.get("language", ENGLISH)
    backwards = find_direction(language) == "rtl" or _is_right_to_left(items)
    fields["direction"] = "rtl" if backwards else "ltr"
    if kind.settings_key:
        fields[kind.settings_key] = kind.draft_settings(backwards)
    if kind.question:
        fields["texts"] = {"question": translate(kind.question, language)}
    draft = checked_definition(fields | more)
    blocks = tuple(translate_block(block, ENGLISH, language) for block in draft.blocks)
    return draft.model_copy(update={"blocks": blocks})


def usual_levels(items: Sequence[Item]) -> dict[str, tuple[str, ...]]:
    """The paper's order of the classes of attestedness, if the items have those."""
    name = find_attribute({name for item in items for name in item.attributes}, "attestedness")
    levels = attestedness_levels(item.attributes.get(name or "", "") for item in items)
    return {name: levels} if name and levels else {}


def orderable_levels(definition: StudyDefinition) -> dict[str, list[str]]:
    """The values of each attribute that has few enough to put in order."""
    values = {
        name: list(dict.fromkeys(filter(None, (i.attributes.get(name) for i in definition.items))))
        for name in definition.attribute_names
    }
    return {n: v for n, v in values.items() if 1 < len(v) <= MOST_LEVELS or n in definition.levels}


def _choose_design(size: int, task: type[Task]) -> dict[str, Any]:
    whole, sampled = task.designs[:2]
    if whole == "every_pair" and size <= MOST_TRIALS:
        rounds = ceil(JUDGEMENTS_OF_AN_ITEM / (size // 2))
        return {"design": {"kind": whole}, "participants": rounds * (size // 2)}
    if size <= MOST_TRIALS:
        return {"design": {"kind": whole}, "participants": JUDGEMENTS_OF_AN_ITEM}
    people = ceil(size * JUDGEMENTS_OF_AN_ITEM / COMFORTABLE_TRIALS)
    return {"design": {"kind": sampled, "trials": COMFORTABLE_TRIALS}, "participants": people}


def _is_right_to_left(items: Sequence[Item]) -> bool:
    shown = [item.text or item.name for item in items]
    backwards = sum(
        any(unicodedata.bidirectional(c) in ("R", "AL") for c in text) for text in shown
    )
    return 2 * backwards > len(shown)
