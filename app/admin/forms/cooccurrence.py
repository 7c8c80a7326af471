"""Choosing a lexicon's O/E table, and a cell of it. The choices are in the page's address."""

import re
from typing import Any

from flask import request

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import text_field
from wordlikeness.models.cooccurrence import MAX_CLASSES, PairTable, count_pairs
from wordlikeness.models.phonology.language import Language


class CooccurrenceForm(Form):
    tier = text_field(
        "Tier",
        description="vowels, consonants, a class such as [+strident], or some segments. "
        "Leave it empty for adjacent segments.",
    )
    first = text_field(
        "First of the pair",
        description="Classes, as in [+back]; [-back] or p b; t d. Empty: each segment.",
    )
    second = text_field("Second of the pair", description="Empty: the same as the first.")
    cell = text_field()

    def __init__(self, language: Language) -> None:
        super().__init__(formdata=request.args)
        self._language = language
        if "tier" not in request.args and language.has_vowels:
            only_vowels = language.vowels.issuperset(language.segments)
            self.tier.data = "" if only_vowels else "consonants"

    @property
    def as_query(self) -> dict[str, str]:
        return {field.name: field.data for field in (self.tier, self.first, self.second)}

    @property
    def choices(self) -> dict[str, Any]:
        """The keywords of `count_pairs`."""
        sides = {
            field.name: [part for part in field.data.split(";") if part.strip()]
            for field in (self.first, self.second)
        }
        return {"tier": self.tier.data, **sides}

    def count(self) -> PairTable | None:
        """None if the choices are refused. Before any are made, the page opens all the same."""
        if not request.args and len(self._language.segments) > MAX_CLASSES:
            return None
        with self.errors_shown():
            return count_pairs(self._language, **self.choices)
        return None

    def find_cell(self, table: PairTable) -> tuple[int, int] | None:
        if found := re.fullmatch(r"(\d{1,3})-(\d{1,3})", self.cell.data):
            row, column = int(found[1]), int(found[2])
            if row < len(table.firsts) and column < len(table.seconds):
                return row, column
        return None
