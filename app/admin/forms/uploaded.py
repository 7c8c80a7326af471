"""Which columns of an upload are held private."""

from collections.abc import Mapping

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from, tick_boxes


class PrivacyForm(Form):
    """It asks only for changes, so that a column that was never shown stays as it was guessed."""

    publish = tick_boxes(
        "Held private",
        description="These are kept, but enter no result or download. Tick any to publish.",
    )
    withhold = tick_boxes("Published", description="Tick any that could identify someone.")

    def offer_columns(self, reasons: Mapping[str, str]) -> None:
        """`reasons` says why each column is private, and is empty for the others."""
        self.publish.choices = choices_from({n: f"{n}: {why}" for n, why in reasons.items() if why})
        self.withhold.choices = [name for name, why in reasons.items() if not why]

    @property
    def privacy(self) -> dict[str, bool]:
        """Whether each ticked column is to be private."""
        public = dict.fromkeys(self.publish.data or (), False)
        return public | dict.fromkeys(self.withhold.data or (), True)
