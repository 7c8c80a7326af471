"""The forms about an uploaded study: its private columns, and excluding or erasing someone."""

from collections.abc import Mapping
from typing import Any

from wtforms import BooleanField, SelectMultipleField, StringField
from wtforms.validators import InputRequired, Length
from wtforms.widgets import CheckboxInput

from wordlikeness.admin.forms.base import Form, tidy_text
from wordlikeness.admin.forms.settings import choices_from


def tick_boxes(label: str, description: str) -> Any:
    """Its choices are set later, and may have changed since the page was drawn."""
    return SelectMultipleField(
        label,
        description=description,
        choices=[],
        option_widget=CheckboxInput(),
        validate_choice=False,
    )


class PrivacyForm(Form):
    """It asks only for changes, so that a column that was never shown stays as it was guessed."""

    publish = tick_boxes(
        "Held private", "These are kept, but enter no result or download. Tick any to publish."
    )
    withhold = tick_boxes("Published", "Tick any that could identify someone.")

    def offer_columns(self, reasons: Mapping[str, str]) -> None:
        """`reasons` says why each column is private, and is empty for the others."""
        self.publish.choices = choices_from({n: f"{n}: {why}" for n, why in reasons.items() if why})
        self.withhold.choices = [name for name, why in reasons.items() if not why]

    @property
    def privacy(self) -> dict[str, bool]:
        """Whether each ticked column is to be private."""
        public = dict.fromkeys(self.publish.data or (), False)
        return public | dict.fromkeys(self.withhold.data or (), True)


class ExclusionForm(Form):
    reason = StringField(
        "Reason for excluding",
        [Length(max=300)],
        [tidy_text],
        "For your own records. The published data set says only that a researcher excluded them.",
    )


class ErasureForm(Form):
    sure = BooleanField("I understand that this cannot be undone", [InputRequired()])
