"""Responses from elsewhere whose answers are yes and no, or a few named options."""

from collections.abc import Sequence
from dataclasses import replace

from wordlikeness.design.definition import Item, nfc
from wordlikeness.design.tasks import TASKS
from wordlikeness.design.tasks.choice import Choice
from wordlikeness.design.tasks.yes_no import YesNo
from wordlikeness.readers.any_response import read_labels
from wordlikeness.readers.kept_rows import guess_left_out, keep_rows
from wordlikeness.readers.numbers import is_missing, is_number, strip_label
from wordlikeness.readers.responses import (
    HEADINGS,
    Reading,
    Responses,
    guess_columns,
    read_responses,
)
from wordlikeness.readers.tools.base import ResultsTable

YES_NO = {
    **dict.fromkeys(("yes", "y", "true", "1"), "yes"),
    **dict.fromkeys(("no", "n", "false", "0"), "no"),
}
# Under “rating”, words are more likely a scale's labels, whose order would be lost.
OPTION_HEADINGS = (*HEADINGS["chosen"], "response", "answer")
MOST_OPTIONS = 8


def read_any_task(table: ResultsTable, items: Sequence[Item], reading: Reading) -> Responses:
    """As `read_responses`, but single items may also have been given an option."""
    task, guessed = guess_columns(table, items)
    named = {**guessed, **reading.columns}
    heading = reading.columns.get("chosen") or named.get("rating") or named.get("chosen")
    is_pair = "left" in reading.columns or (
        TASKS[task].measure == "pair" and "item" not in reading.columns
    )
    if is_pair or heading is None or reading.scale_start is not None:
        return read_responses(table, items, reading)
    heading = table.column(heading)
    left_out = guess_left_out(table) if reading.left_out is None else reading.left_out
    kept, _ = keep_rows(table, reading.only, left_out)
    cells = [cell for cell in dict.fromkeys(kept.cells(heading)) if not is_missing(cell)]
    is_named = "chosen" in reading.columns or heading.lower() in OPTION_HEADINGS
    keys = {} if heading == table.index_column else _name_options(cells, is_named)
    if not keys:
        return read_responses(table, items, reading)

    is_yes_no = set(keys.values()) == {"yes", "no"}
    options = ("yes", "no") if is_yes_no else tuple(sorted(set(keys.values())))
    read = read_labels(table, items, reading, heading, keys)
    note = (
        f"The answers are taken as options, and the score is the share of “{options[0]}”. "
        "If they are numbers on a scale, say where the scale starts."
    )
    return replace(
        read,
        task=YesNo.name if is_yes_no else Choice.name,
        frame=read.frame.rename(columns={"rating": "chosen"}),
        source=read.source.replace("rating from", "chosen from"),
        notes=[*read.notes, note],
        options=options,
    )


def _name_options(cells: Sequence[str], may_be_any_words: bool) -> dict[str, str]:
    """Each cell's option, whatever its letter case; nothing if the cells are not options."""
    answers = {cell: YES_NO.get(cell.lower(), "") for cell in cells}
    if set(answers.values()) == {"yes", "no"}:
        return answers
    if not may_be_any_words or any(is_number(strip_label(cell)) for cell in cells):
        return {}
    spellings: dict[str, str] = {}
    keys = {cell: spellings.setdefault(nfc(cell).casefold(), nfc(cell)) for cell in cells}
    return keys if 2 <= len(spellings) <= MOST_OPTIONS else {}
