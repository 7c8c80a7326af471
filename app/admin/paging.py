"""Searching, sorting and paging a table's rows, as the address asks. `ui.table` draws the page."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from flask import current_app, request

from wordlikeness.design.definition import nfc

Row = TypeVar("Row")
# What a column shows of a row: a field's name or place, a path of those, or a function.
# A column whose key is None is neither sorted nor searched.
Key = str | int | tuple[str | int, ...] | Callable[[Any], Any] | None

PAGE_SIZE = 100
SEARCHED_FROM = 25  # a shorter table gets no search box


@dataclass
class Page(Generic[Row]):
    """The `rows` to show, out of `found` that match the search and `total` in all."""

    rows: list[Row]
    keys: Sequence[Key]
    prefix: str
    total: int
    found: int
    number: int = 1
    size: int = PAGE_SIZE
    sort: int = 0  # a column, counted from 1, and negative if it descends
    search: str = ""

    @property
    def last(self) -> int:
        return max(math.ceil(self.found / self.size), 1)

    @property
    def skipped(self) -> int:
        return (self.number - 1) * self.size

    @property
    def is_searchable(self) -> bool:
        return bool(self.keys) and (self.total >= SEARCHED_FROM or bool(self.search))

    @property
    def nearby(self) -> list[int]:
        """The pages to link to: the ends, the neighbours, and ten away."""
        wanted = {1, self.last, *(self.number + step for step in (-10, -2, -1, 0, 1, 2, 10))}
        return sorted(number for number in wanted if 1 <= number <= self.last)

    def link(self, **changes: object) -> str:
        """This address with another `page`, `sort` or `find`. The last two lead to page 1."""
        own = {self.prefix + name: value for name, value in ({"page": None} | changes).items()}
        kept = [(name, value) for name, value in request.args.items(multi=True) if name not in own]
        changed = [(name, value) for name, value in own.items() if value]
        return f"?{urlencode([*kept, *changed])}"


def paginate(
    rows: Iterable[Row], keys: Sequence[Key] = (), name: str = "", size: int = PAGE_SIZE
) -> Page[Row]:
    """The rows that `?find=`, `?sort=` and `?page=` ask for. `keys` has one for each column.

    Each further table on a page needs a `name`, which prefixes its three parameters.
    """
    every, prefix = list(rows), f"{name}-" if name else ""
    if request.url_rule and "GET" not in (request.url_rule.methods or ()):
        # A refused form is drawn at an address that no link can lead back to.
        return Page(every, (), prefix, len(every), len(every), size=len(every) or 1)
    search, sort = request.args.get(f"{prefix}find", ""), request.args.get(f"{prefix}sort", 0, int)
    if not 0 < abs(sort) <= len(keys) or keys[abs(sort) - 1] is None:
        sort = 0
    found = _search(every, keys, search) if keys and search.strip() else every
    if sort:
        found = _sort(found, keys[abs(sort) - 1], descending=sort < 0)
    page = Page[Row]([], keys, prefix, len(every), len(found), 1, size, sort, search.strip())
    page.number = min(max(request.args.get(f"{prefix}page", 1, int), 1), page.last)
    page.rows = found[page.skipped : page.skipped + size]
    return page


def _search(rows: list[Row], keys: Sequence[Key], search: str) -> list[Row]:
    """Those with a cell of text that holds `search`, in either case."""
    wanted, matches = _fold(search.strip()), set[int]()
    for key in keys:
        if key is not None and not _holds_numbers(rows, key):
            cells = enumerate(_read_cell(row, key) for row in rows)
            matches.update(n for n, cell in cells if cell and wanted in _fold(str(cell)))
    return [rows[place] for place in sorted(matches)]


def _holds_numbers(rows: list[Row], key: Key) -> bool:
    cells = (_read_cell(row, key) for row in rows[:PAGE_SIZE])
    return all(isinstance(cell, int | float) for cell in cells)


def _sort(rows: list[Row], key: Key, descending: bool) -> list[Row]:
    """Empty cells go last either way, and equal ones keep their order."""
    ranked = [(_rank(_read_cell(row, key)), row) for row in rows]
    filled = sorted((r for r in ranked if r[0]), key=lambda each: each[0], reverse=descending)
    return [row for _, row in filled] + [row for rank, row in ranked if not rank]


def _rank(cell: object) -> tuple[object, ...]:
    """Numbers by size, then text by letter, with P9 before P10. An empty cell has no rank."""
    if isinstance(cell, float) and math.isnan(cell):
        return ()
    text = "" if cell is None else _fold(str(cell).strip())
    with suppress(ValueError):
        # `nan` and `inf` as text are non-words.
        if math.isfinite(number := float(text.replace("−", "-"))) or isinstance(cell, float):
            return (0, number)
    return (1, re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)) if text else ()


def _read_cell(row: object, key: Key) -> object:
    if callable(key):
        cell = key(row)
    else:
        cell = reduce(current_app.jinja_env.getitem, key if isinstance(key, tuple) else [key], row)
    return " ".join(map(str, cell)) if isinstance(cell, list | tuple) else cell


def _fold(text: str) -> str:
    return nfc(text).casefold()
