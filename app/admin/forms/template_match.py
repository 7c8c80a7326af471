"""Which of a researcher's columns and values stand for those of a template."""

from collections.abc import Sequence
from typing import Any

from wtforms import SelectField

from wordlikeness.admin.formats import options
from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from
from wordlikeness.design.definition import Item, StudyDefinition
from wordlikeness.design.mistakes import DefinitionError
from wordlikeness.design.study_file import bundled_study
from wordlikeness.design.templates import (
    TEMPLATES,
    Match,
    Need,
    fit_template,
    guess_matches,
    list_needs,
    list_values,
)

MOST_VALUES = 50  # offered from one column


class MatchForm(Form):
    """The fields are `match-COLUMN` and `match-COLUMN-VALUE`, in the template's words."""

    def __init__(self, template: str, items: Sequence[Item]) -> None:
        self.template_name, self.items = template, items
        self.template, self.needs = TEMPLATES[template], list_needs(bundled_study(template))
        self.values = {name: found[:MOST_VALUES] for name, found in list_values(items).items()}
        guesses = guess_matches(self.needs, self.values)
        for need in self.needs:
            self.add_fields(self._make_fields(need, guesses[need.column]))
        super().__init__()
        for need in self.needs:
            theirs = self.values.get(self.column_field(need).data, [])
            for value, field in self.value_fields(need).items():
                empty = "(none)" if value in need.optional_values else "(choose)"
                field.choices = choices_from(options(theirs, empty))

    def column_field(self, need: Need) -> Any:
        return self[f"match-{need.column}"]

    def value_fields(self, need: Need) -> dict[str, Any]:
        return {value: self[f"match-{need.column}-{value}"] for value in need.values}

    @property
    def matches(self) -> dict[str, Match]:
        return {
            need.column: Match(
                self.column_field(need).data,
                {value: field.data for value, field in self.value_fields(need).items()},
            )
            for need in self.needs
        }

    def validate(self, extra_validators: Any = None) -> bool:
        super().validate(extra_validators)
        for need in self.needs:
            column = self.column_field(need)
            if column.data in self.values:
                self._check_values(need, column.data)
            elif column.data or not need.if_missing:
                purpose = self.template.columns[need.column]
                self.refuse(f"The template needs a column for {need.label}: {purpose}.", column)
        return not self.errors

    def fit(self, title: str, language: str) -> StudyDefinition | None:
        """The study; None if the form is refused."""
        if self.validate():
            try:
                return fit_template(self.template_name, title, language, self.items, self.matches)
            except DefinitionError as error:
                self._show_refusal(error)
        return None

    def _show_refusal(self, error: DefinitionError) -> None:
        """Above the form, and each mistake beside the column that it comes from."""
        for place, text in error.mistakes:
            suspects = [need for need in self.needs if need.keys.intersection(place[2:3])]
            named = [need for need in suspects if self.column_field(need).data in text]
            for need in (named or suspects)[:1]:
                self.refuse(f"In {text}.", self.column_field(need))
        self.refuse(str(error))

    def _check_values(self, need: Need, column: str) -> None:
        taken = set()
        for value, field in self.value_fields(need).items():
            if field.data in taken:
                self.refuse(f"“{field.data}” cannot stand for two things.", field)
            elif field.data in self.values[column]:
                taken.add(field.data)
            elif field.data or value not in need.optional_values:
                meant = need.label_value(value)
                self.refuse(f"Choose the value of “{column}” that means {meant}.", field)

    def _make_fields(self, need: Need, guess: Match) -> dict[str, Any]:
        empty = f"(none: {need.if_missing})" if need.if_missing else "(choose)"
        fields = {
            f"match-{need.column}": SelectField(
                f"Your column for {need.label}",
                description=self.template.columns[need.column].capitalize() + ".",
                choices=choices_from(options(self.values, empty)),
                default=guess.column,
                validate_choice=False,
            )
        }
        for value, theirs in guess.values.items():
            fields[f"match-{need.column}-{value}"] = SelectField(
                f"Your value for {need.label_value(value)}",
                choices=[],
                default=theirs,
                validate_choice=False,
            )
        return fields
