"""A rating on a continuous scale."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from wordlikeness.design.parts import read_number
from wordlikeness.design.tasks.base import Impression, Task, describe_range
from wordlikeness.design.texts import Phrase


class Slider(Task):
    name = "slider"
    title = "Slider: rate each word on a continuous scale"
    settings_key = "slider"
    worded = ("labels",)
    written = True
    measure = "rating"
    column = "rating"
    methods = ("linear",)
    scored_by_plain_mean = True

    minimum: int = Field(default=0, ge=-10_000, title="Lowest value")
    maximum: int = Field(default=100, le=10_000, title="Highest value")
    labels: dict[int, Phrase] = Field(
        default={}, max_length=11, title="Labels", description="One a line, as in 0 = very bad."
    )
    lowest: Literal["left", "right"] = Field(default="left", title="The lowest value stands on the")

    @model_validator(mode="after")
    def _labels_are_in_the_range(self) -> Self:
        if self.minimum >= self.maximum:
            raise ValueError("the minimum must be below the maximum")
        if any(not self.minimum <= value <= self.maximum for value in self.labels):
            raise ValueError(f"labels must be for values from {self.minimum} to {self.maximum}")
        return self

    @classmethod
    def draft_settings(cls, right_to_left: bool) -> dict[str, Any]:
        labels = {0: "very bad", 100: "very good"}
        return {"labels": labels, "lowest": "right" if right_to_left else "left"}

    @property
    def bounds(self) -> tuple[float, float]:
        return self.minimum, self.maximum

    def read_answer(self, posted: str) -> str | None:
        number = read_number(posted)
        if number is None or not number.is_integer() or not self.minimum <= number <= self.maximum:
            return None
        return str(int(number))

    def export_answer(self, stored: str, stimuli: Sequence[str]) -> int:
        return int(stored)

    def simulate(self, impression: Impression) -> str:
        share = min(max(0.4 + 0.14 * impression.draw_liking(), 0), 1)
        return str(round(self.minimum + share * (self.maximum - self.minimum)))

    def describe_answers(self) -> str:
        return f"a whole number from {self.minimum} to {self.maximum}"

    def describe_column(self) -> str:
        return describe_range(self.minimum, self.maximum, self.labels)

    def describe_procedure(self) -> str:
        return f"rated items on a slider from {self.minimum} to {self.maximum}"
