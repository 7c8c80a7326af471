"""Which rows of a results file are trials to analyse: not practice, screens or excluded people.

A label that is the same in all of each person's rows is a group of people, and stays. From our own
export of everyone, only the main trials of counted participants are kept.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from wordlikeness.models.errors import UserError
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.numbers import is_missing
from wordlikeness.readers.tools.base import PARTICIPANT_HEADINGS, ResultsTable, RowGroup

# As `study responses --all` and the download of all responses have them.
_NOT_COUNTED = {"excluded", "surplus", "screenedout", "failedsoundcheck", "inprogress", "idle"}
_NOT_MAIN = {"practice", "filler", "check"}
_LABEL_HEADINGS = (
    *("kind", "type", "trial type", "task", "label", "phase", "block", "part", "section"),
    *("test part", "condition", "item type", "materials"),
)
_NOT_TRIALS = (
    *("practice", "practise", "warmup", "instruction", "fixation", "consent", "attention"),
    *("catchtrial", "debrief"),
)
_FLAG_HEADINGS = ("practice", "is practice", "exclude", "excluded")


def guess_left_out(table: ResultsTable) -> dict[RowGroup, int]:
    """The groups of rows that seem not to be for analysis, and how many rows each has."""
    groups = [*table.not_trials, *_find_uncounted_groups(table)]
    for column in filter(None, map(table.find, _LABEL_HEADINGS)):
        if _divides_people(table, column):
            continue
        groups += [
            RowGroup(column, value)
            for value in dict.fromkeys(table.cells(column))
            if fold_heading(value).startswith(_NOT_TRIALS)
            or fold_heading(value) in ("catch", "check")
        ]
    for column in filter(None, map(table.find, _FLAG_HEADINGS)):
        values = dict.fromkeys(table.cells(column))
        groups += [RowGroup(column, v) for v in values if v.lower() in ("1", "true", "yes")]
    counts = {column: Counter(table.cells(column)) for column in {g.column for g in groups}}
    return {group: size for group in groups if (size := counts[group.column][group.value])}


def keep_rows(
    table: ResultsTable, only: Mapping[str, Collection[str]], left_out: Collection[RowGroup]
) -> tuple[ResultsTable, list[str]]:
    """The rows with the values in `only`, less the groups `left_out`, and a note on each step.

    What `only` says of a column overrules `left_out`.
    """
    notes = []
    only = {table.column(column): values for column, values in only.items()}
    for column, wanted in only.items():
        cells = table.cells(column)
        if not wanted or set(wanted) - set(cells):
            seen = _quote_values(list(dict.fromkeys(cells)), 20)
            raise UserError(f"Give the values of “{column}” to keep. It has: {seen}.")
        table = table.only(cell in wanted for cell in cells)
        notes.append(
            f"Rows kept, whose “{column}” is {_quote_values(list(wanted))}: {len(table.rows):,}."
        )
    for column in dict.fromkeys(g.column for g in left_out if g.column not in only):
        cells = table.cells(column)
        unwanted = {group.value for group in left_out if group.column == column}
        if found := [cell for cell in dict.fromkeys(cells) if cell in unwanted]:
            table = table.only(cell not in unwanted for cell in cells)
            count = len(cells) - len(table.rows)
            notes.append(f"Rows left out, whose “{column}” is {_quote_values(found)}: {count:,}.")
    if not table.rows:
        raise UserError(" ".join([f"No row of {table.name} is left.", *notes]))
    return table, notes


def keep_answered(
    table: ResultsTable, stimuli: Sequence[str], answer: str
) -> tuple[ResultsTable, list[str]]:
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
    note = f"Rows left out for lack of an item or an answer: {skipped:,}."
    return kept, [note] if skipped else []


def _divides_people(table: ResultsTable, column: str) -> bool:
    """Whether each person has one label: then `attention` is a group of people, not a check."""
    named = table.find(*PARTICIPANT_HEADINGS)
    people = table.cells(named) if named else []
    labels = set(zip(people, table.cells(column), strict=False))
    return len(labels) == len(set(people)) < len(people)


def _find_uncounted_groups(table: ResultsTable) -> list[RowGroup]:
    """Another file's `status` or `kind` may describe its items, so the values must be ours."""
    groups = []
    for heading, wanted, others in [
        ("status", "counted", _NOT_COUNTED),
        ("kind", "main", _NOT_MAIN),
    ]:
        if column := table.find(heading):
            values = dict.fromkeys(table.cells(column))
            spellings = set(map(fold_heading, values))
            if "counted" in spellings or spellings <= {wanted, *others}:
                groups += [RowGroup(column, v) for v in values if fold_heading(v) != wanted]
            elif heading == "status":
                groups += [RowGroup(column, v) for v in values if fold_heading(v) in others]
    return groups


def _quote_values(values: Sequence[str], most: int = 5) -> str:
    shown = ", ".join(f"“{value[:40]}”" if value else "empty" for value in values[:most])
    return f"{shown} or {len(values) - most:,} more" if values[most:] else shown
