"""Numbers that stand for no answer, such as 999 or -99 among ratings of 1 to 6."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from wordlikeness.models.errors import UserError
from wordlikeness.readers.table import Table

_USUAL_CODE = re.compile(r"-?(9+[6-9]|77+|88+|66+)|-[1789]|9")
_LONGEST_SHORT_SCALE = 11
_ENOUGH_TO_TRUST_A_GAP = 30


def numbers_without_codes(
    table: Table, column: str, codes: Collection[float] | None = None
) -> tuple[list[float], list[str]]:
    """A column's numbers, with NaN for each missing code, and a note on those.

    The codes are guessed unless they are given.
    """
    numbers = table.numbers(column)
    codes = guess_missing_codes(numbers) if codes is None else codes
    found = Counter(number for number in numbers if number in codes)
    if not found:
        return numbers, []
    listed = ", ".join(f"{code:g} ({count:,}×)" for code, count in sorted(found.items()))
    note = f"In “{column}”, taken as codes for a missing answer and left out: {listed}."
    return [math.nan if number in found else number for number in numbers], [note]


def guess_attribute_codes(numbers: Iterable[float]) -> list[float]:
    """The 999 or -99 of a column such as age. A 9 or an 88 may be true there, and is no code."""
    codes = guess_missing_codes([number for number in set(numbers) if math.isfinite(number)])
    return [code for code in codes if code >= 99 or code <= -9]


def blank_missing_codes(cells: Sequence[str]) -> list[str]:
    """The cells of such a column without its codes."""
    numbers = {cell: float(cell) for cell in set(cells) if re.fullmatch(r"-?\d+(\.\d+)?", cell)}
    codes = guess_attribute_codes(numbers.values())
    return ["" if numbers.get(cell) in codes else cell for cell in cells]


def parse_missing_codes(text: str | None) -> list[float] | None:
    """Codes as a researcher types them: `999, -99`, or `none`. Nothing typed asks for a guess."""
    if not text or not text.strip():
        return None
    if text.strip().lower() == "none":
        return []
    try:
        return [float(code) for code in re.findall(r"[^\s,;]+", text.replace("−", "-"))]
    except ValueError:
        raise UserError(
            "Give the missing codes as numbers, such as 999, -99, or as none."
        ) from None


def guess_missing_codes(numbers: Sequence[float]) -> list[float]:
    """The numbers that look like codes and lie well outside the scale that the others span."""
    counts = Counter(number for number in numbers if not math.isnan(number))
    suspects = {n for n in counts if n == int(n) and _USUAL_CODE.fullmatch(str(int(n)))}
    scale = sorted(counts.keys() - suspects)
    if not scale:
        return []
    low, high, codes = scale[0], scale[-1], []
    # From the inside out, so that a true 9 or 99 widens the scale for those beyond it.
    for suspect in sorted(suspects, key=abs):
        if _is_outside(suspect, low, high, counts) and not _is_on_slider(suspect, suspects):
            codes.append(suspect)
        else:
            low, high = min(low, suspect), max(high, suspect)
    return sorted(codes)


def _is_on_slider(suspect: float, suspects: Collection[float]) -> bool:
    """Nobody needs four codes for no answer."""
    return 0 < suspect < 100 and sum(10 < other < 100 for other in suspects) > 3


def _is_outside(suspect: float, low: float, high: float, counts: Counter[float]) -> bool:
    if low <= suspect <= high:
        return False
    if suspect == 9:  # the usual code for a short scale, but also a point of a longer one
        is_plain_gap = high <= 6 or (high <= 7 and counts.total() >= _ENOUGH_TO_TRUST_A_GAP)
        return is_plain_gap and all(number == int(number) for number in counts)
    if suspect < 0 <= low:  # but -1, 0, 1 is a scale, and so is one of -100 to 100
        return high > 1 or suspect < -1 or len(counts) > 3
    if abs(suspect) < 100:
        extent = max(abs(low), abs(high))
        return extent <= _LONGEST_SHORT_SCALE and abs(suspect) > 2 * extent
    return abs(suspect) > 3 * max(abs(low), abs(high))
