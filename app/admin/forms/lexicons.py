"""The forms for adding a lexicon: its files, and then how they are to be read."""

from collections.abc import Iterable
from typing import Any

from flask import request
from wtforms import BooleanField, FileField, SelectField, SubmitField
from wtforms.form import BaseForm
from wtforms.validators import Length

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from, row_numbers, segment_fields, text_field
from wordlikeness.admin.forms.item_columns import column_choices, column_field
from wordlikeness.admin.forms.layout import LayoutForm
from wordlikeness.admin.forms.lexicon_choice import language_options
from wordlikeness.admin.uploads import File
from wordlikeness.design.definition import nfc
from wordlikeness.readers.cells import read_sheet
from wordlikeness.readers.lexicon import HEADINGS, NUMBERS, lexicon_sheet
from wordlikeness.readers.segments import Unknown

AS_GUESSED = "(as it says above)"


class LexiconFilesForm(Form):
    lexicon = FileField(
        "Lexicon",
        description="Words in IPA, in spelling, or as any segments between spaces: a list, a table "
        "with the column transcription or word and perhaps frequency, or a file of WikiPron, CLDF, "
        "CMUdict, the UCLA learner, the UCI calculator or Phonological CorpusTools.",
    )
    orthography = FileField(
        "Orthography (if the words are spelled)",
        description="A table with the columns spelling and segments, and a row for every letter "
        "and digraph, as in a, a and ng, ŋ. Or a CLDF profile.",
    )
    language = SelectField(
        "Or spelled in",
        choices=lambda: choices_from({"": "(none)"} | language_options()),
        default="",
    )
    chart = FileField(
        "Feature chart (optional)",
        description="A row for each segment, a column for each feature, and + − or 0 in the "
        "cells. Vowels are +syllabic. For IPA, one is made for you.",
    )


class ReadyLanguageForm(Form):
    ready = SelectField("Language", choices=lambda: choices_from(language_options()))


class SegmentMapForm(BaseForm):  # type: ignore[misc]
    """What each segment stands for, in rows of `segment_fields`."""

    def __init__(self, rows: Iterable[Unknown]) -> None:
        fields: dict[str, Any] = {}
        for number, row in enumerate(rows):
            fields |= segment_fields(number, *row)
        super().__init__(fields)
        self.process()

    @classmethod
    def read_posted(cls) -> dict[str, str]:
        form = cls(Unknown("", "", "") for _ in row_numbers("old", 0))
        form.process(request.form)
        texts = [nfc(field.data) for field in form]
        return {old: new for old, new in zip(texts[::2], texts[1::2], strict=True) if old and new}


class LexiconReadingForm(Form):
    transcription = column_field("The transcription", "transcription")
    word = column_field("The word", "word")
    frequency = column_field("Token frequency", "frequency")
    count = column_field("Count of words", "count")
    number = SelectField(
        "The numbers are", choices=choices_from({"": AS_GUESSED} | NUMBERS), default=""
    )
    chart_sheet = SelectField("The chart's sheet", validate_choice=False)
    skip_uncovered = BooleanField("Leave out the words that have letters with no rule")
    name = text_field("Name", [Length(max=100)])
    save = SubmitField("Save the lexicon")

    def __init__(self, lexicon: File, chart: File | None) -> None:
        super().__init__(data={"name": lexicon.name[:100]})
        self.mapping = SegmentMapForm.read_posted()
        self.layout = LayoutForm()
        self.table = self.layout.read_table(
            lexicon_sheet(*lexicon, self.layout.sheet.data), HEADINGS
        )
        for role in HEADINGS:
            self[role].choices = column_choices(self.table, AS_GUESSED)
        titles = read_sheet(*chart).titles if chart else ()
        self.chart_sheet.choices = choices_from({"": AS_GUESSED} | {t: t for t in titles})

    def segment_fields(self, unknown: Iterable[Unknown]) -> SegmentMapForm:
        """For the segments that are mapped, and then for those that are still unknown."""
        rows = [Unknown(old, "", new) for old, new in self.mapping.items()]
        return SegmentMapForm(rows + [row for row in unknown if row.segment not in self.mapping])

    @property
    def options(self) -> dict[str, Any]:
        """For `read_language`."""
        settled = self.layout.header.data and not self.layout.problem
        return {
            "mapping": self.mapping,
            "number": self.number.data if self.number.data in NUMBERS else None,
            "sheet": self.table.layout.sheet,
            "header": self.table.layout.header if settled else self.layout.header_row,
            "columns": {role: self[role].data for role in HEADINGS if self[role].data},
            "chart_sheet": self.chart_sheet.data or None,
            "skip_uncovered": self.skip_uncovered.data,
        }
