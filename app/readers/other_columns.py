"""The columns of a results file beyond who answered what: of items, of people, or of trials."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from wordlikeness.design.definition import ITEM_COLUMNS, Item, nfc
from wordlikeness.readers.cells import Row
from wordlikeness.readers.item_columns import HEADINGS
from wordlikeness.readers.items import MAX_ATTRIBUTES, MAX_CELL_LENGTH, read_items
from wordlikeness.readers.numbers import is_missing
from wordlikeness.readers.private_columns import Level, guess_private
from wordlikeness.readers.table import Table
from wordlikeness.readers.tools.base import ResultsTable

# The analyses know a task by these, so no other column may have their names.
_RESERVED = ("participant", "item", "rating", "left", "right", "chosen")


@dataclass(frozen=True)
class OtherColumn:
    name: str  # in results and downloads
    heading: str  # in the file
    level: Level
    cells: list[str]  # one for each trial
    private: str  # what it seems to hold that must not be published, or ""


def describe_other_columns(
    table: ResultsTable,
    used: Collection[str],
    people: Sequence[str],
    shown: Sequence[str] | None,
    given_items: Sequence[Item],
) -> list[OtherColumn]:
    """Every column but the `used`. `shown` is each trial's item, if a trial has only one."""
    given = {item.name: item for item in given_items}
    attributes = {name for item in given_items for name in item.attributes}
    taken = {*_RESERVED, *ITEM_COLUMNS, *(name.lower() for name in attributes)}
    transcription = table.find(*HEADINGS["transcription"])
    if any(item.transcription for item in given_items):
        transcription = None
    are_repeated = shown is not None and len(set(shown)) < len(shown)
    found = []
    for heading in (column for column in table.columns if column not in used):
        cells = table.cells(heading)
        if table.tool == "jspsych" and all(map(is_missing, set(cells))):
            continue  # it belongs to another kind of screen
        by_item = _find_constant_values(shown, cells)
        by_person = _find_constant_values(people, cells)
        name = "".join(filter(str.isprintable, heading))[:90] or "?"
        fits = len(attributes) < MAX_ATTRIBUTES and max(map(len, cells)) <= MAX_CELL_LENGTH
        level: Level = "trial"
        if by_item and fits and len(set(cells)) > 1 and (are_repeated or heading == transcription):
            level, name = "item", name.lower()
        elif by_person and len(by_person) < len(cells):
            level = "participant"

        if level == "item" and heading == transcription:
            name = "transcription"
        elif not (by_item and given and _repeats_attribute(name.lower(), by_item, given)):
            while name.lower() in taken:
                name += "_original"
        else:
            level, name = "item", name.lower()
        taken.add(name.lower())
        if level == "item":
            attributes.add(name)

        if heading in table.typed_columns:
            private = "what participants typed"
        elif any(len(who) > 4 and who in cell for who, cell in zip(people, cells, strict=True)):
            private = "the participants' IDs"
        elif by_person and len(by_person) < len(cells) and (level != "item" or len(by_person) > 1):
            private = guess_private(heading, list(by_person.values()), "participant")
        else:
            private = guess_private(heading, cells, level)
        found.append(
            OtherColumn(name, heading, level, cells, "" if name == "transcription" else private)
        )
    return found


def describe_items(
    table: Table,
    stimuli: Sequence[Sequence[str]],
    columns: Sequence[OtherColumn],
    given_items: Sequence[Item],
) -> list[Item]:
    """The items that the trials show, or the given ones, with the file's columns about them."""
    about = [column for column in columns if column.level == "item"]
    rows: dict[str, Row] = {}
    for place, trial in enumerate(zip(*stimuli, strict=True)):
        for name in trial:
            if name not in rows:
                rows[name] = Row(table.rows[place].number, [name, *(c.cells[place] for c in about)])
    headings = ["item", *(column.name for column in about)]
    roles: dict[str, str] = {role: role for role in ("item", "transcription") if role in headings}
    items = read_items(Table(table.name, headings, list(rows.values()), table.separator), roles)
    if not given_items:
        return items
    seen = {item.name: item for item in items}
    return [
        _merge_item(item, seen[item.name]) if item.name in seen else item for item in given_items
    ]


def _merge_item(given: Item, seen: Item) -> Item:
    more = {name: cell for name, cell in seen.attributes.items() if name not in given.attributes}
    return given.model_copy(
        update={
            "transcription": given.transcription or seen.transcription,
            "attributes": given.attributes | more,
        }
    )


def _repeats_attribute(name: str, values: Mapping[str, str], items: Mapping[str, Item]) -> bool:
    return all(items[item].attributes.get(name) == nfc(cell) for item, cell in values.items())


def _find_constant_values(groups: Sequence[str] | None, cells: Sequence[str]) -> dict[str, str]:
    """Each group's value, or nothing if any group has two."""
    values: dict[str, str] = {}
    for group, cell in zip(groups or (), cells, strict=False):
        if values.setdefault(group, cell) != cell:
            return {}
    return values
