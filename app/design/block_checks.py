"""Whether a block can be built from a study's items. Each problem names its row."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from wordlikeness.design.blocks import Block
from wordlikeness.design.frames import can_fill, fill, names_in
from wordlikeness.design.mistakes import Mistake, mistake_in
from wordlikeness.design.parts import ITEM_COLUMNS, Item, find_repeats, nfc, quote_names

if TYPE_CHECKING:  # the definition checks itself with this module
    from wordlikeness.design.definition import StudyDefinition

MOST_PROBLEMS = 5


def find_block_problems(definition: "StudyDefinition", block: Block) -> list[Mistake]:
    problems = list(_unknown_names(definition, block))
    for group in definition.groups_of(block):
        if not problems:
            problems += islice(_problems_in_group(definition, block, group), MOST_PROBLEMS)
    return problems


def _unknown_names(definition: "StudyDefinition", block: Block) -> Iterator[Mistake]:
    if unknown := [group for group in block.groups if group not in definition.groups]:
        yield mistake_in("groups", f"{quote_names(unknown)} is not among the study's groups")
    columns = [*ITEM_COLUMNS, *definition.attribute_names]
    if unknown := [column for column in block.only if column not in columns]:
        text = f"its items are chosen by {quote_names(unknown)}, but there is no such column"
        yield mistake_in("only", text)
    known = ["item", *(["group"] if definition.groups else []), *definition.attribute_names]
    filters = [value for values in block.only.values() for value in values]
    for name in names_in([*block.shown_frames, *block.media_frames, block.correct or "", *filters]):
        if name not in known and name not in columns:
            usable = ", ".join(f"{{{each}}}" for each in dict.fromkeys(known))
            text = f"{{{name}}} is not known (these are: {usable})"
            yield mistake_in(_find_key_with(block, name), text)


def _find_key_with(block: Block, name: str) -> str:
    """The first of the block's keys in which `{name}` stands."""
    frames = {
        "prompt": [block.prompt or ""],
        "options": list(block.task.option_frames.values()),
        "correct": [block.correct or ""],
        "recordings": list(block.recordings),
        "picture": [block.picture or ""],
    }
    return next((key for key in frames if name in names_in(frames[key])), "only")


def _problems_in_group(
    definition: "StudyDefinition", block: Block, group: str
) -> Iterator[Mistake]:
    items = definition.items_in(block, group)
    if len(items) < len(block.task.stimulus_columns):
        wanted = " and ".join(
            f"{column} is {' or '.join(f'“{value}”' for value in values)}"
            for column, values in block.only.items()
        )
        whose = f" for the group “{group}”" if group else ""
        left = "just one" if items else "no"
        yield mistake_in("only", f"the filter leaves {left} item{whose} ({wanted})")
    elif block.shown_frames or block.media_frames or block.correct:
        for row, kind, stimuli in _rows(definition, block, items):
            values = definition.values_for(stimuli, group)
            for key, problem in _problems_in_trial(block, kind, stimuli, values):
                yield mistake_in(key, f"{row} ({quote_names(stimuli)}) {problem}")


def _rows(
    definition: "StudyDefinition", block: Block, items: Sequence[Item]
) -> Iterator[tuple[str, str, Sequence[str]]]:
    """The trials that the block can have: what a message calls each, its kind and its stimuli."""
    rows = {item.name: row for row, item in enumerate(definition.items, 1)}
    names = [item.name for item in items]
    if len(block.task.stimulus_columns) == 1:
        yield from ((f"row {rows[name]}", "main", [name]) for name in names)
    elif block.design.kind == "given_pairs":
        yield from ((f"pair {n}", "main", pair) for n, pair in enumerate(block.design.pairs, 1))
    else:  # what all neighbours share, all pairs share
        yield from ((f"rows {rows[a]} and {rows[b]}", "main", [a, b]) for a, b in pairwise(names))
    checks = [check.stimuli for check in block.checks]
    extras = {"practice": block.practice, "filler": block.fillers, "check": checks}
    for kind, trials in extras.items():
        yield from ((f"{kind} {n}", kind, stimuli) for n, stimuli in enumerate(trials, 1))


def _problems_in_trial(
    block: Block, kind: str, stimuli: Sequence[str], values: dict[str, str]
) -> Iterator[tuple[str, str]]:
    task = block.task
    frames = [*task.option_frames.values(), *block.media_frames]
    if block.prompt and kind != "check":
        frames.append(block.prompt)
    if block.correct and kind == "main":
        frames.append(block.correct)
    if empty := [name for name in names_in(frames) if not values.get(name, "").strip()]:
        shared = " that both items share" if stimuli[1:] else ""
        yield _find_key_with(block, empty[0]), f"has no value for {{{empty[0]}}}{shared}"
        return
    if same := find_repeats(nfc(fill(frame, values)) for frame in task.option_frames.values()):
        yield "options", f"would have the option {quote_names(same)} twice"
    if block.correct and kind in ("main", "practice") and can_fill(block.correct, values):
        key = fill(block.correct, values)
        if task.read_key(key, stimuli) is None:
            possible = task.describe_answers()
            yield "correct", f"has the key “{key}”, which is not a possible answer ({possible})"
