"""What the forms about one block share."""

from collections.abc import Iterable
from typing import Any

from wtforms import HiddenField

from wordlikeness.admin.forms.settings import StudyForm
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.mistakes import Place


class BlockForm(StudyForm):
    block_place = HiddenField()

    def __init__(self, definition: StudyDefinition, block_name: str | None = None) -> None:
        self.block = definition.block_named(block_name) if block_name else definition.blocks[0]
        self.lost_block = ""  # the one that the page was drawn for, if it is gone
        self.place = str(definition.blocks.index(self.block))
        super().__init__(definition)

    @property
    def block_name(self) -> str:
        return self.block.name

    def rank_likeness(self) -> tuple[int, bool]:
        """Lowest for the block that the page was drawn for: by its settings, then by its place."""
        return self.count_stale(), self.block_place.data != self.place

    def validate(self, extra_validators: Any = None) -> bool:
        valid = super().validate(extra_validators)
        if self.lost_block:
            self.refuse(
                f"Nothing was saved: the block “{self.lost_block}” has been renamed or removed. "
                f"Your entries are kept below. Save again to give them to “{self.block_name}”."
            )
        return valid and not self.lost_block

    def field_at(self, place: Place) -> str | None:
        if place[:2] == ("blocks", self.definition.blocks.index(self.block)) and place[2:]:
            return self.field_in_block(place[2:])
        return super().field_at(place)

    def field_in_block(self, place: Place) -> str | None:
        return super().field_at(place)


def trials_as_text(trials: Iterable[Iterable[str]]) -> str:
    return "\n".join(" / ".join(stimuli) for stimuli in trials)


def pair_in(line: str) -> list[str]:
    """Two stimuli as typed, with a tab, slash, comma, semicolon or space between."""
    separator = next((mark for mark in ("\t", " / ", ",", ";", "/") if mark in line), None)
    return [part.strip() for part in line.split(separator)]
