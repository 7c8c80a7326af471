"""Users' words as R strings and names, which R cannot take for code."""

import re
from collections.abc import Iterable

import numpy as np

RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+_)?"
)


def r_string(text: str) -> str:
    return _enclose(text, '"')


def r_name(name: str) -> str:
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", name) and not RESERVED.fullmatch(name):
        return name
    return _enclose(name, "`")


def r_number(number: float) -> str:
    """To 15 digits, in the shorter of the two notations, as R prints it."""
    rounded = float(f"{number:.15g}") + 0.0
    plain = np.format_float_positional(rounded, trim="-")
    scientific = np.format_float_scientific(rounded, trim="-")
    return min(plain, scientific, key=len)


def r_vector(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(r_string, texts))})"


def _enclose(text: str, quote: str) -> str:
    escaped = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    return quote + re.sub(r"[\x00-\x1f]", lambda sign: f"\\x{ord(sign[0]):02x}", escaped) + quote
