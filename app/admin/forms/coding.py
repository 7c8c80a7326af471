"""Coding typed answers into categories, and releasing them for publication."""

import hashlib
from collections.abc import Sequence

from wtforms import BooleanField, HiddenField, StringField, SubmitField
from wtforms.validators import Length

from wordlikeness.admin.forms.base import Form, tidy_text
from wordlikeness.design.definition import StudyDefinition, nfc
from wordlikeness.results.typed_answers import GivenForm, suggest_category
from wordlikeness.studies.coding import UNCODED, Coding, TypedForm

MAX_CATEGORY = 60


class CodingForm(Form):
    """`make_coding_form` adds two fields for each typed form, named after it and not its row."""

    seen = HiddenField()  # stands for the answers that the page showed
    release = SubmitField()

    given: Sequence[GivenForm]

    def decisions(self) -> dict[TypedForm, tuple[str, bool]]:
        """For the forms that were on the page, which leaves out any that have come since."""
        return {
            each.form: (nfc(field.data), self[f"withhold-{each.form.key}"].data)
            for each in self.given
            if (field := self[f"category-{each.form.key}"]).raw_data
        }

    @property
    def was_all_seen(self) -> bool:
        return bool(self.seen.raw_data == [_sum_up(self.given)])


def make_coding_form(
    definition: StudyDefinition, given: Sequence[GivenForm], coding: Coding
) -> CodingForm:
    fields: dict[str, object] = {"given": given}
    for each in given:
        form = each.form
        category = coding.category_of(form)
        if category == UNCODED:
            category = "" if coding.is_coded(form.source) else suggest_category(definition, form)
        fields[f"category-{form.key}"] = StringField(
            validators=[Length(max=MAX_CATEGORY)], filters=[tidy_text], default=category
        )
        fields[f"withhold-{form.key}"] = BooleanField(default=form.key in coding.withheld)
    made: CodingForm = type("FormsOfOnePage", (CodingForm,), fields)(seen=_sum_up(given))
    return made


def _sum_up(given: Sequence[GivenForm]) -> str:
    keys = sorted(key for each in given for key in each.answer_keys)
    return hashlib.sha256(" ".join(keys).encode()).hexdigest()
