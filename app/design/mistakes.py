"""Mistakes in a study's definition. Each knows its place, so that a form can mark the field."""

from collections.abc import Iterable
from typing import NamedTuple

from pydantic_core import ErrorDetails

from wordlikeness.models.errors import UserError

Place = tuple[str | int, ...]  # as ("blocks", 0, "prompt")
# By pydantic's type of error. Its own words serve for the rest.
_PLAIN_WORDS = {
    "missing": "is missing",
    "extra_forbidden": "is not a known setting",
    "string_type": "must be text, in quotation marks",
    "string_too_short": "cannot be empty",
    "string_too_long": "can have at most {max_length} characters",
    "too_short": "needs at least {min_length}",
    "too_long": "can have at most {max_length}",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "float_parsing": "must be a number",
    "float_type": "must be a number",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "tuple_type": "must be a list, in square brackets",
    "dict_type": "must be a table of names and values",
    "model_type": "must be a table of names and values",
    "value_error": "{error}",
}


class Mistake(NamedTuple):
    place: Place
    text: str

    def within(self, *outer: str | int) -> "Mistake":
        return Mistake((*outer, *self.place), self.text)


class DefinitionError(UserError):
    def __init__(self, mistakes: Iterable[Mistake], message: str = "") -> None:
        self.mistakes = list(mistakes)
        super().__init__(message or "; ".join(mistake.text for mistake in self.mistakes))


def mistake_in(key: str, text: str) -> Mistake:
    return Mistake((key,), text)


def list_mistakes(detail: ErrorDetails) -> list[Mistake]:
    """One of pydantic's errors, as mistakes that know their places."""
    cause = detail.get("ctx", {}).get("error")
    if isinstance(cause, DefinitionError):
        return [mistake.within(*detail["loc"]) for mistake in cause.mistakes]
    return [Mistake(detail["loc"], describe_error(detail))]


def describe_error(detail: ErrorDetails) -> str:
    """One of pydantic's errors, in a researcher's words."""
    context = detail.get("ctx", {})
    if detail["type"] in _PLAIN_WORDS:
        return _PLAIN_WORDS[detail["type"]].format_map(context)
    if detail["type"] != "string_pattern_mismatch":
        return detail["msg"].replace("Input should", "must")
    if detail["loc"][0] == "language":
        return "must be a language code, such as en or pt-BR"
    if "A-Za-z" in context["pattern"]:
        return "must be a letter followed by at most 39 letters, digits or underscores"
    return "must be one line of text, and not empty"
