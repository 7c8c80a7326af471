"""Every word that a participant sees, and the page's language."""

from typing import Any

from wtforms import SelectField, StringField, TextAreaField
from wtforms.validators import DataRequired, Length

from wordlikeness.admin.forms.base import tidy_text
from wordlikeness.admin.forms.settings import StudyForm, Values, choices_from
from wordlikeness.design.texts import Texts

PAGES = ("consent", "instructions", "debriefing")
CONSENT_HINT = (
    "Use the wording that your ethics board approved. Markdown works: **bold**, lists and links."
)
_SETTINGS = ("title", "description", "language", "direction")


class TextsForm(StudyForm):
    title = StringField(
        "Title", [DataRequired(), Length(max=200)], [tidy_text], "Participants see it."
    )
    description = StringField(
        "Description",
        [Length(max=1000)],
        [tidy_text],
        "For the published data set. Participants do not see it.",
    )
    language = StringField("Language code, such as en, pl or he", [DataRequired()], [tidy_text])
    direction = SelectField(
        "Direction", choices=choices_from({"ltr": "Left to right", "rtl": "Right to left"})
    )

    def more_fields(self) -> dict[str, Any]:
        return {f"text-{name}": _text_field(name, text) for name, text in self.definition.texts}

    def stored_values(self) -> Values:
        texts = {f"text-{name}": text for name, text in self.definition.texts}
        return {name: getattr(self.definition, name) for name in _SETTINGS} | texts

    def changes(self) -> Values:
        """An emptied text goes back to its default."""
        texts = {name: text for name in Texts.model_fields if (text := self[f"text-{name}"].data)}
        return {name: self[name].data for name in _SETTINGS} | {"texts": texts}

    @property
    def phrases(self) -> list[Any]:
        """The fields for buttons, headings and messages."""
        main = (*PAGES, "question")
        return [self[f"text-{name}"] for name in Texts.model_fields if name not in main]


def _text_field(name: str, stored: str) -> Any:
    label = Texts.model_fields[name].description
    # A one-line field would drop the line breaks of a study file's text.
    if name in PAGES or "\n" in stored:
        return TextAreaField(label, [], [tidy_text], CONSENT_HINT if name == "consent" else "")
    return StringField(label, [Length(max=1000)], [tidy_text])
