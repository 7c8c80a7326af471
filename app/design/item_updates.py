"""What a table of items would change in a study, worked out before anything is saved."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wordlikeness.design.definition import ITEM_COLUMNS, Item, StudyDefinition, nfc
from wordlikeness.design.drafts import usual_levels
from wordlikeness.design.parts import quote_names


class CellChange(NamedTuple):
    item: str
    column: str
    old: str
    new: str


@dataclass(frozen=True)
class ItemUpdate:
    items: list[Item]  # as they would be stored
    levels: dict[str, tuple[str, ...]]
    added: list[str]
    removed: list[str]
    cells: list[CellChange]  # in the items that stay
    lost_orders: list[str]  # the attributes whose saved order of levels no longer fits
    reordered: bool
    obstacles: list[str]  # why it cannot be saved

    @property
    def changes(self) -> dict[str, Any]:
        """The fields of the definition that it replaces."""
        return {"items": self.items, "levels": self.levels}

    @property
    def summary(self) -> str:
        counts = {
            "added": len(self.added),
            "removed": len(self.removed),
            "changed": len({cell.item for cell in self.cells}),
        }
        done = [f"{count:,} {what}" for what, count in counts.items() if count]
        return ", ".join([*done, "in a new order"] if self.reordered else done)


def plan_item_update(
    definition: StudyDefinition, given: Sequence[Item], columns: Collection[str], judged: bool
) -> ItemUpdate:
    """The effect of the `given` items, of whose text, transcription and recording the table has
    `columns`. They replace the study's items, unless those are `judged`: then the table must have
    the same items, and it replaces only the columns that it has.
    """
    old = {nfc(item.name): item for item in definition.items}
    new = {nfc(item.name): item for item in given}
    added = [item.name for key, item in new.items() if key not in old]
    removed = [item.name for key, item in old.items() if key not in new]
    if judged:
        new = {key: _corrected(item, new[key], columns) for key, item in old.items() if key in new}
    staying = [key for key in old if key in new]
    cells = [cell for key in staying for cell in _cell_changes(old[key], new[key])]
    items = list(new.values())
    levels = usual_levels(items) | _fitting_levels(definition, items)
    return ItemUpdate(
        items,
        levels,
        added,
        removed,
        cells,
        lost_orders=[name for name in definition.levels if name not in levels],
        reordered=staying != [key for key in new if key in old],
        obstacles=list(_obstacles(definition, added, removed, cells)) if judged else [],
    )


def _corrected(old: Item, given: Item, columns: Collection[str]) -> Item:
    own = {name: getattr(given, name) for name in ITEM_COLUMNS[1:] if name in columns}
    return old.model_copy(update=own | {"attributes": old.attributes | given.attributes})


def _cell_changes(old: Item, new: Item) -> Iterator[CellChange]:
    before, after = (
        {name: getattr(item, name) for name in ITEM_COLUMNS[1:]} | item.attributes
        for item in (old, new)
    )
    for column in before | after:
        if before.get(column, "") != after.get(column, ""):
            yield CellChange(old.name, column, before.get(column, ""), after.get(column, ""))


def _fitting_levels(definition: StudyDefinition, items: list[Item]) -> dict[str, tuple[str, ...]]:
    """Each saved order that still has a place for every level."""
    fitting = {}
    for name, order in definition.levels.items():
        present = {item.attributes.get(name, "") for item in items} - {""}
        if present and present <= set(order):
            fitting[name] = tuple(level for level in order if level in present)
    return fitting


def _obstacles(
    definition: StudyDefinition, added: list[str], removed: list[str], cells: list[CellChange]
) -> Iterator[str]:
    if removed:
        yield f"The file lacks {quote_names(removed)}, which people have judged. Capitals matter."
    if added:
        yield f"The file adds {quote_names(added)}, but judging has begun, so none can be added."
    if added and removed:
        yield (
            "Answers are stored under an item's name. To correct a typo, keep the name and give "
            "the right spelling in a column called text."
        )
    for column in definition.fixed_columns:
        if changed := [cell.item for cell in cells if cell.column == column]:
            names = quote_names(changed)
            yield f"The file changes the {column} of {names}, on which the answers rest."
