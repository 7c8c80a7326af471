"""The templates' filters, mostly for rounding. Downloads are never rounded."""

import math
import secrets
from collections.abc import Iterable

from flask import Flask

from wordlikeness.admin.paging import paginate
from wordlikeness.models.registry import describe_model

DASH = "–"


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


def p_value(value: float | None) -> str:
    return "< 0.001" if value is not None and value < 0.001 else number(value, 3)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def options(names: Iterable[str], empty: str | None = None) -> dict[str, str]:
    """Names as the options of a menu, after an `empty` choice if there is one."""
    return ({} if empty is None else {"": empty}) | {name: name for name in names}


def numeric(headings: Iterable[str]) -> list[str]:
    """Marked as the headings of columns of numbers."""
    return [f"{heading} #" for heading in headings]


def init_app(app: Flask) -> None:
    app.jinja_env.globals.update(random_token=secrets.token_urlsafe, paginate=paginate)
    filters = (number, significant, p_value, counted, options, numeric, describe_model)
    app.jinja_env.filters.update({function.__name__: function for function in filters})
