"""Ibex has no header. Comments name the columns, block by block, and a trial may take two lines."""

import re
from collections import Counter
from urllib.parse import unquote

from wordlikeness.readers.cells import Sheet
from wordlikeness.readers.tools.base import (
    SUBMISSION,
    Record,
    ResultsTable,
    add_background,
    build_table,
)

_OPENINGS = ("# Columns below this comment", "# The lines below this comment")
_COLUMN = re.compile(r"#\s+(?:Col\. )?(\d{1,3})[.:] (.+?)\.?")
_LINE = re.compile(r"#\s+Line \d+:")


def recognises(sheet: Sheet) -> bool:
    return any(row.cells[0].startswith(_OPENINGS) for row in sheet.rows[:50])


def read(sheet: Sheet) -> ResultsTable:
    records = read_commented_lines(sheet)
    form_fields = [
        (cells[SUBMISSION], cells["Field name"], cells.get("Field value", ""))
        for _, cells in records
        if cells.get("Field name", "_REACTION_TIME_") != "_REACTION_TIME_"
    ]
    background = add_background(sheet.name, records, form_fields)
    return build_table(
        sheet.name,
        records,
        tool="ibex",
        first_choices={"item": ["Sentence (or sentence MD5)"], "rating": ["Answer"]},
        last_choices={"item": ["Question (NULL if none)"]},
        typed_columns=frozenset(background.values()),  # the file does not say which were menus
    )


def read_commented_lines(sheet: Sheet) -> list[Record]:
    """A record for each line, or for each group of lines where the comments announce groups.

    A line begins with the time of sending and a hash of the sender's address, which people in one
    lab share. Together they tell a submission.
    """
    formats: list[dict[int, str]] = [{}]  # the columns of each line of a group
    lines_read = 0  # of the trial that the last line belonged to
    trial: list[str] = []
    submissions: dict[tuple[str, ...], int] = {}
    records: list[Record] = []
    for row in sheet.rows:
        if not row.cells[0].startswith("#"):
            if row.cells[:4] != trial:  # so that one lost line does not shift all the rest
                trial, lines_read = row.cells[:4], 0
            place = lines_read % len(formats) if formats else 0
            cells = _name_cells(row.cells, formats[place] if formats else {})
            lines_read += 1
            if place:
                _join_line(records[-1].cells, cells, place + 1)
            else:
                submission = submissions.setdefault(tuple(row.cells[:2]), len(submissions) + 1)
                records.append(Record(row.number, {SUBMISSION: str(submission)} | cells))
            continue
        comment, lines_read = ",".join(row.cells), 0
        if comment.startswith(_OPENINGS):
            formats = [{}] if comment.startswith(_OPENINGS[0]) else []
        elif _LINE.fullmatch(comment):
            formats.append({})
        elif formats and (named := _COLUMN.fullmatch(comment)):
            formats[-1][int(named[1])] = named[2]
    return records


def _name_cells(cells: list[str], names: dict[int, str]) -> dict[str, str]:
    """A column that the researcher logged may have the name of one of the tool's own."""
    named = {}
    uses: Counter[str] = Counter([SUBMISSION])
    for place, cell in enumerate(cells, 1):
        name = names.get(place, f"column {place}")
        uses[name] += 1
        if uses[name] > 1:
            name += " (logged)" if uses[name] == 2 else f" (logged {uses[name] - 1})"
        named[name] = " ".join(unquote(cell).split()) if "%" in cell else cell
    return named


def _join_line(trial: dict[str, str], line: dict[str, str], line_number: int) -> None:
    for name, cell in line.items():
        if trial.setdefault(name, cell) != cell:
            trial[f"{name} (line {line_number})"] = cell
