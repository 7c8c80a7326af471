"""Guessing which row of a sheet is its header, whatever language the headings are in."""

import re
from collections.abc import Mapping, Sequence
from statistics import median_low

from wordlikeness.design.definition import nfc
from wordlikeness.readers.cells import Converted, Row, Sheet
from wordlikeness.readers.notation import count_letters, looks_transcribed
from wordlikeness.readers.numbers import is_missing, is_number

# For each thing that a reader wants, the headings that it commonly has, the likeliest first.
Headings = Mapping[str, Sequence[str]]
MAX_ROWS_ABOVE_HEADER = 30
_ROWS_COMPARED = 50
_DATE = re.compile(r"\b(\d{1,4}[-./]\d{1,2}[-./]\d{2,4}|[^\W\d]{3,}\.? (\d\d?,? )?(19|20)\d\d)\b")
# How a heading over a list of words begins, in the languages that we know of.
_LIST_HEADING = re.compile(
    "stimul|estímul|nonce|pseud|wört|woord|palabr|palavr|parol|słow|слов|bodź"
    "|(?:item|word|wort|mot|slovo|list|target|token|onset|coda|verb|noun|form|filler)[aes]?$"
)


def fold_heading(heading: str) -> str:
    """The form in which headings are compared."""
    return re.sub(r"[\s_.-]+", "", nfc(heading)).casefold()


def guess_header(sheet: Sheet, expected: Headings, optional: bool = False) -> int | None:
    """The header's place among the rows. If it is `optional`, None where data comes first."""
    rows = sheet.rows
    if (at := find_named_header(sheet, expected)) is not None:
        return at
    width = find_usual_width(sheet)
    if width == 1:
        odd = _count_odd_lines(rows)
        return max(odd - 1, 0) if odd or not optional else None
    top = range(min(len(rows) - 1, MAX_ROWS_ABOVE_HEADER))
    at = next((at for at in top if not _is_title(rows, at, width)), len(top))
    return None if optional and _is_data(rows, at) else at


def find_named_header(sheet: Sheet, expected: Headings) -> int | None:
    """The place of the row with the most expected headings, if only titles stand above it."""
    known = {fold_heading(heading) for headings in expected.values() for heading in headings}
    top, width = sheet.rows[:MAX_ROWS_ABOVE_HEADER], find_usual_width(sheet)
    best, most = None, (0, 0)
    only_titles_above = True
    for at, row in enumerate(top):
        matches = sum(fold_heading(cell) in known for cell in row.cells)
        # A lexicon may have the word "name", and a table of several columns the title "Items".
        doubtful = any(map(looks_transcribed, row.cells)) or (row.filled == 1 and width > 2)
        if matches > 1 or (matches and only_titles_above and not doubtful):
            under_title = best == at - 1 and width == 1
            if (matches, row.filled) > most or under_title:
                best, most = at, (matches, row.filled)
        only_titles_above = only_titles_above and _could_be_title(sheet.rows, at, width)
    if best is not None and most == (1, 1):  # perhaps a title, above headings that are not known
        if width == 1 and _stands_apart(top, best) and _count_odd_lines(sheet.rows) > best + 1:
            return None
        if width == 2 and _is_heading_row(sheet.rows, best + 1):
            return None
    return best


def find_usual_width(sheet: Sheet) -> int:
    rows = sheet.rows[:200]
    return median_low(row.filled for row in rows[len(rows) // 2 :])


def is_remark(row: Row) -> bool:
    """Whether it reads as a title or a note does: a phrase, a label with a colon, or a date."""
    return any(
        _is_date(cell) or re.search(r"[^\W\d]{4}\W? | [^\W\d]{4}|^#.|\w{4}:$", cell)
        for cell in row.cells
        if not looks_transcribed(cell)
    )


def _is_date(cell: str) -> bool:
    return bool(_DATE.search(cell)) or (isinstance(cell, Converted) and cell[0].isdigit())


def _stands_apart(rows: list[Row], at: int) -> bool:
    """Whether a blank row follows it, as none follows the next."""
    numbers = [row.number for row in rows[at : at + 3]]
    return len(numbers) == 3 and numbers[1] - numbers[0] > 1 and numbers[2] - numbers[1] == 1


def _could_be_title(rows: list[Row], at: int, width: int) -> bool:
    row = rows[at]
    if width == 1:
        capital = row.cells[-1].istitle() and not rows[-1].cells[-1].istitle()
        return capital or row.filled > 1 or is_remark(row) or _stands_apart(rows, at)
    return _is_title(rows, at, width)


def _is_title(rows: list[Row], at: int, width: int) -> bool:
    """In a table of several columns. A header may lack its first cell, as R writes it."""
    row = rows[at]
    if any(map(looks_transcribed, row.cells)):
        return False
    if row.filled < width and (row.filled == 1 or 2 * row.filled <= width):
        return not (len(row.cells) >= width and not row.cells[0] and not is_remark(row))
    unlike = _compare_with_below(rows, at)
    has_label = re.search(r"\w{3}:$", row.cells[0])
    if has_label or any(_is_date(row.cells[i]) for i in unlike if unlike[i]):
        return True
    if not _is_heading_row(rows, at + 1):
        return False
    next_unlike = sum(_compare_with_below(rows, at + 1).values())
    return row.filled != width or is_remark(row) or _stands_apart(rows, at) or next_unlike > 1


def _is_heading_row(rows: list[Row], at: int) -> bool:
    """Whether it is unlike the rows below it, and has none of their numbers or transcriptions."""
    if at >= len(rows) - 1:
        return False
    data = any(is_number(cell) or looks_transcribed(cell) for cell in rows[at].cells)
    unlike = _compare_with_below(rows, at)
    return not data and 2 * sum(unlike.values()) > len(unlike)


def _is_data(rows: list[Row], at: int) -> bool:
    if any(map(looks_transcribed, rows[at].cells)) or at == len(rows) - 1:
        return True
    unlike, below = _compare_with_below(rows, at), rows[at + 1].cells
    # Beside numbers and transcriptions a capital says little: a lexicon may begin with "A".
    telling = [
        unlike[place]
        for place, cell in enumerate(below)
        if place in unlike and (is_number(cell) or looks_transcribed(cell))
    ]
    return bool(unlike) and not any(telling or unlike.values())


def _compare_with_below(rows: list[Row], at: int) -> dict[int, bool]:
    """For each column that gives evidence, whether the row's cell is unlike those below it."""
    unlike = {}
    below = rows[at + 1 : at + 1 + _ROWS_COMPARED]
    for place, cell in enumerate(rows[at].cells):
        column = [c for row in below for c in row.cells[place : place + 1] if not is_missing(c)]
        if is_missing(cell) or not column:
            continue
        kinds = [_classify_cell(c) for c in column]
        usual = max(kinds[::-1], key=kinds.count)
        if cell in column or (usual == "transcription" and count_letters(cell) < 3):
            unlike[place] = False
        elif _classify_cell(cell) != usual and kinds.count(_classify_cell(cell)) <= len(kinds) // 2:
            unlike[place] = True
        elif usual in ("number", "transcription", "date"):
            unlike[place] = False
        elif len(column) > 3 and 2 * len(set(column)) <= len(column):
            unlike[place] = True  # none of the column's few labels
    return unlike


def _classify_cell(cell: str) -> str:
    if _is_date(cell):
        return "date"
    if is_number(cell):
        return "number"
    if looks_transcribed(cell):
        return "transcription"
    if " " in cell:
        return "phrase"
    return "capitalised" if cell[0].isupper() else "word"


def _count_odd_lines(rows: list[Row]) -> int:
    """How many lines at the top of a one-column list are titles or a heading."""
    body = [row.cells[-1] for row in rows[:200][min(len(rows), 200) // 2 :]]
    spaced = all(looks_transcribed(cell) and " " in cell for cell in body)
    lower = len(rows) > 2 and not any(cell[0].isupper() for cell in body)
    phrases = any(is_remark(Row(0, [cell])) for cell in body)
    for at, row in enumerate(rows[: min(len(rows) - 1, MAX_ROWS_ABOVE_HEADER)]):
        first = next(filter(None, row.cells))
        word = bool(re.search(r"[^\W\d]{4}", first)) and not looks_transcribed(first)
        heading = word and (spaced or (lower and _is_list_heading(first, rows[at + 1 :])))
        if not (heading or (is_remark(row) and not phrases)):
            return at
    return min(len(rows) - 1, MAX_ROWS_ABOVE_HEADER)


def _is_list_heading(cell: str, below: list[Row]) -> bool:
    """A capital alone proves nothing, since phones and editors put one on a list's first word."""
    if not cell[0].isupper():
        return False
    if not cell.istitle() or not cell.isalpha() or _LIST_HEADING.match(cell.lower()):
        return True
    return not cell.isascii() and all(row.cells[-1].isascii() for row in below[:200])
