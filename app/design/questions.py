"""Questions about the participant, before the task or after it."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from wordlikeness.design.parts import (
    KEY_SEPARATOR,
    Name,
    Part,
    Stimulus,
    quote_names,
    read_number,
    write_number,
)
from wordlikeness.design.texts import Phrase

MAX_FREE_TEXT = 1000

When = Literal["before", "after"]


class Question(Part):
    name: Name
    label: Phrase
    kind: Literal["one", "several", "number", "text"] = "text"  # with options, "one" by default
    when: When = "before"
    options: dict[Stimulus, Phrase] = Field(default={}, max_length=300)  # stored value to label
    minimum: float | None = Field(default=None, allow_inf_nan=False)
    maximum: float | None = Field(default=None, allow_inf_nan=False)
    required: bool = True
    accept: tuple[str, ...] = ()  # empty: any answer will do
    otherwise: Literal["exclude", "screen_out"] = "exclude"

    @model_validator(mode="before")
    @classmethod
    def _options_imply_a_choice(cls, fields: Any) -> Any:
        has_options = isinstance(fields, dict) and fields.get("options")
        return {"kind": "one"} | fields if has_options else fields

    @model_validator(mode="after")
    def _settings_suit_the_kind(self) -> Self:
        if bool(self.options) != (self.kind in ("one", "several")):
            verb = "cannot have" if self.options else "needs"
            raise ValueError(f"a question of the kind “{self.kind}” {verb} options")
        if unknown := [value for value in self.accept if value not in self.options]:
            raise ValueError(f"{quote_names(unknown)} is accepted but is not among the options")
        if self.kind == "several" and any(KEY_SEPARATOR in value for value in self.options):
            raise ValueError(f"a stored value cannot have a {KEY_SEPARATOR} in it")
        if self.kind != "number" and (self.minimum, self.maximum) != (None, None):
            raise ValueError("only a question of the kind “number” has a minimum and a maximum")
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise ValueError("the minimum cannot be above the maximum")
        if self.when == "after" and self.otherwise == "screen_out":
            raise ValueError("a question after the task can exclude, but cannot screen out")
        return self

    def read_answer(self, posted: Sequence[str]) -> str | None:
        """The answer as it is stored: empty if none was given, and None if it is impossible."""
        given = [text for value in posted if (text := value.replace("\0", "").strip())]
        if not given:
            return ""
        if self.kind == "text":
            return given[0] if len(given[0]) <= MAX_FREE_TEXT else None
        if self.kind == "number":
            number = read_number(given[0])
            return write_number(number) if number is not None and self._allows(number) else None
        chosen = given if self.kind == "several" else given[:1]
        if not self.options.keys() >= set(chosen):
            return None
        return KEY_SEPARATOR.join(value for value in self.options if value in chosen)

    def accepts(self, stored: str) -> bool:
        """Of several options, one accepted one is enough."""
        chosen = stored.split(KEY_SEPARATOR) if self.kind == "several" else [stored]
        return not self.accept or any(value in self.accept for value in chosen)

    def _allows(self, number: float) -> bool:
        too_low = self.minimum is not None and number < self.minimum
        too_high = self.maximum is not None and number > self.maximum
        return not (too_low or too_high)
