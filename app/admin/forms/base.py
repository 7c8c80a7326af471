"""What every form of the dashboard is made of. `admin/parts/forms.html` draws them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from flask import g
from flask_wtf import FlaskForm
from wtforms import BooleanField, Field, HiddenField
from wtforms.validators import InputRequired

from wordlikeness.models.errors import UserError


class Form(FlaskForm):  # type: ignore[misc]
    """A refused form is drawn again, with what was typed and each error beside its field."""

    class Meta:
        csrf = False  # the dashboard's gate checks the token of every request

    def add_fields(self, fields: Mapping[str, Any]) -> None:
        """Before `__init__`: fields whose names are not identifiers, or whose number varies."""
        self._unbound_fields: list[Any] = [*self._unbound_fields, *fields.items()]

    def validate(self, extra_validators: Any = None) -> bool:
        if not (valid := bool(super().validate(extra_validators))):
            g.problem = " ".join(self.form_errors) or "Nothing was saved. See the marked fields."
        return valid

    @contextmanager
    def errors_shown(self, field: Field | None = None) -> Iterator[None]:
        """On a user's mistake, go on to draw the form, with the message beside `field`."""
        try:
            yield
        except UserError as error:
            self.refuse(str(error), field)

    def refuse(self, message: str, field: Field | None = None) -> None:
        g.problem = message
        if field is not None:
            field.errors = [*field.errors, message]


class NameForm(Form):
    """A button that names the thing to remove."""

    name = HiddenField()


class ErasureForm(Form):
    sure = BooleanField(
        "I understand that this cannot be undone",
        [InputRequired("Tick the box to confirm: erasing cannot be undone.")],
    )
