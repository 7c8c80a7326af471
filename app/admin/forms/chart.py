"""Correcting a feature chart, cell by cell or with a file."""

from wtforms import FileField, StringField
from wtforms.validators import InputRequired, Length

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import text_field, tidy_text
from wordlikeness.admin.uploads import File, optional_file, posted_file
from wordlikeness.csv_text import csv_text
from wordlikeness.models.phonology.chart import FeatureChart

MAX_CELLS = 9000  # the dashboard takes 10,000 fields


class ChartForm(Form):
    """`cell-2-5` is the third segment's value for the sixth feature."""

    chart = FileField(
        "Or a corrected file",
        description="To add a feature or a segment, download the chart and change it there.",
    )
    name = text_field("Save it as", [InputRequired(), Length(max=100)])

    def __init__(self, chart: FeatureChart | None, name: str) -> None:
        fits = chart and len(chart.segments) * len(chart.features) <= MAX_CELLS
        self.shown = chart if fits else None
        cells = {
            f"cell-{row}-{column}": StringField(f"{segment}: {feature}", default=value)
            for row, (segment, values) in enumerate(self.shown.rows.items() if self.shown else ())
            for column, (feature, value) in enumerate(zip(self._features, values, strict=True))
        }
        self.add_fields(cells)
        super().__init__(data={"name": f"{name[:80]}, corrected"})

    @property
    def _features(self) -> tuple[str, ...]:
        return self.shown.features if self.shown else ()

    def read_file(self) -> File:
        """The one that was chosen, or else one made of the cells. The chart's reader checks it."""
        if optional_file("chart") or not self.shown:
            return posted_file("chart")
        columns, places = ["segment", *self._features], range(len(self._features))
        rows = [
            [segment, *(tidy_text(self[f"cell-{row}-{column}"].data) or "0" for column in places)]
            for row, segment in enumerate(self.shown.segments)
        ]
        return File(csv_text(columns, rows).encode(), "corrected chart")
