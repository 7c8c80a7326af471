"""Adding the predictions of a researcher's own model."""

from wtforms import FileField

from wordlikeness.admin.forms.base import Form


class OutsidePredictionsForm(Form):
    outside = FileField(
        "Outside predictions",
        description="A table with the column item, and a column of numbers for each model.",
    )
