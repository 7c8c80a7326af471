"""Responses collected elsewhere: another tool's results, or a table with a row for each trial."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from wordlikeness.design.definition import Item, nfc
from wordlikeness.design.media import without_ending
from wordlikeness.design.tasks import TASKS
from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import Row, refuse
from wordlikeness.readers.doubtful_people import (
    add_failed_checks,
    find_second_attempts,
    note_doubtful_people,
)
from wordlikeness.readers.kept_rows import guess_left_out, keep_answered, keep_rows
from wordlikeness.readers.missing_codes import blank_missing_codes, numbers_without_codes
from wordlikeness.readers.numbers import is_missing, is_number, strip_label
from wordlikeness.readers.other_columns import OtherColumn, describe_items, describe_other_columns
from wordlikeness.readers.table import GUESSED, Layout, Table, find_stimulus_fault
from wordlikeness.readers.tools.base import PARTICIPANT_HEADINGS, SUBMISSION, ResultsTable, RowGroup
from wordlikeness.readers.tools.detection import TOOLS, read_results

HEADINGS = {
    "participant": PARTICIPANT_HEADINGS,
    "item": (
        *("item", "nonword", "word", "stimulus", "content", "sentence", "pseudoword", "wort"),
        *("mot", "palabra", "palavra", "słowo", "kelime", "слово"),
    ),
    "left": ("left", "left item", "left word", "item1", "word1"),
    "right": ("right", "right item", "right word", "item2", "word2"),
    "rating": (
        *("rating", "response", "value", "answer", "judgement", "judgment", "slider.response"),
        *("urteil", "bewertung", "antwort", "jugement", "réponse", "respuesta", "resposta"),
        *("ocena", "odpowiedź", "puan", "оценка"),
    ),
    "chosen": ("chosen", "choice", "winner"),
}
TRIAL_COLUMNS = {
    name: ("participant", *task.stimulus_columns, task.column) for name, task in TASKS.items()
}
# By the name of each task that is told by its columns. Options are told by the answers.
COLUMNS = {name: own for name, own in TRIAL_COLUMNS.items() if TASKS[name].upload_label}


@dataclass(frozen=True)
class Reading:
    """How to read a table of responses. What is left open is guessed."""

    columns: Mapping[str, str] = field(default_factory=dict)  # for the roles in `COLUMNS`
    only: Mapping[str, Collection[str]] = field(default_factory=dict)  # the values to keep
    left_out: Collection[RowGroup] | None = None
    missing: Collection[float] | None = None  # the codes for no rating
    scale_start: float | None = None  # the rating that a recorded 0 stands for
    left_answer: str = ""  # of two codes for a choice, the one that means left
    all_attempts: bool = False  # count those who took part again under one recruiter's ID


@dataclass(frozen=True)
class Responses:
    task: str
    frame: pd.DataFrame  # the task's `TRIAL_COLUMNS`, and then the trials' own, as text
    items: list[Item]
    participants: pd.DataFrame  # `participant`, and the background answers
    other_columns: list[OtherColumn]
    source: str  # a sentence on the tool and the columns that were taken
    notes: list[str]  # on what was left out or changed
    options: tuple[str, ...] = ()  # if the answers are options: first the one that is counted
    second_attempts: Mapping[str, str] = field(default_factory=dict)  # for each, who stands
    has_ids: bool = True  # or else a participant is only a submission

    def without_second_attempts(self) -> "Responses":
        """For an analysis that is not stored, and so has nobody to exclude."""
        frame, people = (
            table[~table["participant"].isin(list(self.second_attempts))].reset_index(drop=True)
            for table in (self.frame, self.participants)
        )
        return replace(self, frame=frame, participants=people)

    @property
    def summary(self) -> str:
        people = "participant" if len(self.participants) == 1 else "participants"
        counts = f"{len(self.frame):,} responses by {len(self.participants):,} {people}"
        if TASKS[self.task].measure != "rating":
            return f"{counts}."
        ratings = self.frame["rating"]
        return (
            f"{counts}, to {self.frame['item'].nunique():,} items, "
            f"with ratings from {ratings.min():g} to {ratings.max():g}."
        )


def responses_table(
    data: bytes, name: str, layout: Layout = GUESSED, tool: str | None = None
) -> ResultsTable:
    return read_results(data, name, HEADINGS, layout, tool)


def guess_columns(table: ResultsTable, items: Sequence[Item] = ()) -> tuple[str, dict[str, str]]:
    """The task, and the column for each role that seems to have one."""
    candidates = {
        role: _find_columns(
            table, [*table.first_choices.get(role, ()), *usual, *table.last_choices.get(role, ())]
        )
        for role, usual in HEADINGS.items()
    }
    found = {role: columns[0] for role, columns in candidates.items() if columns}
    if "rating" in found:
        found.setdefault("chosen", found["rating"])
        left_out = guess_left_out(table)
        answered = table.only(not is_missing(cell) for cell in table.cells(found["rating"]))
        for column in {group.column for group in left_out}:
            answered = answered.only(
                (column, cell) not in left_out for cell in answered.cells(column)
            )
        if answered.rows and "item" in found:
            found["item"] = _guess_item_column(answered, candidates["item"], items)
        if answered.rows and SUBMISSION in candidates["participant"]:
            people = candidates["participant"]
            complete = (c for c in people if not any(map(is_missing, set(answered.cells(c)))))
            found["participant"] = next(complete, people[0])
    # The task with the most stimuli whose columns are all there.
    fitting = [name for name in COLUMNS if found.keys() >= set(TASKS[name].stimulus_columns)]
    return max(fitting, key=lambda name: len(COLUMNS[name]), default=next(iter(COLUMNS))), found


def read_responses(
    table: ResultsTable, items: Sequence[Item] | None = None, reading: Reading | None = None
) -> Responses:
    """The trials to analyse, with every column of the file. `items` are those that may occur."""
    items, reading = items or (), reading or Reading()
    task, columns = _choose_columns(table, items, reading.columns)
    *places, answer = COLUMNS[task][1:]
    left_out = guess_left_out(table) if reading.left_out is None else reading.left_out
    table = add_failed_checks(table, columns["participant"], left_out)
    table, more = keep_rows(table, reading.only, left_out)
    notes = [*table.notes, *more]
    table, more = keep_answered(table, [columns[place] for place in places], columns[answer])
    notes += more

    answers: Sequence[object] = ()
    if answer == "rating":
        table, answers, more = _read_ratings(table, columns[answer], reading)
        notes += more
    people = table.cells(columns["participant"])
    stimuli = _read_stimuli(table, columns, places, items)
    if answer == "chosen":
        answers = _read_choices(table, columns[answer], stimuli, reading.left_answer)
    frame = pd.DataFrame(dict(zip(COLUMNS[task], [people, *stimuli, answers], strict=True)))
    if repeats := int(frame.duplicated(["participant", *places]).sum()):
        notes.append(f"Rows that repeat a trial of the same participant, all kept: {repeats:,}.")

    shown = stimuli[0] if len(stimuli) == 1 else None
    others = describe_other_columns(table, columns.values(), people, shown, items)
    if reading.missing is None or reading.missing:
        others, more = _blank_background_codes(others)
        notes += more
    notes += _note_shared_items(columns, shown, others)
    of_trials = {column.name: column.cells for column in others if column.level == "trial"}
    of_people = {column.name: column.cells for column in others if column.level == "participant"}
    attempts = {} if reading.all_attempts else find_second_attempts(people, of_people)
    notes += note_doubtful_people(people, of_people, attempts)
    participants = pd.DataFrame({"participant": people} | of_people).drop_duplicates("participant")
    roles = ", ".join(f"{role} from “{column}”" for role, column in columns.items())
    return Responses(
        task,
        pd.concat([frame, pd.DataFrame(of_trials, index=frame.index)], axis="columns"),
        describe_items(table, stimuli, others, items),
        participants.reset_index(drop=True),
        others,
        f"Read as {TOOLS[table.tool]}: {roles}.",
        notes,
        second_attempts=attempts,
        has_ids=columns["participant"] != SUBMISSION,
    )


def _find_columns(table: Table, headings: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(table.find, headings))))


def _guess_item_column(trials: Table, candidates: Sequence[str], items: Sequence[Item]) -> str:
    """A column called `item` often numbers sets of stimuli, which a later candidate tells apart."""
    values = {column: set(map(nfc, set(trials.cells(column)))) - {""} for column in candidates}
    names = {nfc(item.name) for item in items}
    filled = [column for column in candidates if values[column]] or list(candidates)
    if named := [column for column in filled if names and values[column] <= names]:
        return named[0]
    first = filled[0]
    are_numbers = all(map(is_number, values[first]))
    for column in filled[1:]:
        is_finer = len(values[column]) > len(values[first])
        if is_finer and (are_numbers or len(values[first]) == 1):
            return column
    return first


def _choose_columns(
    table: ResultsTable, items: Sequence[Item], chosen: Mapping[str, str]
) -> tuple[str, dict[str, str]]:
    likeliest, guessed = guess_columns(table, items)
    task = next((t for t in (likeliest, *COLUMNS) if chosen.keys() <= set(COLUMNS[t])), None)
    if task is None:
        raise UserError("A trial has an item and a rating, or else a left, a right and a choice.")
    named = {**guessed, **chosen}
    if lacking := [role for role in COLUMNS[task] if role not in named]:
        raise UserError(
            f"{table.name} has no column “{'” or “'.join(lacking)}”. Say which to take, or rename "
            f"it. {table.describe_columns()}"
        )
    columns = {role: table.column(named[role]) for role in COLUMNS[task]}
    if len(set(columns.values())) < len(columns):
        raise UserError(f"Choose a different column for each of: {', '.join(columns)}.")
    return task, columns


def _read_ratings(
    table: ResultsTable, column: str, reading: Reading
) -> tuple[ResultsTable, list[float], list[str]]:
    """The rows that have a rating, and those ratings on the scale that participants saw."""
    cells = zip(table.rows, table.cells(column), strict=True)
    points = replace(
        table, columns=[column], rows=[Row(r.number, [strip_label(c)]) for r, c in cells]
    )
    numbers, notes = numbers_without_codes(points, column, reading.missing)
    table = table.only(not math.isnan(number) for number in numbers)
    if not table.rows:
        raise UserError(f"{table.name}, column “{column}”: it has nothing but missing codes.")
    are_indices = column == table.index_column and all(
        row.number in table.index_rows for row in table.rows
    )
    start = float(are_indices) if reading.scale_start is None else reading.scale_start
    if are_indices:
        notes.append(f"jsPsych counts buttons from 0. The scale is taken to start at {start:g}.")
    elif start > 0 and 0 not in numbers:
        notes.append(f"No rating in “{column}” is 0, so the ratings stay as they are.")
        start = 0
    elif start:
        notes.append(f"A recorded 0 stands for {start:g}, so that is added to every rating.")
    return table, [number + start for number in numbers if not math.isnan(number)], notes


def _blank_background_codes(others: Sequence[OtherColumn]) -> tuple[list[OtherColumn], list[str]]:
    """An age of 999 would be fitted as an age."""
    columns, notes = [], []
    for column in others:
        is_answer = column.level == "participant" and not column.private
        cells = blank_missing_codes(column.cells) if is_answer else column.cells
        if codes := ", ".join(sorted(set(column.cells) - set(cells))):
            notes.append(f"In “{column.heading}”, taken as codes for a missing answer: {codes}.")
        columns.append(replace(column, cells=cells))
    return columns, notes


def _read_stimuli(
    table: Table, columns: Mapping[str, str], places: Sequence[str], items: Sequence[Item]
) -> list[list[str]]:
    """The item in each place of each trial. Unknown items and nameless people are refused."""
    people = table.cells(columns["participant"])
    faults = ("" if person else "the participant is missing" for person in people)
    problems = table.problems(columns["participant"], faults)
    names = {nfc(item.name): item.name for item in items}
    folded = {name.casefold(): name for name in names}
    stimuli = []
    for place in places:
        cells = table.cells(columns[place])
        spelled = {
            cell: _find_item(cell, names) if items else names.setdefault(nfc(cell), cell)
            for cell in dict.fromkeys(cells)
        }
        unknown = {c: _explain_unknown(c, folded) for c in spelled if not spelled[c]}
        fault = {cell: find_stimulus_fault(cell) or unknown.get(cell, "") for cell in spelled}
        # An unknown item is reported where it first stands, not in each of its rows.
        problems += table.problems(columns[place], (fault.pop(cell, "") for cell in cells))
        stimuli.append([spelled[cell] for cell in cells])
    refuse(table.name, problems)
    return stimuli


def _find_item(cell: str, names: Mapping[str, str]) -> str:
    """A tool may log an item as its recording, such as `audio/blick.wav`."""
    return names.get(nfc(cell)) or names.get(without_ending(cell), "")


def _explain_unknown(cell: str, folded: Mapping[str, str]) -> str:
    """Letter case may be a contrast, as in X-SAMPA, so it is pointed out and not overlooked."""
    alike = folded.get(nfc(cell).casefold())
    hint = f", which have “{alike[:40]}”. Make the capitals agree" if alike else ""
    return f"“{cell[:40]}” is not among the items{hint}"


def _read_choices(
    table: Table, column: str, stimuli: Sequence[Sequence[str]], left_answer: str
) -> list[str]:
    answers = table.cells(column)
    codes = list(dict.fromkeys(answers))
    if left_answer and (left_answer not in codes or len(codes) > 2):
        raise UserError(
            f"The column “{column}” should hold “{left_answer}” and one other code, "
            f"but it holds: {', '.join(code[:40] for code in codes[:10])}."
        )
    chosen, faults = [], []
    for given, left, right in zip(answers, *stimuli, strict=True):
        if left_answer:
            choice = left if given == left_answer else right
        else:
            named = {nfc(left): left, nfc(right): right}.get(nfc(given))
            choice = named or {"left": left, "right": right}.get(given.lower(), "")
        chosen.append(choice)
        if left == right:
            faults.append(f"“{left}” is on both sides")
        else:
            unknown = f"“{given[:40]}” is neither of the items, nor left or right"
            faults.append("" if choice else unknown)
    refuse(table.name, table.problems(column, faults))
    return chosen


def _note_shared_items(
    columns: Mapping[str, str], shown: Sequence[str] | None, others: Sequence[OtherColumn]
) -> list[str]:
    """Where items are numbers, one number may stand for several stimuli."""
    telling = (*HEADINGS["item"], "condition")
    varying = [c.heading for c in others if c.level == "trial" and c.heading.lower() in telling]
    if not (shown and varying and all(map(is_number, set(shown)))):
        return []
    return [
        f"“{'” and “'.join(varying)}” differs within an item, so an item's score averages over it. "
        f"If “{columns['item']}” numbers sets of stimuli, choose the column that names each."
    ]
