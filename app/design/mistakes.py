"""Mistakes in a study's definition. Each knows its place, so that a form can mark the field."""

from collections.abc import Iterable
from typing import NamedTuple

from wordlikeness.models.errors import UserError

Place = tuple[str | int, ...]  # as ("blocks", 0, "prompt")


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
