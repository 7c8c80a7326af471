"""The templates' filters, mostly for rounding. Downloads are never rounded."""

import math
import re
import secrets
from collections.abc import Iterable

from flask import Flask
from markupsafe import Markup, escape

from wordlikeness.admin.paging import paginate
from wordlikeness.models.registry import describe_model

DASH = "–"
MODEL_CODE = re.compile(r"(`?)(?P<code>\w[\w.-]*:(?:un)?syl)\b\1")
POINT_SPACE, DIGIT_SPACE = "\N{PUNCTUATION SPACE}", "\N{FIGURE SPACE}"


def number(value: float | None, places: int = 2) -> str:
    if value is None or math.isnan(value):
        return DASH
    return f"{value:z,.{places}f}".replace("-", "−")


def significant(value: float | None, digits: int = 3) -> str:
    """For numbers of any size, such as a model's predictions."""
    if value is None or value == 0 or not math.isfinite(value):
        return number(value, 0)
    if abs(value) < 1e-6:
        return f"{value:.{digits - 1}e}".replace("-", "−")
    return number(value, max(0, digits - 1 - math.floor(math.log10(abs(value)))))


def aligned(values: Iterable[float | None]) -> list[str]:
    """A column of `significant` numbers, padded so that their decimal points line up."""
    texts = [significant(value) for value in values]
    places = [len(text.partition(".")[2]) for text in texts]
    most = max(places, default=0)
    return [
        text + (POINT_SPACE if most and not own else "") + DIGIT_SPACE * (most - own)
        for text, own in zip(texts, places, strict=True)
    ]


def p_value(value: float | None) -> str:
    return "< 0.001" if value is not None and value < 0.001 else number(value, 3)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def options(names: Iterable[str], empty: str | None = None) -> dict[str, str]:
    """Names as the options of a menu, after an `empty` choice if there is one."""
    return ({} if empty is None else {"": empty}) | {name: name for name in names}


def model_label(name: str) -> str:
    """A model's readable name with its code, as one line."""
    title = describe_model(name)
    return name if title == name else f"{title} ({name})"


def name_models(text: str) -> str:
    """A sentence or a regression's term, with each model's readable name before its code."""
    return MODEL_CODE.sub(lambda found: model_label(found["code"]), text)


def model_options(names: Iterable[str]) -> dict[str, str]:
    return {name: model_label(name) for name in names}


def with_code(text: str) -> Markup:
    """Plain text in which `backticks` mark what is to be typed."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def numeric(headings: Iterable[str]) -> list[str]:
    """Marked as the headings of columns of numbers."""
    return [f"{heading} #" for heading in headings]


def as_typed(headings: Iterable[str]) -> list[str]:
    """A researcher's own headings, whose “ #” is not the mark of a column of numbers."""
    return [f"{heading} " if heading.endswith(" #") else heading for heading in headings]


def init_app(app: Flask) -> None:
    app.jinja_env.add_extension("jinja2.ext.do")
    app.jinja_env.globals.update(random_token=secrets.token_urlsafe, paginate=paginate)
    for_numbers = (number, significant, aligned, p_value, counted, numeric)
    for_text = (
        options,
        as_typed,
        with_code,
        describe_model,
        model_label,
        name_models,
        model_options,
    )
    app.jinja_env.filters.update({each.__name__: each for each in (*for_numbers, *for_text)})
