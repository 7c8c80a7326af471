"""Coding typed answers into categories, and releasing them for publication."""

import hashlib
from collections.abc import Sequence

from wtforms import BooleanField, HiddenField, SubmitField
from wtforms.validators import Length

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import text_field
from wordlikeness.design.definition import StudyDefinition, nfc
from wordlikeness.results.typed_answers import GivenForm, suggest_category
from wordlikeness.studies.coding import UNCODED, Coding, TypedForm

MAX_CATEGORY = 60


class CodingForm(Form):
    """Two fields for each typed form, named after it and not its row."""

    seen = HiddenField()  # stands for the answers that the page showed
    release = SubmitField()

    def __init__(
        self, definition: StudyDefinition, given: Sequence[GivenForm], coding: Coding
    ) -> None:
        self.given = given
        for form in (each.form for each in given):
            category = coding.category_of(form)
            if category == UNCODED:
                is_coded = coding.is_coded(form.source)
                category = "" if is_coded else suggest_category(definition, form)
            text = text_field(validators=[Length(max=MAX_CATEGORY)], default=category)
            box = BooleanField(default=form.key in coding.withheld)
            self.add_fields({f"category-{form.key}": text, f"withhold-{form.key}": box})
        super().__init__(seen=_digest_answers(given))

    def decisions(self) -> dict[TypedForm, tuple[str, bool]]:
        """For the forms that were on the page, which leaves out any that have come since."""
        return {
            each.form: (nfc(field.data), self[f"withhold-{each.form.key}"].data)
            for each in self.given
            if (field := self[f"category-{each.form.key}"]).raw_data
        }

    @property
    def was_all_seen(self) -> bool:
        return bool(self.seen.raw_data == [_digest_answers(self.given)])


def _digest_answers(given: Sequence[GivenForm]) -> str:
    keys = sorted(key for each in given for key in each.answer_keys)
    return hashlib.sha256(" ".join(keys).encode()).hexdigest()
