"""The forms for uploading scores or responses, and for saying how they are to be read."""

from pathlib import PurePath
from typing import Any

from wtforms import (
    BooleanField,
    FileField,
    FloatField,
    IntegerField,
    MultipleFileField,
    RadioField,
    SelectField,
    StringField,
    TextAreaField,
)
from wtforms.validators import DataRequired, NumberRange, Optional
from wtforms.widgets import HiddenInput

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import (
    choices_from,
    lines_of,
    text_area,
    text_field,
    tick_boxes,
    title_field,
)
from wordlikeness.admin.forms.item_columns import column_choices, column_field
from wordlikeness.admin.forms.uploaded import PrivacyForm
from wordlikeness.design.definition import Item
from wordlikeness.design.tasks import TASKS
from wordlikeness.models.errors import UserError
from wordlikeness.readers.kept_rows import guess_left_out
from wordlikeness.readers.missing_codes import parse_missing_codes
from wordlikeness.readers.responses import COLUMNS, Reading, guess_columns
from wordlikeness.readers.table import Layout, Table
from wordlikeness.readers.tools.base import ResultsTable
from wordlikeness.readers.tools.detection import TOOLS

SCORE_HEADINGS = ("score", "scores", "rating", "mean rating", "mean", "likert", "acceptability")


def _missing_field() -> Any:
    return text_field(
        "Codes for a missing answer",
        description="Such as 999, -99; or none. Left empty, they are guessed and reported.",
    )


class UploadForm(Form):
    kind = StringField()  # the button that was pressed
    scores = FileField(
        "Scores", description="A row for each item, with its transcription and its score."
    )
    scores_text = TextAreaField("Or paste them")
    responses = MultipleFileField(
        "Responses",
        description="As downloaded from jsPsych, JATOS, PCIbex, Ibex, Qualtrics or L-Rex, or a "
        "table with a row for each trial: who, which item or pair, and the answer. With a file "
        "for each person, choose them all, or a zip of them.",
    )
    items = FileField(
        "Items (optional)",
        description="With the columns item and transcription, and any attributes.",
    )


class MoreResponsesForm(Form):
    responses = MultipleFileField(
        "Their files",
        description="Anyone who is here already is left as they are, so you may choose the whole "
        "folder again. Anyone whom you erased stays out.",
    )


class ScoresForm(Form):
    score = SelectField("Its score (higher is better)", [DataRequired()])
    missing = _missing_field()
    title = title_field("A title for these data", "")

    def __init__(self, table: Table, file_name: str) -> None:
        super().__init__(score=table.find(*SCORE_HEADINGS), title=PurePath(file_name).stem)
        self.score.choices = column_choices(table, "(choose)")


class ResponsesFileForm(Form):
    """What kind of file it is. It is sent in the address, since every other guess follows it."""

    tool = SelectField("Written by", choices=choices_from({"": "(guess)"} | TOOLS), default="")
    sheet = SelectField("Sheet", choices=[], validate_choice=False)
    header = IntegerField("Header row (0: none)", [Optional(), NumberRange(min=0)])
    items = IntegerField(validators=[Optional()], widget=HiddenInput())  # their upload

    @property
    def layout(self) -> Layout:
        return Layout(self.sheet.data or None, self.header.data)

    def show_guesses(self, table: ResultsTable) -> None:
        self.tool.data = table.tool
        self.sheet.choices, self.sheet.data = list(table.sheets), table.layout.sheet
        self.header.raw_data, self.header.data = None, table.layout.header


class ResponsesForm(PrivacyForm):
    task = RadioField(
        "Each trial is",
        choices=choices_from({name: TASKS[name].upload_label for name in COLUMNS}),
    )
    participant = column_field("The participant", "participant")
    item = column_field("The item", "item")
    rating = column_field("The rating or answer", "rating")
    left = column_field("The left item", "left")
    right = column_field("The right item", "right")
    chosen = column_field("The choice", "chosen")
    missing = _missing_field()
    scale_start = FloatField(
        "The scale starts at",
        [Optional(), NumberRange(-1000, 1000)],
        description="What a recorded 0 stands for. Left empty: 1 for jsPsych's buttons, else 0.",
    )
    left_answer = text_field(
        "The code that means left",
        description="Only if the choice is a code, such as 0 or f, rather than the item or the "
        "words left and right.",
    )
    keep = tick_boxes("Rows that are left out", description="Tick any to keep after all.")
    only_column = SelectField("Keep the rows whose column", validate_choice=False)
    only_values = text_area("Has one of these values, one a line")
    title = title_field("A title for these data", "")
    save = BooleanField()  # the button; without it the file is only checked

    def __init__(self, table: ResultsTable, items: list[Item], file_name: str) -> None:
        task, columns = guess_columns(table, items)
        columns.setdefault("rating", columns.get("chosen", ""))  # an option for a single item
        super().__init__(task=task, title=PurePath(file_name).stem, **columns)
        for role in {role for roles in COLUMNS.values() for role in roles}:
            self[role].choices = column_choices(table, "(choose)")
        self.only_column.choices = column_choices(table, "(any)")
        self.left_out = guess_left_out(table)
        self.keep.choices = choices_from(
            {
                str(place): f"{group.column} is {group.value[:60] or 'empty'} ({rows:,})"
                for place, (group, rows) in enumerate(self.left_out.items())
            }
        )

    def tasks_with(self, role: str) -> str:
        """The tasks whose responses have this column, as `data-when` takes them."""
        return ",".join(task for task, roles in COLUMNS.items() if role in roles)

    def reading(self) -> Reading:
        columns = {role: self[role].data for role in COLUMNS[self.task.data]}
        if lacking := [role for role, column in columns.items() if not column]:
            raise UserError(f"Choose a column for: {', '.join(lacking)}.")
        values = lines_of(self.only_values)
        kept = self.keep.data or ()
        return Reading(
            columns,
            only={self.only_column.data: values} if self.only_column.data else {},
            left_out=[group for place, group in enumerate(self.left_out) if str(place) not in kept],
            missing=parse_missing_codes(self.missing.data),
            scale_start=self.scale_start.data,
            left_answer=self.left_answer.data,
        )
