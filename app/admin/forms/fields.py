"""Fields that several forms have, and ways to fill and read them."""

from collections.abc import Mapping
from functools import partial
from itertools import count
from typing import Any

from flask import request
from wtforms import (
    Field,
    HiddenField,
    SelectChoice,
    SelectMultipleField,
    StringField,
    TextAreaField,
)
from wtforms.validators import DataRequired, Length
from wtforms.widgets import CheckboxInput


def tidy_text(text: str | None) -> str:
    """A filter for typed text. PostgreSQL cannot store a NUL."""
    return (text or "").replace("\r\n", "\n").replace("\0", "").strip()


text_field = partial(StringField, filters=[tidy_text])
text_area = partial(TextAreaField, filters=[tidy_text])


def title_field(label: str = "Title", description: str = "Participants see it.") -> Any:
    return text_field(label, [DataRequired(), Length(max=200)], description=description)


def language_field() -> Any:
    return text_field("Language code, such as en, pl or he", [DataRequired()], default="en")


def segment_fields(number: int, segment: str, word: str, replacement: str) -> dict[str, Any]:
    """A row of a mapping: the hidden `old-0`, and `new-0` for what that segment stands for."""
    example = f"in {word}" if word else ""
    return {
        f"old-{number}": HiddenField(filters=[tidy_text], default=segment),
        f"new-{number}": text_field(
            f"{segment} stands for", description=example, default=replacement
        ),
    }


def tick_boxes(label: str, labels: Mapping[str, str] | None = None, **more: Any) -> Any:
    """Any value is taken, since the choices may have changed since the page was drawn."""
    choices, box = choices_from(labels or {}), CheckboxInput()
    return SelectMultipleField(
        label, choices=choices, option_widget=box, validate_choice=False, **more
    )


def choices_from(labels: Mapping[Any, str]) -> list[SelectChoice]:
    return [SelectChoice(value, label) for value, label in labels.items()]


def lines_of(field: Field) -> list[str]:
    return [line.strip() for line in tidy_text(field.data).split("\n") if line.strip()]


def row_numbers(prefix: str, stored: int) -> range:
    """The rows of a repeated group, such as `check-0`: those stored or posted, and a new one."""
    posted = next(number for number in count() if f"{prefix}-{number}" not in request.form)
    return range(max(stored + 1, posted))
