"""Responses collected elsewhere, a row for each trial: from jsPsych, PCIbex or a spreadsheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from wordlikeness.design.definition import Item, Task, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import Row, Sheet, read_sheet, refuse
from wordlikeness.readers.items import HEADINGS as ITEM_HEADINGS
from wordlikeness.readers.items import read_items
from wordlikeness.readers.numbers import is_missing
from wordlikeness.readers.table import Table, stimulus_fault, with_header

HEADINGS = {
    "participant": (
        *("participant", "participant id", "subject", "subject id", "subj", "prolific_pid"),
        *("worker id", "run id", "submission"),
    ),
    "item": ("item", "nonword", "word", "stimulus"),
    "left": ("left", "left item", "left word", "item1", "word1"),
    "right": ("right", "right item", "right word", "item2", "word2"),
    "rating": ("rating", "response", "value", "answer", "judgement", "judgment"),
    "chosen": ("chosen", "choice", "winner"),
}
COLUMNS = {
    "likert": ("participant", "item", "rating"),
    "pairs": ("participant", "left", "right", "chosen"),
}


@dataclass(frozen=True)
class Responses:
    frame: pd.DataFrame  # with the `COLUMNS` of its task
    table: Table  # the rows that were used
    notes: list[str]


def responses_table(data: bytes, name: str) -> Table:
    sheet = read_sheet(data, name)
    return with_header(_from_pcibex(sheet) or sheet, HEADINGS)


def guess_columns(table: Table) -> tuple[Task, dict[str, str]]:
    found = table.guess(HEADINGS)
    if "rating" in found:
        found.setdefault("chosen", found["rating"])
    return "pairs" if "left" in found and "right" in found else "likert", found


def read_responses(
    table: Table,
    items: Sequence[Item] | None = None,
    columns: Mapping[str, str] | None = None,
    left_answer: str = "",
) -> Responses:
    """`columns` has one of the `COLUMNS`. A choice is an item's name, left or right, unless
    `left_answer` gives the one of two codes that stands for the left.
    """
    if columns is None:
        task, found = guess_columns(table)
        columns = {what: found.get(what) or table.column(what) for what in COLUMNS[task]}
    if len(set(columns.values())) < len(columns):
        raise UserError(f"Choose a different column for each of: {', '.join(columns)}.")
    places = [what for what in ("item", "left", "right") if what in columns]
    answer = "rating" if "item" in columns else "chosen"
    table, notes = _answered(table, [columns[what] for what in places], columns[answer])

    people = table.cells(columns["participant"])
    faults = ("" if person else "the participant is missing" for person in people)
    problems = table.problems(columns["participant"], faults)
    names = {nfc(item.name): item.name for item in items or ()}
    tidy: dict[str, Sequence[object]] = {"participant": people}
    for what in places:
        cells = table.cells(columns[what])
        spelled = {
            c: names.get(nfc(c), "") if items else names.setdefault(nfc(c), c) for c in cells
        }
        unknown = {c: f"“{c[:40]}” is not among the items" for c in spelled if not spelled[c]}
        fault = {cell: stimulus_fault(cell) or unknown.get(cell, "") for cell in spelled}
        # An unknown item is reported where it first stands, not in each of its rows.
        problems += table.problems(columns[what], (fault.pop(cell, "") for cell in cells))
        tidy[what] = [spelled[cell] for cell in cells]
    refuse(table.name, problems)
    if answer == "rating":
        tidy[answer] = table.numbers(columns[answer])
    else:
        tidy[answer] = _choices(table, columns[answer], tidy["left"], tidy["right"], left_answer)
    frame = pd.DataFrame(tidy)
    if repeats := int(frame.duplicated(["participant", *places]).sum()):
        notes.append(f"Rows that repeat a trial of the same participant, all kept: {repeats:,}.")
    return Responses(frame, table, notes)


def describing_columns(table: Table, item_column: str) -> list[str]:
    """The columns that have one value for each item, and not the same one for all."""
    names = table.cells(item_column)
    distinct = len(set(names))
    return [
        column
        for column in table.columns
        if column != item_column
        and len(set(cells := table.cells(column))) > 1
        and len(set(zip(names, cells, strict=True))) == distinct
    ]


def items_of(
    responses: Responses, item_column: str | None, described_by: Sequence[str]
) -> list[Item]:
    """The items of responses that came without a table of them."""
    if item_column is None:
        names = dict.fromkeys(responses.frame[["left", "right"]].to_numpy().ravel())
        rows = [Row(number, [name]) for number, name in enumerate(names, 1)]
        return read_items(Table(responses.table.name, ["item"], rows))
    firsts = responses.table.only(~responses.frame["item"].duplicated())
    unused = [column for column in firsts.columns if column not in described_by]
    transcription = firsts.find(*ITEM_HEADINGS["transcription"])
    columns = {"item": item_column}
    if transcription and transcription in described_by:
        columns["transcription"] = transcription
    return read_items(firsts, columns, unused)


def _answered(table: Table, stimuli: list[str], answer: str) -> tuple[Table, list[str]]:
    """Without instruction screens and time-outs. An item may be called null, and be chosen."""
    shown = zip(*map(table.cells, stimuli), strict=True)
    answers = table.cells(answer)
    missing = set(filter(is_missing, set(answers)))
    kept = table.only(
        all(trial) and (given not in missing or (len(trial) == 2 and given in trial))
        for trial, given in zip(shown, answers, strict=True)
    )
    if not kept.rows:
        raise UserError(f"{table.name} has no row with both an item and an answer.")
    skipped = len(table.rows) - len(kept.rows)
    return kept, [f"Rows left out for lack of an item or an answer: {skipped:,}."] * bool(skipped)


def _choices(
    table: Table, column: str, lefts: Sequence[object], rights: Sequence[object], left_answer: str
) -> list[object]:
    answers = table.cells(column)
    codes = list(dict.fromkeys(answers))
    if left_answer and (left_answer not in codes or len(codes) > 2):
        raise UserError(
            f"The column “{column}” should hold “{left_answer}” and one other code, "
            f"but it holds: {', '.join(code[:40] for code in codes[:10])}."
        )
    chosen, faults = [], []
    for given, left, right in zip(answers, lefts, rights, strict=True):
        if left_answer:
            choice = left if given == left_answer else right
        else:
            named = {nfc(str(left)): left, nfc(str(right)): right}.get(nfc(given))
            choice = named or {"left": left, "right": right}.get(given.lower())
        chosen.append(choice)
        if left == right:
            faults.append(f"“{left}” is on both sides")
        else:
            faults.append(
                f"“{given[:40]}” is neither of the items, nor left or right" * (not choice)
            )
    refuse(table.name, table.problems(column, faults))
    return chosen


def _from_pcibex(sheet: Sheet) -> Sheet | None:
    """PCIbex names its columns in comments, such as `# 3. Controller name.`, block by block.

    A row begins with the time of sending and a hash of the sender's address, which people in one
    lab share. Together they tell a `submission`, which is added as a column.
    """
    if not any(row.cells[0].startswith("# Columns below this comment") for row in sheet.rows[:50]):
        return None
    current: dict[int, str] = {}
    header: dict[str, None] = {}
    submissions: dict[tuple[str, ...], int] = {}
    records = []
    for row in sheet.rows:
        if named := re.fullmatch(r"# (\d{1,3})\. (.+?)\.?", ",".join(row.cells)):
            current[int(named[1])] = named[2]
        elif not row.cells[0].startswith("#"):
            record = {current.get(i, f"column {i}"): c for i, c in enumerate(row.cells, 1)}
            submission = submissions.setdefault(tuple(row.cells[:2]), len(submissions) + 1)
            record.setdefault("submission", str(submission))
            header |= dict.fromkeys(record)
            records.append((row.number, record))
    rows = [Row(number, [record.get(name, "") for name in header]) for number, record in records]
    return Sheet(sheet.name, [Row(0, list(header)), *rows], sheet.separator)
