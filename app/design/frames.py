"""Frames: texts in which `{item}`, `{group}` and `{attribute}` are filled in.

This is plain substitution. What is filled in is never searched for names again.
"""

import re
from collections.abc import Iterable, Mapping

BLANK = re.compile(r"\{([^{}]*)\}")


def names_in(frames: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for frame in frames for name in BLANK.findall(frame)))


def fill(frame: str, values: Mapping[str, str]) -> str:
    return BLANK.sub(lambda blank: values.get(blank[1], ""), frame)


def can_fill(frame: str, values: Mapping[str, str]) -> bool:
    return all(values.get(name, "").strip() for name in names_in([frame]))
