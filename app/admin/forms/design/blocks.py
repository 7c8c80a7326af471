"""A study's groups, and its blocks: their names, order, groups and counterbalancing."""

import re
from collections.abc import Iterable
from typing import Any

from wtforms import BooleanField, SelectField, StringField
from wtforms.validators import DataRequired, Length

from wordlikeness.admin.forms.design.item_filter import OWN_GROUP
from wordlikeness.admin.forms.fields import choices_from, text_field, tick_boxes
from wordlikeness.admin.forms.settings import StudyForm, Values
from wordlikeness.design.definition import Block
from wordlikeness.design.mistakes import Place
from wordlikeness.design.new_blocks import draft_block
from wordlikeness.design.templates import list_values

PLACES = {
    "fixed": "Always here",
    "moves": "Counterbalanced",
    "follows": "Moves with the block above",
}


class BlocksForm(StudyForm):
    """A block's fields are named after it, so they stay its own when somebody else moves it."""

    groups = text_field(
        "Groups",
        description="Each person is in one. Type their names, with commas between. If a column of "
        "the items has the same names, a block can give each group its own items.",
    )
    new_name = text_field("Name of a new block", [Length(max=40)])
    up = StringField()  # the pressed button's block
    down = StringField()

    def stored_values(self) -> Values:
        values: Values = {"groups": ", ".join(self.definition.groups)}
        places = {
            name: "follows" if position else "moves"
            for run in self.definition.counterbalance
            for position, name in enumerate(run)
        }
        for block in self.definition.blocks:
            values |= {
                f"name-{block.name}": block.name,
                f"groups-{block.name}": list(block.groups),
                f"place-{block.name}": places.get(block.name, "fixed"),
                f"remove-{block.name}": False,
                f"whole-{block.name}": block.model_dump_json(),  # no field: only its digest is sent
            }
        return values

    def more_fields(self) -> dict[str, Any]:
        blocks = self.definition.blocks
        sources = {"": "a rating of all the items"} | {
            block.name: f"a copy of “{block.name}”" for block in blocks
        }
        fields = {
            "new_from": SelectField("It begins as", choices=choices_from(sources), default="")
        }
        for number, block in enumerate(blocks):
            fields |= {
                f"name-{block.name}": text_field("Name", [DataRequired()], id=f"name-{number}"),
                f"groups-{block.name}": tick_boxes(
                    "Only for the groups",
                    {group: group for group in self.definition.groups},
                    id=f"groups-{number}",
                    description="With none ticked, every group gets it.",
                ),
                f"place-{block.name}": SelectField(
                    "Its place", choices=choices_from(PLACES), id=f"place-{number}"
                ),
                f"remove-{block.name}": BooleanField("Remove this block", id=f"remove-{number}"),
            }
        return fields

    def frozen_fields(self) -> Iterable[str]:
        return [field.name for field in self if field is not self.seen]

    def field_of(self, block: Block, what: str) -> Any:
        return self[f"{what}-{block.name}"]

    def problems(self) -> Iterable[tuple[str, str]]:
        for block in self.definition.blocks:
            if self.field_of(block, "remove").data and self.is_stale(f"whole-{block.name}"):
                message = "Someone has changed this block meanwhile. Save again to remove it."
                yield f"remove-{block.name}", message
        kept = self._arrange()
        if not kept and not self.new_name.data:
            yield f"remove-{self.definition.blocks[0].name}", "A study needs at least one block."
        if self.new_from.data and not self.new_name.data:
            yield "new_name", "Give the new block a name."
        above = "fixed"
        for block in kept:
            place = self.field_of(block, "place")
            if (above, place.data) == ("fixed", "follows"):
                yield place.name, "The block above does not move."
            above = place.data
        moving = [block for block in kept if self.field_of(block, "place").data == "moves"]
        if len(moving) == 1:
            yield f"place-{moving[0].name}", "Mark at least one more block as counterbalanced."

    def changes(self) -> Values:
        kept = self._arrange()
        names = {block.name: self.field_of(block, "name").data for block in kept}
        blocks = [
            block.changed({"name": names[block.name], "groups": self._read_groups_of(block)})
            for block in kept
        ]
        if name := self.new_name.data:
            blocks.append(self._make_block(name))
            self.remarks.append(f"Now choose the task and items of “{name}”.")
        rules = self.definition.rules
        counted = [names[name] for name in rules.accuracy_blocks if name in names]
        changes = {"blocks": blocks, "rules": rules.model_dump() | {"accuracy_blocks": counted}}
        if self.edited("groups"):
            changes["groups"] = groups = list(
                filter(None, re.split(r"\s*[,;]\s*", self.groups.data))
            )
            for block in blocks:
                self._follow_groups(block, groups)
        return changes | {"counterbalance": self._read_runs(kept, names)}

    def field_at(self, place: Place) -> str | None:
        kept = self._arrange()
        match place:
            case ("blocks", int(number), *_) if number >= len(kept):
                return "new_name"
            case ("blocks", int(number), "name" | "groups" as key, *_):
                return f"{key}-{kept[number].name}"
            case ("blocks", *_) if self.edited("groups"):
                return "groups"
            case ("blocks",):
                renamed = (f"name-{block.name}" for block in kept)
                return next(filter(self.edited, renamed), "new_name")
        return super().field_at(place)

    def _arrange(self) -> list[Block]:
        """The blocks that stay, in their new order."""
        blocks = [b for b in self.definition.blocks if not self.field_of(b, "remove").data]
        names = [block.name for block in blocks]
        for button, step in ((self.up, -1), (self.down, 1)):
            if button.data in names:
                position = names.index(button.data)
                blocks.insert(max(position + step, 0), blocks.pop(position))
        return blocks

    def _follow_groups(self, block: Values, groups: list[str]) -> None:
        """Move a block's choice of items by group to the one column that has the new names."""
        columns, only = list_values(self.definition.items), block["only"]
        fitting = [name for name, values in columns.items() if set(groups) <= set(values)]
        chosen = [name for name, allowed in only.items() if tuple(allowed) == (OWN_GROUP,)]
        if groups and len(fitting) == len(chosen) == 1 and fitting[0] not in only:
            only[fitting[0]] = only.pop(chosen[0])
            self.remarks.append(
                f"In “{block['name']}”, the column “{fitting[0]}” now gives each group its items."
            )

    def _read_groups_of(self, block: Block) -> list[str]:
        field = self.field_of(block, "groups")
        return list(field.data or () if self.edited(field.name) else block.groups)

    def _read_runs(self, kept: list[Block], names: dict[str, str]) -> list[list[str]]:
        runs: list[list[str]] = []
        for block in kept:
            match self.field_of(block, "place").data:
                case "moves":
                    runs.append([names[block.name]])
                case "follows":
                    runs[-1].append(names[block.name])
        stored = [list(run) for run in self.definition.counterbalance]
        return stored if sorted(stored) == sorted(runs) else runs  # their order decides the lists

    def _make_block(self, name: str) -> Values:
        if self.new_from.data:
            return self.definition.block_named(self.new_from.data).changed({"name": name})
        return draft_block(self.definition, name)
