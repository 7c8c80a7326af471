"""Constraints, and their notation: `*#[+sonorant][^+approximant,-anterior]`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.chart import NaturalClass
from wordlikeness.models.phonology.encoding import Encoding, Floats, membership_matrix

MAX_LENGTH = 3


class SymbolClass(NamedTuple):
    notation: str
    members: tuple[int, ...]  # the encoding's numbers
    is_complement: bool = False


Constraint = tuple[SymbolClass, ...]


def write_constraint(constraint: Constraint) -> str:
    parts = [part.notation for part in constraint]
    return "*" + "".join(p if p[0] in "[#" else f" {p} " for p in parts).replace("  ", " ").strip()


def as_trigrams(constraints: Sequence[Constraint], symbols: int) -> Floats:
    """places × constraints × symbols. A short constraint allows anything, # too, on its left."""
    matrix = np.ones((MAX_LENGTH, len(constraints), symbols))
    for number, constraint in enumerate(constraints):
        matrix[MAX_LENGTH - len(constraint) :, number] = membership_matrix(constraint, symbols)
    return matrix


def candidate_classes(
    natural_classes: Sequence[NaturalClass], boundary: int, complements: bool
) -> list[SymbolClass]:
    """The natural classes, #, and if wanted each complement that is not itself natural."""
    classes = [SymbolClass(found.description, found.members) for found in natural_classes]
    if complements:
        natural = {found.members for found in classes}
        others = (_complement(found, boundary) for found in classes[1:])
        classes += [other for other in others if other.members not in natural]
    return [*classes, SymbolClass("#", (boundary,))]


def parse_constraint(text: str, encoding: Encoding) -> Constraint:
    """One to three of: `#`, `[]`, `[+f,-g]`, `[^+f,-g]`, or a segment's name."""
    try:
        parts = split_classes(text.strip().removeprefix("*"))
        if not 1 <= len(parts) <= MAX_LENGTH:
            raise UserError(f"a constraint has 1 to {MAX_LENGTH} classes, not {len(parts)}")
        constraint = tuple(parse_class(part, encoding) for part in parts)
        edges = [part.members == (encoding.boundary,) for part in constraint]
        if all(edges) or any(edges[1:-1]):
            raise UserError("# can stand only at an edge, beside a class of segments")
    except UserError as error:
        raise UserError(f"In the constraint {text.strip()[:100]}, {error}.") from None
    return constraint


def split_classes(text: str) -> list[str]:
    """The notation of each class, in order."""
    body = text.replace("−", "-").replace("–", "-")
    parts = re.findall(r"\[[^\[\]]*\]|#|[^\s\[\]#]+|[\[\]]", body[:10_000])
    if "[" in parts or "]" in parts:
        raise UserError("a square bracket lacks its partner")
    return parts


def parse_class(part: str, encoding: Encoding) -> SymbolClass:
    if part in ("#", "[+word_boundary]"):
        return SymbolClass("#", (encoding.boundary,))
    if not part.startswith("["):
        names = zip(encoding.segments, encoding.symbols, strict=True)
        if members := tuple(number for number, both in enumerate(names) if part in both):
            return SymbolClass(part, members)
        raise UserError(f"{part[:40]} is not a segment of the chart")
    features, rows = encoding.feature_table
    inside = part[1:-1].strip()
    values = re.split(r",|(?<=\s)(?=[+-])", inside.removeprefix("^"))
    wanted = [
        (value[0], _find_feature_column(value, features))
        for value in map(str.strip, values)
        if value not in ("", "-word_boundary")
    ]
    found = SymbolClass(
        f"[{','.join(sign + features[column] for sign, column in wanted)}]",
        tuple(i for i, row in enumerate(rows) if all(row[f] == sign for sign, f in wanted)),
    )
    found = _complement(found, encoding.boundary) if inside.startswith("^") else found
    if not found.members:
        raise UserError(f"no segment is {found.notation}")
    return found


def _find_feature_column(value: str, features: Sequence[str]) -> int:
    """Its column. Any beginning of a name will do, as long as only one feature has it."""
    if value[0] not in "+-":
        raise UserError(f"{value[:40]} needs a + or a - before it")
    name = value[1:].strip()
    for matches in (
        [feature for feature in features if feature == name],
        [feature for feature in features if feature.lower().startswith(name.lower())],
    ):
        if len(matches) == 1:
            return features.index(matches[0])
    raise UserError(f"“{name[:40]}” is not one of the features: {', '.join(features)}")


def _complement(natural: SymbolClass, boundary: int) -> SymbolClass:
    others = sorted(set(range(boundary)) - set(natural.members))
    return SymbolClass(f"[^{natural.notation[1:]}", tuple(others), is_complement=True)
