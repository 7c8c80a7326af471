"""Signing in, setting an account up, and changing a password."""

from wtforms import HiddenField, PasswordField, StringField
from wtforms.validators import InputRequired, Length

from wordlikeness.accounts import MAX_NAME_LENGTH, MIN_PASSWORD_LENGTH
from wordlikeness.admin.forms.base import Form


def _name(description: str = "") -> StringField:
    return StringField(
        "Name or email address",
        [InputRequired(), Length(max=MAX_NAME_LENGTH)],
        description=description,
        render_kw={"autocomplete": "username", "autocapitalize": "none"},
    )


def _known_password(label: str) -> PasswordField:
    return PasswordField(label, [InputRequired()], render_kw={"autocomplete": "current-password"})


def _new_password(label: str) -> PasswordField:
    return PasswordField(
        label,
        [InputRequired(), Length(min=MIN_PASSWORD_LENGTH, message="That is too short.")],
        description=f"At least {MIN_PASSWORD_LENGTH} characters.",
        render_kw={"autocomplete": "new-password"},
    )


class SignInForm(Form):
    name = _name()
    password = _known_password("Password")
    unsent = HiddenField()  # a form that was sent while signed out


class JoinForm(Form):
    name = _name("You sign in with it, and colleagues share studies with it.")
    password = _new_password("Password")


class PasswordForm(Form):
    current_password = _known_password("Current password")
    new_password = _new_password("New password")
