"""The step that shows an uploaded table of items, and asks what its columns are."""

from collections.abc import Collection
from typing import Any

from wtforms import SelectField

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from
from wordlikeness.admin.forms.layout import LayoutForm
from wordlikeness.admin.uploads import File
from wordlikeness.design.definition import Item, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.readers.capitals import match_capitals
from wordlikeness.readers.english_ipa import NOTATIONS, guess_notation, has_plain_vowel
from wordlikeness.readers.item_columns import HEADINGS, guess_item_columns
from wordlikeness.readers.items import in_notation, read_items
from wordlikeness.readers.table import Table, choose_sheet


def column_field(label: str, role: str) -> Any:
    return SelectField(label, name=f"column-{role}", validate_choice=False)


def column_choices(table: Table, empty: str) -> Any:
    return choices_from({"": empty} | {column: column for column in table.columns})


class ItemColumnsForm(Form):
    item = column_field("The item", "item")
    transcription = column_field("Its transcription", "transcription")
    text = column_field("Text to show instead", "text")
    recording = column_field("Its recording's file name", "recording")
    notation = SelectField("If it is English in IPA", validate_choice=False)

    def __init__(
        self, file: File, inventory: Collection[str] = (), attributes: Collection[str] = ()
    ) -> None:
        """A column that is called as one of `attributes` is not guessed to be anything else."""
        self.layout = LayoutForm()
        sheet = choose_sheet(*file, HEADINGS, self.layout.sheet.data)
        self.table = self.layout.read_table(sheet, HEADINGS)
        headings = {
            role: tuple(name for name in names if name not in attributes)
            for role, names in HEADINGS.items()
        }
        self.guessed = guess_item_columns(self.table, inventory=inventory, headings=headings)
        super().__init__(data=self.guessed)
        for role in HEADINGS:
            self[role].choices = column_choices(
                self.table, "(choose)" if role == "item" else "(none)"
            )
        self.notation.choices = choices_from(self._notations())

    @property
    def chosen(self) -> dict[str, str]:
        """The column for each role; as guessed, until the form is sent."""
        if self.layout.problem:
            raise UserError(self.layout.problem)
        if not self.is_submitted():
            return self.guessed
        columns = {role: self[role].data for role in HEADINGS if any(self[role].raw_data or ())}
        if "item" not in columns:
            raise UserError("Choose the column that names the items.")
        return columns

    @property
    def chosen_notation(self) -> str | None:
        return self.notation.data if self.notation.data in NOTATIONS else None

    def list_respellings(self) -> list[tuple[str, str, str]]:
        """The column, the cell and its reading, wherever an attribute's capitals are evened out."""
        return [
            (column, cell, usual)
            for column in self.table.columns
            if column not in self.guessed.values()
            for cell, usual in match_capitals(column, [*map(nfc, self.table.cells(column))]).items()
        ]

    def read_items(self) -> list[Item]:
        return in_notation(read_items(self.table, self.chosen), self.chosen_notation)

    def _notations(self) -> dict[str, str]:
        """None are offered unless the choice would change a word."""
        column = self.guessed.get("transcription")
        cells = self.table.cells(column) if column else []
        if not any("ˈ" in cell and has_plain_vowel(cell) for cell in cells):
            return {}
        labels = {name: f"{name.title()}: {vowels}" for name, vowels in NOTATIONS.items()}
        return {"": f"Guessed as {labels[guess_notation(cells)]}"} | labels
