"""What the reader of a tool's results gives: a table, and what the tool's format says about it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import MAX_CELLS, MAX_COLUMNS, Row
from wordlikeness.readers.table import Table

SUBMISSION = "submission"  # added where a file does not say who answered
PARTICIPANT_HEADINGS = (
    *("participant", "participant id", "subject", "subject id", "subj", "prolific_pid"),
    *("prolific id", "worker id", "run id", "participant number", "subject nr", "rater"),
    *("respondent", "response id", "pid", "participant private id", "versuchsperson", "vp"),
    *("proband", "teilnehmer", "sujet", "sujeto", "participante", "uczestnik", "katılımcı"),
    *("участник", SUBMISSION),
)


class RowGroup(NamedTuple):
    """The rows that have this value in this column."""

    column: str
    value: str


class Record(NamedTuple):
    number: int  # of its row in the file
    cells: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class ResultsTable(Table):
    tool: str = "table"
    # For a role, the headings to try before the usual ones, and those to try after them.
    first_choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    last_choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    not_trials: Sequence[RowGroup] = ()
    typed_columns: frozenset[str] = frozenset()  # what participants typed freely
    # Where an answer is a button's place, counted from 0: the column, and the rows' numbers.
    index_column: str = ""
    index_rows: frozenset[int] = frozenset()
    notes: Sequence[str] = ()  # on the files that it was made of


def build_table(name: str, records: Sequence[Record], **facts: Any) -> ResultsTable:
    """A column for each name that any record has."""
    columns = list(dict.fromkeys(column for record in records for column in record.cells))
    if not columns:
        raise UserError(f"{name} has no results in it.")
    check_extent(name, len(records), len(columns))
    rows = [Row(number, [cells.get(c, "") for c in columns]) for number, cells in records]
    return ResultsTable(name, columns, rows, **facts)


def check_extent(name: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise UserError(
            f"With a row for each trial, {name} has more than the limit of {MAX_COLUMNS:,} "
            f"columns or {MAX_CELLS:,} cells."
        )


def split_into_records(table: Table) -> list[Record]:
    return [Record(n, dict(zip(table.columns, cells, strict=True))) for n, cells in table.rows]


def number_submissions(records: Sequence[Record]) -> None:
    """In jsPsych's files that were joined, a new person begins where the clock starts again."""
    submission, last = 1, -1.0
    for _, cells in records:
        count = cells.get("trial_index") or cells.get("time_elapsed", "")
        if count.isdecimal() and "trial_type" in cells:
            if float(count) <= last:
                submission += 1
            last = float(count)
        cells.setdefault(SUBMISSION, str(submission))


def add_background(
    name: str, records: Sequence[Record], answers: Iterable[tuple[str, str, str]]
) -> dict[str, str]:
    """Give each trial its sender's answers to the questions that were asked once.

    `answers` are (submission, question, answer). Returns the column of each such question.
    """
    given: dict[str, dict[str, str]] = {}
    repeated = set()
    for submission, question, answer in answers:
        if submission in given.setdefault(question, {}):
            repeated.add(question)
        given[question][submission] = answer
    taken = {column for record in records for column in record.cells}
    columns = {q: f"{q} (answer)" if q in taken else q for q in given if q and q not in repeated}
    check_extent(name, len(records), len(taken) + len(columns))
    for _, cells in records:
        cells |= {column: given[q].get(cells[SUBMISSION], "") for q, column in columns.items()}
    return columns


def list_groups_except(records: Iterable[Record], column: str, *kept: str) -> list[RowGroup]:
    values = dict.fromkeys(record.cells.get(column, "") for record in records)
    return [RowGroup(column, value) for value in values if value not in kept]
