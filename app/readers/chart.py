"""Feature charts: the UCLA learner's, Phonological CorpusTools', or any spreadsheet of + and −."""

from wordlikeness.design.definition import nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.readers.cells import Row, Sheet, read_sheets, refuse
from wordlikeness.readers.table import choose_sheet

MAX_FEATURES = 200
MAX_CHART_ROWS = 10_000
# CorpusTools writes n and . for "does not apply". A spreadsheet guards + and - with a '.
_VALUES = {"+": "+"} | dict.fromkeys("-−–—", "-") | dict.fromkeys(("0", "", "n", ".", "0.0"), "0")
_BOUNDARIES = ("#", "<#>")
_CORNERS = ("", "symbol", "segment", "segments", "phoneme", "ipa")
_COMMON_FEATURES = {"syllabic", "consonantal", "sonorant", "voice", "syll", "cons", "son"}


def read_chart(
    data: bytes, name: str, title: str | None = None, strict: bool = True
) -> FeatureChart:
    """Segments down the first column, features along the top.

    In a workbook it is the sheet with that `title`, by default the first that has + and -.
    """
    sheets = [choose_sheet(data, name, {}, title)] if title else read_sheets(data, name)
    sheet = next((s for s in sheets if any(map(_has_signs, s.rows))), sheets[0])
    header, body = _without_remarks(*_split_header(sheet))
    if len(header) > MAX_FEATURES or len(body) > MAX_CHART_ROWS:
        raise UserError(
            f"{name}: a chart can have {MAX_FEATURES} features and {MAX_CHART_ROWS:,} segments."
        )
    rows: dict[str, list[str]] = {}
    problems = _describe_short_rows(header, body) if strict else []
    for number, (segment, *cells) in body:
        segment = nfc(segment)
        if segment in _BOUNDARIES:
            continue
        if len(segment.split()) != 1:
            problems.append(f"Row {number}: the first cell must be one segment, not “{segment}”.")
        elif not cells or len(cells) > len(header):
            problems.append(f"Row {number}: it has {len(cells)} values for {len(header)} features.")
        values = [_read_value(cell) for cell in cells] + ["0"] * (len(header) - len(cells))
        problems += [
            f"Row {number}, column “{feature}”: “{cell[:20]}” is not +, - or 0."
            for feature, cell, value in zip(header, cells, values, strict=False)
            if not value
        ]
        if rows.setdefault(segment, values) != values:
            problems.append(f"Row {number}: “{segment}” is given above with other values.")
    refuse(name, problems)
    used = [i for i, f in enumerate(header) if f or any(row[i] != "0" for row in rows.values())]
    features = [header[i] or f"column {i + 2}" for i in used]
    if len({feature.lower() for feature in features}) == len(features):
        features = [feature.lower() for feature in features]
    return FeatureChart(
        features, {s: [row[i] for i in used] for s, row in rows.items()}, sheet.name
    )


def _describe_short_rows(header: list[str], body: list[Row]) -> list[str]:
    """A lost value shifts the rest. Where blanks stand for 0, a row may well end in some."""
    rows = [row for row in body if row.cells[0] not in _BOUNDARIES]
    short = [row for row in rows if 1 < len(row.cells) <= len(header)]
    with_blanks = sum("" in row.cells for row in rows)
    with_zeros = sum("0" in map(_read_value, filter(None, row.cells[1:])) for row in rows)
    if with_blanks > with_zeros or len(short) > (len(rows) // 2 if with_zeros else 1):
        return []
    return [
        f"Row {row.number}: “{row.cells[0]}” has {len(row.cells) - 1} values for {len(header)} "
        "features. Put back the missing one, or end the row with 0."
        for row in short
    ]


def _has_signs(row: Row) -> bool:
    return not {"+", "-"}.isdisjoint(map(_read_value, row.cells[1:]))


def _read_value(cell: str) -> str:
    return _VALUES.get(cell.removeprefix("'").lower(), "")


def _without_remarks(header: list[str], body: list[Row]) -> tuple[list[str], list[Row]]:
    """A column that holds only words, such as examples, is no feature."""
    for place in reversed(range(1, min(len(header), MAX_FEATURES) + 1)):
        cells = [cell for row in body for cell in row.cells[place : place + 1] if cell]
        if cells and all(sum(map(str.isalpha, cell)) > 1 for cell in cells):
            del header[place - 1]
            for row in body:
                del row.cells[place : place + 1]
    return header, body


def _split_header(sheet: Sheet) -> tuple[list[str], list[Row]]:
    rows = sheet.rows
    if all(len(row.cells) == 1 for row in rows):  # lined up with spaces
        rows = [Row(row.number, row.cells[0].split()) for row in rows if row.cells[0].split()]
    while rows and all(row.cells[0] == "" for row in rows):  # an empty column on the left
        rows = [Row(row.number, row.cells[1:]) for row in rows]
    signed = (at for at, row in enumerate(rows) if _has_signs(row))
    first = next(signed, 0)
    if not first:
        raise UserError(
            f"{sheet.name} is not a feature chart: it needs a row of feature names, and below it "
            "a row for each segment, with +, - or 0 for each feature."
        )
    while (
        first > 1 and all(map(_read_value, rows[first - 1].cells[1:])) and rows[first - 1].cells[1:]
    ):
        first -= 1
    header, body = rows[first - 1].cells, rows[first:]
    if len(_COMMON_FEATURES & {row.cells[0].lower() for row in body}) > 1:
        raise UserError(
            f"{sheet.name} has its features down the side. Transpose it: a row for each segment."
        )
    lacks_corner = header[0].lower() not in _CORNERS and len(header) + 1 == max(
        len(row.cells) for row in body
    )
    return [" ".join(cell.split()) for cell in header[0 if lacks_corner else 1 :]], body
