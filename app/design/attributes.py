"""Attributes that mean something to the program, found however a researcher spelled them."""

import re
from collections.abc import Iterable

from wordlikeness.design.definition import Item

ATTESTEDNESS = ("unattested", "marginal", "attested")


def find_attribute(names: Iterable[str], wanted: str) -> str | None:
    """The one of `names` (a frame will do) that is `wanted`, such as `Onset` for `onset`."""
    matches = [name for name in names if _letters(name) == wanted]
    return wanted if wanted in matches else next(iter(matches), None)


def attribute_value(item: Item, wanted: str) -> str:
    """The item's value of the attribute `wanted`; empty if it has none."""
    return item.attributes.get(find_attribute(item.attributes, wanted) or wanted, "")


def attestedness_class(value: str) -> str:
    """The paper's name for a class, such as `unattested` for `Un-attested`; else empty."""
    name = _letters(value).replace("nonattested", "unattested")
    return name if name in ATTESTEDNESS else ""


def attestedness_levels(values: Iterable[str]) -> tuple[str, ...]:
    """The values as they are spelled, in the paper's order. None unless all are its classes."""
    classes = {value: attestedness_class(value) for value in values if value}
    if not all(classes.values()):
        return ()
    return tuple(sorted(classes, key=lambda value: (ATTESTEDNESS.index(classes[value]), value)))


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]+", "", text).casefold()
