"""A bundled study as a template: what it needs of a researcher's items, and how it is fitted.

The items are never changed. The template takes over their names for columns and values.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any, NamedTuple

from wordlikeness.design.definition import Block, Item, StudyDefinition
from wordlikeness.design.drafts import (
    COMFORTABLE_TRIALS,
    JUDGEMENTS_OF_AN_ITEM,
    MOST_TRIALS,
    draft_definition,
)
from wordlikeness.design.frames import BLANK, names_in
from wordlikeness.design.language_change import follow_language
from wordlikeness.design.study_file import bundled_study, changed_definition, checked_definition
from wordlikeness.design.tasks import TASKS


class Template(NamedTuple):
    title: str
    summary: str
    columns: Mapping[str, str] = {}  # what each column that it needs is for


TEMPLATES = {
    "daland2011-likert": Template(
        "Daland et al. (2011), rating",
        "Six points on one page, with the paper's English practice words and exclusions.",
    ),
    "daland2011-pairs": Template(
        "Daland et al. (2011), pairs",
        "The better of two words, with the paper's English practice words and exclusions.",
    ),
    "slider": Template(
        "Continuous rating",
        "A slider from 0 to 100. Each person gets a balanced part of the items.",
    ),
    "magnitude": Template(
        "Magnitude estimation",
        "A number for each word against a reference word, as in Hayes & White (2013).",
        {"part": "practice or test"},
    ),
    "wug": Template(
        "Wug test",
        "People type a form in a sentence, then choose between two, as in Albright & Hayes (2003).",
        {
            "name": "the person in the sentence",
            "regular": "one form to choose",
            "irregular": "the other form",
        },
    ),
    "artificial-grammar": Template(
        "Artificial grammar",
        "Two groups learn opposite patterns and take one test, as in Finley & Badecker (2009).",
        {"part": "training or test", "voicing": "the group that is trained on it"},
    ),
    "syllable-count": Template(
        "Syllable count",
        "A speeded choice with a right answer, as in Berent et al. (2007).",
        {"part": "practice or test", "syllables": "the right answer"},
    ),
}
_NUMBERS = {"1": "one", "2": "two"}


@dataclass
class Need:
    """A column of a template."""

    column: str
    keys: set[str] = field(default_factory=set)  # of the blocks, where it is used
    values: list[str] = field(default_factory=list)
    optional_values: set[str] = field(default_factory=set)  # only practice blocks have these
    names_groups: bool = False
    example: str = ""

    @property
    def label(self) -> str:
        """The template's own pattern, such as voicing, means nothing in another study."""
        return "the groups" if self.names_groups else f"“{self.column}”"

    def label_value(self, value: str) -> str:
        return f"group {self.values.index(value) + 1}" if self.names_groups else f"“{value}”"

    @property
    def if_missing(self) -> str:
        """What happens without it; empty if the template cannot do without it."""
        if self.keys == {"prompt"}:
            return f"always {self.example}"
        only_marks_practice = self.optional_values and not self.required_values[1:]
        return "no practice" if only_marks_practice else ""

    @property
    def required_values(self) -> list[str]:
        return [value for value in self.values if value not in self.optional_values]


class Match(NamedTuple):
    """The researcher's names for a template's column and its values; empty where there is none."""

    column: str
    values: dict[str, str]


def list_needs(template: StudyDefinition) -> list[Need]:
    needs: dict[str, Need] = {}
    for block in template.blocks:
        used = {
            "only": list(block.only),
            "correct": names_in([block.correct or ""]),
            "prompt": names_in([block.prompt or ""]),
            "options": names_in(block.task.option_frames.values()),
        }
        for key, columns in used.items():
            for column in filter(template.attribute_names.__contains__, columns):
                example = template.items[-1].attributes[column]
                need = needs.setdefault(column, Need(column, example=example))
                need.keys.add(key)
                _add_values(need, _values_in(template, block, column), block)
    return list(needs.values())


def _add_values(need: Need, values: list[str], block: Block) -> None:
    need.names_groups |= "{group}" in block.only.get(need.column, ())
    if block.analysed:
        need.optional_values -= set(values)
    elif need.column in block.only:
        need.optional_values |= set(values) - set(need.values)
    need.values += [value for value in values if value not in need.values]


def _values_in(template: StudyDefinition, block: Block, column: str) -> list[str]:
    if block.correct == f"{{{column}}}":
        return list(block.task.answers)
    allowed = block.only.get(column, ())
    return list(template.groups if "{group}" in allowed else allowed)


def list_values(items: Sequence[Item]) -> dict[str, list[str]]:
    """Each attribute's values, in the order in which they come."""
    found: dict[str, dict[str, None]] = {}
    for item in items:
        for column, cell in item.attributes.items():
            values = found.setdefault(column, {})
            if cell.strip():
                values[cell.strip()] = None
    return {column: list(values) for column, values in found.items()}


def guess_matches(needs: Sequence[Need], columns: Mapping[str, list[str]]) -> dict[str, Match]:
    """A column is known by its name, or else by its values. What is in doubt is left empty."""
    chosen = _pair_alike([need.column for need in needs], list(columns))
    for need in sorted(needs, key=lambda need: need.names_groups):
        free = [name for name in columns if name not in chosen.values()]
        fitting = [name for name in free if _pair_alike(need.values, columns[name])]
        if not fitting and need.names_groups:
            fitting = [name for name in free if len(columns[name]) == len(need.values)]
            fitting = [name for name in fitting if _has_word("group", name)] or fitting
        if need.column not in chosen and len(fitting) == 1:
            chosen[need.column] = fitting[0]
    matches = {}
    for need in needs:
        column = chosen.get(need.column, "")
        matches[need.column] = Match(column, guess_values(need, columns.get(column, [])))
    return matches


def guess_values(need: Need, theirs: Sequence[str]) -> dict[str, str]:
    paired = _pair_alike(need.values, theirs)
    unpaired = [value for value in need.values if value not in paired]
    spare = [value for value in theirs if value not in paired.values()]
    # It makes no difference which group is which.
    if len(unpaired) == len(spare) and (len(spare) == 1 or need.names_groups):
        paired |= dict(zip(unpaired, spare, strict=True))
    return {value: paired.get(value, "") for value in need.values}


def _pair_alike(wanted: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """The same word first, then a name that has it or begins like it: `Train` for `training`."""
    paired: dict[str, str] = {}
    for is_alike in (_is_same, _has_word):
        for word in wanted:
            alike = [name for name in names if name not in paired.values() and is_alike(word, name)]
            if word not in paired and len(alike) == 1:
                paired[word] = alike[0]
    return paired


def _is_same(word: str, name: str) -> bool:
    return word == _NUMBERS.get(name, name.casefold())


def _has_word(word: str, name: str) -> bool:
    parts = [_NUMBERS.get(part, part) for part in re.findall(r"[^\W_]+", name.casefold())]
    return any(part == word or (len(part) > 3 and word.startswith(part)) for part in parts)


def fit_template(
    name: str, title: str, language: str, items: Sequence[Item], matches: Mapping[str, Match]
) -> StudyDefinition:
    """The template's design and texts, for these items."""
    template = bundled_study(name)
    draft = draft_definition(title, items, next(iter(TASKS)), language=language)
    fields = template.model_dump() | {"title": title, "description": "", "items": items}
    fields |= {"levels": draft.levels, "seed": draft.seed}
    blanks = {}  # what replaces each {name} of the template
    for need in list_needs(template):
        theirs = matches[need.column].column
        blanks[need.column] = f"{{{theirs}}}" if theirs else need.example
        if need.names_groups:
            fields["groups"] = list(matches[need.column].values.values())
    blocks = (_rename(block, matches, blanks) for block in template.blocks)
    english = checked_definition(fields | {"blocks": [block for block in blocks if block]})
    for block in english.blocks:
        changes = _resize(english, block) | _turn(block, draft.direction)
        english = changed_definition(english, changes, block.name)
    spoken = changed_definition(english, {"language": language, "direction": draft.direction})
    return follow_language(english, spoken)


def count_unused_items(definition: StudyDefinition) -> int:
    used = {item.name for block in definition.blocks for item in definition.items_in(block)}
    return len(definition.items) - len(used)


def _rename(
    block: Block, matches: Mapping[str, Match], blanks: Mapping[str, str]
) -> dict[str, Any] | None:
    """The block's fields in the researcher's words; None if their items have nothing for it."""

    def rename(frame: str) -> str:
        return BLANK.sub(lambda blank: blanks.get(blank[1], blank[0]), frame)

    only = {}
    for column, allowed in block.only.items():
        match = matches[column]
        values = [match.values.get(value, value) for value in allowed]
        if match.column and all(values):
            only[match.column] = values
        elif not block.analysed:
            return None
    changes: dict[str, Any] = {"only": only}
    changes |= {key: rename(text) for key in ("prompt", "correct") if (text := getattr(block, key))}
    if block.task.option_frames:
        keys = next((matches[name].values for name in names_in([block.correct or ""])), {})
        options = {keys.get(k, k): rename(v) for k, v in block.task.option_frames.items()}
        changes[block.task.settings_key] = block.task.model_dump() | {block.task.worded[0]: options}
    return block.changed(changes)


def _turn(block: Block, direction: str) -> dict[str, Any]:
    """The changes that make a scale run the way in which the items are written."""
    usual, turned = (block.task.draft_settings(rtl) for rtl in (False, direction == "rtl"))
    changed = {key: value for key, value in turned.items() if value != usual[key]}
    return {block.task.settings_key: block.task.model_dump() | changed} if changed else {}


def _resize(definition: StudyDefinition, block: Block) -> dict[str, Any]:
    """The changes that suit a block's design, and the participants, to its number of items."""
    items = definition.items_in(block)
    if block.design.kind == "subsets" or (len(items) > MOST_TRIALS and block.gives_results):
        trials = min(COMFORTABLE_TRIALS, ceil(2 * len(items) / 3))
        people = ceil(len(items) * JUDGEMENTS_OF_AN_ITEM / trials)
        return {"design": {"kind": block.task.designs[1], "trials": trials}, "participants": people}
    if len(block.task.stimulus_columns) == 2:
        draft = draft_definition(definition.title, items, block.task.name)
        return {"design": draft.blocks[0].design, "participants": draft.participants}
    return {}
