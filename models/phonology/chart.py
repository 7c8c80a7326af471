"""Feature charts and the natural classes that they define."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.errors import NotApplicable

VALUES = ("+", "-", "0")
MAX_CLASSES = 50_000  # English, syllabified, has about 1,200.


class FeatureChart:
    """`rows` gives each segment's values, in the order of `features`: "+", "-" or "0"."""

    def __init__(
        self, features: Sequence[str], rows: Mapping[str, Sequence[str]], name: str = ""
    ) -> None:
        self.name = name
        self.features = tuple(features)
        self.rows = {segment: tuple(values) for segment, values in rows.items()}
        self.segments = tuple(self.rows)
        if not self.features or not self.segments:
            raise UserError("A feature chart needs at least one segment and one feature.")
        if repeated := sorted({f for f in self.features if self.features.count(f) > 1}):
            raise UserError(f"The feature chart has more than one column {', '.join(repeated)}.")
        for segment, values in self.rows.items():
            if len(values) != len(self.features) or not set(values) <= set(VALUES):
                raise UserError(
                    f"The segment {segment} needs +, - or 0 for each of the chart's "
                    f"{len(self.features)} features."
                )

    @cached_property
    def fingerprint(self) -> str:
        """Depends on the content alone: not on the name, nor the order of rows or columns."""
        content = sorted(
            (segment, sorted(zip(self.features, values, strict=True)))
            for segment, values in self.rows.items()
        )
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()

    def marked(self, *names: str) -> frozenset[str] | None:
        """The segments with + for the first of `names` that is a feature (in any letter case).

        None if the chart has none of these features.
        """
        columns = {feature.lower(): column for column, feature in enumerate(self.features)}
        for name in names:
            if name in columns:
                return frozenset(s for s, row in self.rows.items() if row[columns[name]] == "+")
        return None


class NaturalClass(NamedTuple):
    """`members` are row numbers; `features` is a shortest description, as in ("+voice",)."""

    members: tuple[int, ...]
    features: tuple[str, ...]

    @property
    def description(self) -> str:
        return f"[{','.join(self.features)}]"


def natural_classes(features: Sequence[str], rows: Sequence[Sequence[str]]) -> list[NaturalClass]:
    """Every non-empty intersection of feature values, and the class of all rows, largest first.

    0 matches neither + nor -. The search adds one feature value at a time, so the first
    description to reach a class is a shortest one. Sets of rows are the bits of an integer.
    """
    value_sets = {
        sign + feature: sum(1 << i for i, row in enumerate(rows) if row[column] == sign)
        for column, feature in enumerate(features)
        for sign in "+-"
    }
    found: dict[int, tuple[str, ...]] = {(1 << len(rows)) - 1: ()}
    frontier = list(found)
    while frontier:
        wider, frontier = frontier, []
        for parent in wider:
            for value, value_set in value_sets.items():
                child = parent & value_set
                if child and child not in found:
                    found[child] = (*found[parent], value)
                    frontier.append(child)
            if len(found) > MAX_CLASSES:
                raise NotApplicable(
                    f"The feature chart defines more than {MAX_CLASSES:,} natural classes. "
                    "Keep only this language's segments in it."
                )
    classes = [
        NaturalClass(tuple(i for i in range(len(rows)) if bits >> i & 1), description)
        for bits, description in found.items()
    ]
    return sorted(classes, key=lambda found: (-len(found.members), found.members))
