"""Tidy responses and attributes as integer codes, which is how the analyses count quickly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordlikeness.design.tasks import measure_of
from wordlikeness.models.errors import UserError

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Levels = Mapping[str, Sequence[str]]

OVERALL = "overall"
# Differences below this share of the values' size come from floating-point rounding.
ROUNDING = 1e-10


@dataclass(frozen=True)
class Ratings:
    people: int
    participant: Codes
    item: Codes
    rating: Floats


@dataclass(frozen=True)
class Choices:
    people: int
    participant: Codes
    left: Codes
    right: Codes
    left_won: Floats


def code_responses(responses: pd.DataFrame, items: pd.DataFrame) -> Ratings | Choices:
    """An item's code is its row in `items`. Blank ratings and an item against itself are dropped.

    Participants are numbered in sorted order, so that no result depends on the order of the rows.
    """
    if not has_pairs(responses):
        return code_ratings(responses, items)
    names, participant = _list_names(items), pd.factorize(responses["participant"], sort=True)[0]
    left, right, chosen = (_rows(responses[side], names) for side in ("left", "right", "chosen"))
    if (stray := np.flatnonzero((chosen != left) & (chosen != right))).size:
        first = stray[0]
        raise UserError(
            f"“{names[chosen[first]]}” was chosen in a trial between "
            f"“{names[left[first]]}” and “{names[right[first]]}”."
        )
    kept = left != right
    left_won = (chosen == left)[kept].astype(float)
    return Choices(*_renumbered(participant[kept]), left[kept], right[kept], left_won)


def code_ratings(responses: pd.DataFrame, items: pd.DataFrame) -> Ratings:
    participant = pd.factorize(responses["participant"], sort=True)[0]
    rating = responses["rating"].to_numpy(dtype=float)
    kept = np.isfinite(rating)
    item = _rows(responses["item"], _list_names(items))
    return Ratings(*_renumbered(participant[kept]), item[kept], rating[kept])


def has_pairs(responses: pd.DataFrame) -> bool:
    """Whether each trial is a choice between two items."""
    return measure_of(responses) == "pair"


def _list_names(items: pd.DataFrame) -> pd.Index:
    names = pd.Index(items["item"])
    if not names.is_unique:
        raise UserError(f"The item “{names[names.duplicated()][0]}” is listed twice.")
    return names


def _rows(column: pd.Series, names: pd.Index) -> Codes:
    codes, seen = pd.factorize(column, use_na_sentinel=False)
    rows: Codes = names.get_indexer(seen)
    if (rows < 0).any():
        raise UserError(f"The responses name “{seen[rows < 0][0]}”, which is not among the items.")
    return np.asarray(rows[codes], dtype=np.intp)


def _renumbered(codes: Codes) -> tuple[int, Codes]:
    present = np.bincount(codes) > 0
    return int(present.sum()), (np.cumsum(present) - 1)[codes]


def attribute_codes(
    items: pd.DataFrame, attribute: str, levels: Levels | None = None
) -> tuple[list[str], Codes]:
    """An attribute's levels, and each item's level (-1 for a blank cell).

    Levels come in the order given, then by size if all are numbers, else as they first appear.
    """
    if attribute not in items:
        raise UserError(
            f"The items have no column “{attribute}”. They have: {', '.join(items.columns)}."
        )
    cells = items[attribute].fillna("").astype(str)
    present = [level for level in cells.unique() if level != ""]
    sizes = pd.to_numeric(pd.Series(present, dtype=object), errors="coerce").to_numpy(dtype=float)
    if attribute != "item" and np.isfinite(sizes).all():
        present = [present[place] for place in np.argsort(sizes, kind="stable")]
    stated = [level for level in (levels or {}).get(attribute, ()) if level in present]
    names = list(dict.fromkeys([*stated, *present]))
    return names, pd.Index(names, dtype=object).get_indexer(cells)


def list_subsets(
    items: pd.DataFrame, by: str | None, levels: Levels | None = None
) -> list[tuple[str, Mask]]:
    """Each level of `by` with its items, then the whole set as "overall"."""
    whole = (OVERALL, np.ones(len(items), dtype=bool))
    if by is None:
        return [whole]
    names, codes = attribute_codes(items, by, levels)
    names = [f"{by}: {name}" if name == OVERALL else name for name in names]
    return [*((name, codes == code) for code, name in enumerate(names)), whole]


def totals(codes: Codes, size: int, values: Floats | None = None) -> Floats:
    """The sum of `values` for each code, or its count."""
    return np.bincount(codes, values, size).astype(float, copy=False)


def count_distinct(codes: Codes, size: int, values: Codes) -> Floats:
    """How many different `values` each code has: the people who judged each item, say."""
    return totals(pd.unique(values * size + codes) % size, size)


def code_pairs(first: Codes, second: Codes, size: int) -> Codes:
    """One code for each pair of codes below `size`, whichever comes first."""
    return np.asarray(np.minimum(first, second) * size + np.maximum(first, second))


def ratio(top: Floats, bottom: Floats) -> Floats:
    """top / bottom, and NaN where the bottom is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


def is_constant(values: Floats) -> bool:
    """Whether the values are all the same, but for rounding."""
    return not values.size or bool(np.ptp(values) <= ROUNDING * np.abs(values).max())
