"""Adding and removing the predictions of a researcher's own model."""

from wtforms import FileField, HiddenField

from wordlikeness.admin.forms.base import Form


class OutsidePredictionsForm(Form):
    outside = FileField(
        "Outside predictions",
        description="A table with the column item, and a column of numbers for each model.",
    )


class RemovePredictionsForm(Form):
    name = HiddenField()
