"""Every word that a participant sees, and the page's language."""

from typing import Any

from wtforms import BooleanField, SelectField
from wtforms.validators import Length

from wordlikeness.admin.forms.fields import (
    choices_from,
    language_field,
    text_area,
    text_field,
    title_field,
)
from wordlikeness.admin.forms.settings import StudyForm, Values
from wordlikeness.design.language_change import list_defaults, translate_texts
from wordlikeness.design.texts import ENGLISH_TEXTS, Texts
from wordlikeness.design.translations import (
    ENGLISH,
    LANGUAGES,
    find_catalogue,
    name_language,
    translate,
)

PAGES = ("consent", "instructions", "debriefing")
CONSENT_HINT = (
    "Use the wording that your ethics board approved. Markdown works: **bold**, lists and links. "
    "For people who read little, ![Listen](consent.m4a) plays a file from Recordings."
)
_SETTINGS = ("title", "description", "language", "direction")


class TextsForm(StudyForm):
    title = title_field()
    description = text_field(
        "Description",
        [Length(max=1000)],
        description="For the published data set. Participants do not see it.",
    )
    language = language_field()
    direction = SelectField(
        "Direction", choices=choices_from({"ltr": "Left to right", "rtl": "Right to left"})
    )

    def more_fields(self) -> dict[str, Any]:
        language, texts = self.definition.language, self.definition.texts
        fields = {f"text-{name}": _make_field(name, text, language) for name, text in texts}
        label = f"Put the default texts that are still in English into {self.language_name}"
        return fields | {"translate": BooleanField(label)}

    def stored_values(self) -> Values:
        texts = {f"text-{name}": text for name, text in self.definition.texts}
        return {name: getattr(self.definition, name) for name in _SETTINGS} | texts

    def changes(self) -> Values:
        """An emptied text goes back to its default."""
        texts = {name: text for name in Texts.model_fields if (text := self[f"text-{name}"].data)}
        if self["translate"].data:
            typed = Texts.model_construct(**texts)
            texts = translate_texts(typed, ENGLISH, self.language.data).model_dump()
        return {name: self[name].data for name in _SETTINGS} | {"texts": texts}

    @property
    def catalogue(self) -> str | None:
        return find_catalogue(self.definition.language)

    @property
    def language_name(self) -> str:
        return name_language(self.definition.language)

    @property
    def translated_languages(self) -> list[str]:
        return sorted(f"{name_language(code)} ({code})" for code in LANGUAGES)

    @property
    def has_untranslated(self) -> bool:
        """As in a study that was written out in English, and then given another language."""
        texts = self.definition.texts
        return translate_texts(texts, ENGLISH, self.definition.language) != texts

    @property
    def phrases(self) -> list[Any]:
        """The fields for buttons, headings and messages."""
        main = (*PAGES, "question")
        return [self[f"text-{name}"] for name in Texts.model_fields if name not in main]


def _make_field(name: str, stored: str, language: str) -> Any:
    label = Texts.model_fields[name].description
    hints = [CONSENT_HINT] if name == "consent" else []
    originals = {translate(english, language): english for english in list_defaults(name)}
    english = originals.get(stored, ENGLISH_TEXTS[name])
    if find_catalogue(language) != ENGLISH and stored not in list_defaults(name):
        whose = "Model-made translation of" if stored in originals else "The English default is"
        hints.append(f"{whose}: “{english}”")
    # A one-line field would drop the line breaks of a study file's text.
    if name in PAGES or "\n" in stored:
        return text_area(label, description=" ".join(hints))
    return text_field(label, [Length(max=1000)], description=" ".join(hints))
