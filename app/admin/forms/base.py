"""What every form of the dashboard is made of. `admin/parts/forms.html` draws them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import g
from flask_wtf import FlaskForm
from wtforms import Field

from wordlikeness.models.errors import UserError


def tidy_text(text: str | None) -> str:
    """A filter for typed text. PostgreSQL cannot store a NUL."""
    return (text or "").replace("\r\n", "\n").replace("\0", "").strip()


class Form(FlaskForm):  # type: ignore[misc]
    """A refused form is drawn again, with what was typed and each error beside its field."""

    class Meta:
        csrf = False  # the dashboard's gate checks the token of every request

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
