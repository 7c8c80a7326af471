"""A file's rows of text cells, whether it is delimited text or a workbook."""

import csv
import io
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from python_calamine import CalamineWorkbook

from wordlikeness.models.errors import UserError
from wordlikeness.readers.extents import ods_extent, xlsx_extent

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_ROWS = 1_100_000
MAX_COLUMNS = 1000
MAX_CELLS = 20_000_000
MAX_PROBLEMS_SHOWN = 20

SEPARATORS = "\t;,|"  # in a tie the earlier wins, since a comma may be a decimal one
_SPACE = " \t\r\n\v\f\xa0\u2009\u200b\u202f\u3000\ufeff"


class Converted(str):
    """A cell that the spreadsheet turned into a date, a time or a truth value."""


class Row(NamedTuple):
    number: int  # as a spreadsheet or an editor counts
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Sheet:
    """No row is blank, and none ends in an empty cell."""

    name: str
    rows: list[Row]
    separator: str = ""
    title: str = ""  # in a workbook
    titles: tuple[str, ...] = ()  # of all the workbook's sheets that have anything in them


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    """Those that have anything in them. A text file is one sheet."""
    check_file_size(data, name)
    sheets = (
        _read_workbook(data, name)
        if is_workbook(data)
        else [_read_delimited(decode_text(data, name), name)]
    )
    if not any(sheet.rows for sheet in sheets):
        raise UserError(f"{name} is empty.")
    return sheets


def read_sheet(data: bytes, name: str) -> Sheet:
    """The first that has anything in it."""
    return read_sheets(data, name)[0]


def check_file_size(data: bytes, name: str) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def decode_text(data: bytes, name: str) -> str:
    advice = f"{name} is not UTF-8 text. Save it as “CSV UTF-8”, or as an .xlsx workbook."
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(advice) from None
    if "\0" in text:
        raise UserError(advice)
    return text


def refuse(name: str, problems: list[str]) -> None:
    """Raise one error with all of a file's problems, if it has any."""
    refuse_problems(f"{name} cannot be used as it is:", problems)


def refuse_problems(heading: str, problems: list[str]) -> None:
    """Raise one error with a line for each problem, if there are any."""
    if problems:
        more = len(problems) - MAX_PROBLEMS_SHOWN
        lines = problems[:MAX_PROBLEMS_SHOWN] + ([f"and {more:,} more."] if more > 0 else [])
        raise UserError("\n".join([heading, *lines]))


def _check_size(name: str, rows: int, columns: int, cells: int) -> None:
    for count, limit, what in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, MAX_CELLS, "cells"),
    ]:
        if count > limit:
            raise UserError(f"{name} has more than the limit of {limit:,} {what}.")


def _tidy_rows(name: str, numbered: Iterable[tuple[int, list[str]]]) -> list[Row]:
    rows = []
    for number, cells in numbered:
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            _check_size(name, 0, len(cells), 0)
        if cells and not cells[0].startswith("```"):  # pasted from Markdown
            rows.append(Row(number, cells))
    return rows


def _read_delimited(text: str, name: str) -> Sheet:
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    if declared := re.match(r'"?sep=([\t;,|])"?\n', text):  # Excel's own hint
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = _guess_separator(text)
    _check_size(name, text.count("\n"), 0, text.count(separator))
    try:
        return Sheet(name, _tidy_rows(name, _read_records(text, name, separator, '"')), separator)
    except UserError:
        if separator != "\t":
            raise
    # Tab-separated files are often unquoted, and " is the stress mark of X-SAMPA.
    return Sheet(name, _tidy_rows(name, _read_records(text, name, separator, None)), separator)


def _guess_separator(text: str) -> str:
    """The mark that splits the most lines. A file of one column counts as tab-separated."""
    unquoted = re.sub(r'"[^"\n\t]*"', "x", text[:200_000])
    lines = list(islice((x for x in unquoted.split("\n") if x.strip(" #")), 300))
    lines = [line for line in lines if not line.startswith("# ")] or lines
    split = {mark: sum(mark in line for line in lines) for mark in SEPARATORS}
    best = max(split, key=lambda mark: split[mark])
    return best if split[best] and (2 * split[best] >= len(lines) or best in lines[0]) else "\t"


def _read_records(
    text: str, name: str, separator: str, quote: str | None
) -> Iterator[tuple[int, list[str]]]:
    # Spaces after a closing quotation mark would count as a fault.
    text = re.sub(rf'" +(?=[{separator}\n]|\Z)', '"', text)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quotechar=quote,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, [sys.intern(cell.strip(_SPACE)) for cell in cells]
    except csv.Error:
        raise UserError(
            f"{name}, row {number + 1}: a quotation mark is never closed, or a cell is far too "
            'long. A cell with " in it must be in quotation marks, with that " doubled.'
        ) from None


def _read_workbook(data: bytes, name: str) -> list[Sheet]:
    filled = {}
    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in book.sheet_names:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            cells = sheet.to_python(skip_empty_area=False)
            if rows := _tidy_rows(
                name, enumerate(([_format_cell(c) for c in row] for row in cells), 1)
            ):
                filled[title] = rows
    except UserError:
        raise
    except Exception:  # zip, XML and the workbook library each have errors of their own
        raise UserError(f"{name} is damaged, has a password, or is not a workbook.") from None
    several = len(book.sheet_names) > 1
    return [
        Sheet(f"{name} (sheet “{title}”)" if several else name, rows, "", title, tuple(filled))
        for title, rows in filled.items()
    ]


def _check_unpacked_size(data: bytes, name: str) -> None:
    """A small file can unpack to a huge one, and one far-off cell makes a huge sheet."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(
                f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Save it as CSV."
            )
        cells = 0
        for path in archive.namelist():
            if "worksheets/" in path or path == "content.xml":
                extent = ods_extent if path == "content.xml" else xlsx_extent
                rows, columns = extent(archive.read(path))
                cells += rows * columns
                _check_size(name, rows, columns, cells)


def _format_cell(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip(_SPACE)
    if type(cell) in (int, float):
        return str(cell).removesuffix(".0")
    return Converted(str(cell).upper())
