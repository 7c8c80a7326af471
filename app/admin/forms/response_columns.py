"""The step that shows uploaded responses, and asks what their columns are."""

from flask import request

from wordlikeness.admin.forms.fields import chosen_columns, lines, typed
from wordlikeness.admin.uploads import File
from wordlikeness.design.definition import Item
from wordlikeness.models.errors import UserError
from wordlikeness.readers import responses
from wordlikeness.readers.items import items_table, read_items
from wordlikeness.readers.responses import COLUMNS, Responses


class ResponseColumns:
    def __init__(self, file: File, items: File | None) -> None:
        self.table = responses.responses_table(*file)
        self.task, self.guessed = responses.guess_columns(self.table)
        self.given_items = read_items(items_table(*items)) if items else None

    def responses(self) -> Responses:
        roles = COLUMNS["pairs" if typed("task") == "pairs" else "likert"]
        columns, table = chosen_columns(roles), self.table
        if lacking := [role for role in roles if role not in columns]:
            raise UserError(f"Choose a column for: {', '.join(lacking)}.")
        if column := typed("only_column"):
            wanted = set(lines("only_values"))
            cells = table.cells(column)
            if not wanted & set(cells):
                seen = ", ".join(cell[:40] for cell in list(dict.fromkeys(cells))[:20])
                raise UserError(f"Give the values of “{column}” to keep. It has: {seen}.")
            table = table.only(cell in wanted for cell in cells)
        return responses.read_responses(table, self.given_items, columns, typed("left_answer"))

    def describing(self, read: Responses) -> list[str]:
        """The columns that could become the items' attributes."""
        if self.given_items or "item" not in read.frame:
            return []
        used = chosen_columns(COLUMNS["likert"])
        found = responses.describing_columns(read.table, used["item"])
        return [column for column in found if column not in used.values()]

    def items(self, read: Responses) -> list[Item]:
        ticked = [c for c in self.describing(read) if c in request.form.getlist("attribute")]
        column = typed("column-item") if "item" in read.frame else None
        return self.given_items or responses.items_of(read, column, ticked)
