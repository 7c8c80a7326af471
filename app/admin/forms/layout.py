"""Choosing a file's sheet and header row. The choice is in the address: other guesses follow it."""

from urllib.parse import urlencode

from flask import g, request
from wtforms import Form, StringField

from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import Sheet
from wordlikeness.readers.header import Headings
from wordlikeness.readers.table import NO_HEADER, Table, header_choices, with_header


class LayoutForm(Form):  # type: ignore[misc]
    """`uploading.layout` draws it, as links."""

    sheet = StringField()
    header = StringField()  # a row's number; or yes or no, for whether there is one

    def __init__(self) -> None:
        super().__init__(request.args)
        self.problem = ""
        self.header_rows: dict[int, str] = {}

    @property
    def header_row(self) -> int | None:
        typed = self.header.data or ""
        return NO_HEADER if typed == "no" else int(typed[:9]) if typed.isdecimal() else None

    def read_table(self, sheet: Sheet, expected: Headings) -> Table:
        """If the header does not fit, all the rows are shown, so that another can be chosen."""
        self.header_rows = header_choices(sheet)
        try:
            return with_header(sheet, expected, self.header_row, self.header.data != "yes")
        except UserError as error:
            g.problem = self.problem = str(error)
            return with_header(sheet, expected, NO_HEADER)

    def url_with(self, **choices: object) -> str:
        """This page, with the file read in another way."""
        kept = {
            name: request.args[name]
            for name in ("sheet", "chart", "lexicon", "template")
            if name in request.args
        }
        return f"{request.script_root}{request.path}?{urlencode(kept | choices)}"
