"""The step that shows an uploaded table of items, and asks what its columns are."""

from flask import request

from wordlikeness.admin.forms.fields import chosen_columns
from wordlikeness.admin.uploads import File
from wordlikeness.models.errors import UserError
from wordlikeness.readers.item_columns import HEADINGS, guess_item_columns
from wordlikeness.readers.table import choose_sheet, with_header


class ItemColumns:
    def __init__(self, file: File) -> None:
        sheet, header = choose_sheet(*file, HEADINGS), request.args.get("header")
        self.table = with_header(sheet, HEADINGS, 0 if header == "no" else None, header != "yes")
        self.has_header = bool(self.table.layout.header)
        self.guessed = guess_item_columns(self.table)

    @property
    def chosen(self) -> dict[str, str]:
        columns = chosen_columns(HEADINGS)
        if "item" not in columns:
            raise UserError("Choose the column that names the items.")
        return columns
