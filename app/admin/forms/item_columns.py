"""The step that shows an uploaded table of items, and asks what its columns are."""

from flask import request

from wordlikeness.admin.forms.fields import chosen_columns
from wordlikeness.admin.uploads import File
from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import read_sheet
from wordlikeness.readers.items import HEADINGS
from wordlikeness.readers.table import named_header, with_header, without_header


class ItemColumns:
    def __init__(self, file: File) -> None:
        sheet = read_sheet(*file)
        # A bare list of words has no header, unless its first line is a heading that we know.
        guess = (
            any(row.filled > 1 for row in sheet.rows) or named_header(sheet, HEADINGS) is not None
        )
        self.has_header = request.args.get("header", "yes" if guess else "no") == "yes"
        self.table = with_header(sheet, HEADINGS) if self.has_header else without_header(sheet)
        self.guessed = self.table.guess(HEADINGS)
        self.guessed.setdefault("item", self.table.columns[0])
        if spaced := next(filter(self._looks_transcribed, self.table.columns), None):
            self.guessed.setdefault("transcription", spaced)

    def _looks_transcribed(self, column: str) -> bool:
        words = [cell.split() for cell in self.table.cells(column)[:50]]
        return all(len(word) > 1 and max(map(len, word)) <= 4 for word in words)

    @property
    def chosen(self) -> dict[str, str]:
        columns = chosen_columns(HEADINGS)
        if "item" not in columns:
            raise UserError("Choose the column that names the items.")
        return columns
