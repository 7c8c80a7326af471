"""Numbers as people write them. The whole column decides what a comma or a point means."""

import math
import re
from collections.abc import Collection

from wordlikeness.models.errors import UserError

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "undefined", "-", "."})
_SIGNS = str.maketrans("−–", "--", "\xa0\u2009\u202f'’")
_LABELLED_POINT = re.compile(r"(-?\d+)\s*[-–=:(].*[^\W\d].*|\D+\((-?\d+)\)")


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{grouping} ]\d{{3}})+)"
    return re.compile(rf"[+-]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[+-]?\d+)?", re.ASCII)


_WITH_POINT, _WITH_COMMA = _pattern(".", ","), _pattern(",", ".")


def is_number(cell: str) -> bool:
    plain = cell.translate(_SIGNS).lower()
    return bool(_WITH_POINT.fullmatch(plain) or _WITH_COMMA.fullmatch(plain))


def is_missing(cell: str) -> bool:
    return cell.translate(_SIGNS).lower() in MISSING


def strip_label(cell: str) -> str:
    """The number of a choice such as “7 - very good”."""
    labelled = _LABELLED_POINT.fullmatch(cell)
    return labelled[1] or labelled[2] if labelled else cell


def numbers_in(cells: Collection[str], separator: str, where: str) -> dict[str, float]:
    """The value of each cell that has one; NaN for a missing one. `where` is for a message."""
    plain = {cell: cell.translate(_SIGNS).lower() for cell in dict.fromkeys(cells)}
    point = {c: float(re.sub("[, ]", "", t)) for c, t in plain.items() if _WITH_POINT.fullmatch(t)}
    comma = {
        cell: float(re.sub("[. ]", "", text).replace(",", "."))
        for cell, text in plain.items()
        if _WITH_COMMA.fullmatch(text)
    }
    only_point, only_comma = point.keys() - comma, comma.keys() - point
    values = comma | point if only_point or not only_comma else comma
    if bool(only_point) == bool(only_comma):
        # 1,234 is never safe. 1.234 is, unless semicolons hint at a German or French spreadsheet.
        for cell in point:
            if comma.get(cell, point[cell]) != point[cell] and ("," in cell or separator == ";"):
                raise UserError(
                    f"{where}: “{cell}” could be {point[cell]:g} or {comma[cell]:g}. Save the "
                    "file as .xlsx, or write the numbers without a mark between thousands and "
                    "with four decimal places."
                )
    finite = {cell: value for cell, value in values.items() if math.isfinite(value)}
    return finite | {cell: math.nan for cell, text in plain.items() if text in MISSING}
