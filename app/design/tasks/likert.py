"""A rating on a scale of a few points."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from wordlikeness.design.tasks.base import Impression, Task, describe_range
from wordlikeness.design.texts import Phrase


class Likert(Task):
    name = "likert"
    title = "Likert: rate each word on a scale"
    settings_key = "scale"
    worded = ("labels",)
    measure = "rating"
    column = "rating"
    methods = ("linear", "ordinal")
    upload_label = "a rating of one item"

    points: int = Field(default=6, ge=2, le=11, title="Points")
    labels: dict[int, Phrase] = Field(
        default={}, title="Label for", json_schema_extra={"one_for_each": "points"}
    )
    # Stated apart from the page's direction, so that the side of point 1 is never a surprise.
    lowest: Literal["left", "right"] = Field(default="left", title="Point 1 stands on the")

    @model_validator(mode="after")
    def _labels_are_on_the_scale(self) -> Self:
        if any(not 1 <= point <= self.points for point in self.labels):
            raise ValueError(f"labels must be for the points 1 to {self.points}")
        return self

    @classmethod
    def draft_settings(cls, right_to_left: bool) -> dict[str, Any]:
        labels = {1: "very bad", 6: "very good"}
        return {"labels": labels, "lowest": "right" if right_to_left else "left"}

    @cached_property
    def answers(self) -> tuple[str, ...]:
        return tuple(str(point) for point in range(1, self.points + 1))

    @property
    def bounds(self) -> tuple[float, float]:
        return 1, self.points

    def export_answer(self, stored: str, stimuli: Sequence[str]) -> int:
        return int(stored)

    def simulate(self, impression: Impression) -> str:
        rating = 1 + (self.points - 1) * (0.35 + 0.14 * impression.draw_liking())
        return str(min(max(round(rating), 1), self.points))

    def describe_column(self) -> str:
        return describe_range(1, self.points, self.labels)

    def describe_procedure(self) -> str:
        return f"rated items on a scale from 1 to {self.points}"
