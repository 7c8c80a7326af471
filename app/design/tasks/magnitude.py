"""Magnitude estimation: how good an item is, in proportion to a reference word."""

from collections.abc import Sequence
from math import exp

from pydantic import Field

from wordlikeness.design.parts import Stimulus, read_number, write_number
from wordlikeness.design.tasks.base import Impression, Task

SMALLEST = 0.0001


class Magnitude(Task):
    name = "magnitude"
    title = "Magnitude estimation: give each word a number, against a reference word"
    settings_key = "magnitude"
    written = True
    measure = "rating"
    column = "rating"
    methods = ("linear",)
    scored_by_plain_mean = True

    reference: Stimulus = Field(title="Reference word")
    value: float = Field(default=100, ge=0.01, le=1_000_000, title="Its number")

    @property
    def log_reference(self) -> float:
        return self.value

    @property
    def shown_value(self) -> str:
        return write_number(self.value)

    def read_answer(self, posted: str) -> str | None:
        number = read_number(posted)
        if number is None or number < SMALLEST:
            return None
        return write_number(number)

    def export_answer(self, stored: str, stimuli: Sequence[str]) -> float:
        return int(stored) if stored.isdecimal() else float(stored)

    def simulate(self, impression: Impression) -> str:
        estimate = self.value * exp(0.4 * impression.draw_liking())
        return write_number(float(f"{estimate:.2g}"))

    def describe_answers(self) -> str:
        return "a positive number"

    def describe_column(self) -> str:
        return f"The number given, where “{self.reference}” is {self.shown_value}."

    def describe_procedure(self) -> str:
        return (
            "estimated the magnitude of each item's acceptability against the reference "
            f"“{self.reference}”, which had the value {self.shown_value}"
        )
