"""Conditions that were typed with and without capitals, such as `Legal` among many `legal`."""

import re
from collections import Counter
from collections.abc import Sequence

MOST_LEVELS = 12
# In X-SAMPA and the like a capital is another sound, as in `S`, `Str` and `In`.
WORD = re.compile(r"no|(?=.*[aeiouy]).{3,}", re.IGNORECASE)
# Under these headings even `Ast` and `ast` are sounds.
SOUNDS = re.compile(
    r"\A(onset|tail|rh?[iy]me|coda|cluster|syllable|(pre|suf|af)fix|stem|root)(e?s)?\W*\d*\Z|sampa",
    re.IGNORECASE,
)


def match_capitals(heading: str, cells: Sequence[str]) -> dict[str, str]:
    """The usual spelling of each label that differs from it only in capitals.

    Only a column that sorts the items into a few named kinds has labels.
    """
    if SOUNDS.search(heading):
        return {}
    counts = Counter(filter(None, cells))
    usual: dict[str, str] = {}
    for cell, _ in counts.most_common():
        usual.setdefault(cell.lower(), cell)
    if len(usual) > min(MOST_LEVELS, counts.total() / 2) or not all(map(_is_plainly_cased, counts)):
        return {}
    others = [cell for cell in counts if cell != usual[cell.lower()]]
    if not all(WORD.fullmatch(cell) for cell in others):
        return {}
    return {cell: usual[cell.lower()] for cell in others}


def _is_plainly_cased(cell: str) -> bool:
    """False for `tS` or `sIt`, whose capitals cannot be a habit of typing."""
    return all(word.isupper() or word[1:] == word[1:].lower() for word in re.split(r"[\W_]+", cell))
