"""PCIbex writes Ibex's format, with a line for each event of each element of a trial."""

from collections import Counter
from itertools import pairwise

from wordlikeness.readers.cells import Sheet
from wordlikeness.readers.numbers import is_missing, is_number
from wordlikeness.readers.tools import ibex
from wordlikeness.readers.tools.base import (
    SUBMISSION,
    Record,
    ResultsTable,
    RowGroup,
    add_background,
    build_table,
    list_groups_except,
)

_ANSWER_EVENTS = ("Choice", "Selection", "Selected", "PressedKey", "Final")
_TYPED_ELEMENTS = ("TextInput", "Html")


def recognises(sheet: Sheet) -> bool:
    return ibex.recognises(sheet) and any("PennController" in r.cells[2:3] for r in sheet.rows)


def read(sheet: Sheet) -> ResultsTable:
    records = ibex.read_commented_lines(sheet)
    _mark_changed_choices(records)
    answers = [record for record in records if _get_question(record.cells)]
    logged = _find_logged_words(answers)
    background = add_background(
        sheet.name,
        records,
        [(c[SUBMISSION], _get_question(c), c.get("Value", "")) for _, c in answers],
    )
    typed = {_get_question(c) for _, c in answers if c.get("PennElementType") in _TYPED_ELEMENTS}
    return build_table(
        sheet.name,
        records,
        tool="pcibex",
        first_choices={"rating": ["Value"]},
        last_choices={"item": logged},
        not_trials=_find_other_events(records, answers),
        typed_columns=frozenset(background[name] for name in typed if name in background),
    )


def _mark_changed_choices(records: list[Record]) -> None:
    """With log("all"), each click on a scale has a line. Only the trial's last is the answer."""
    for (_, first), (_, second) in pairwise(records):
        if first.get("Parameter") in ("Choice", "Selection") and "Order number of item" in first:
            differing = {name for name in first if first[name] != second.get(name)}
            if "EventTime" in differing and differing <= {"Value", "EventTime", "Comments"}:
                first["Parameter"] += " (changed)"


def _get_question(cells: dict[str, str]) -> str:
    """What a line answers, or "" if it is another event. A form's fields are its parameters."""
    if cells.get("PennElementType") == "Html":
        return cells.get("Parameter", "")
    return cells.get("PennElementName", "") if cells.get("Parameter") in _ANSWER_EVENTS else ""


def _find_other_events(records: list[Record], answers: list[Record]) -> list[RowGroup]:
    """All but the judgement: the answer that is given most often, a number before a text."""
    events = [(c.get("Parameter", ""), _get_question(c), c.get("Value", "")) for _, c in answers]
    counts = Counter((event, element) for event, element, _ in events)
    numbers = Counter((event, element) for event, element, value in events if is_number(value))
    if not counts:
        return []
    event, element = max(counts, key=lambda key: counts[key] + numbers[key])
    alike = [record for record in answers if record.cells.get("Parameter") == event]
    return [
        *list_groups_except(records, "Parameter", event),
        *list_groups_except(alike, "PennElementName", element),
    ]


def _find_logged_words(answers: list[Record]) -> list[str]:
    """The researcher's columns of text that vary within a submission, the most varied first."""
    values: dict[str, set[str]] = {}
    for _, cells in answers:
        names = list(cells)
        if cells[SUBMISSION] == answers[0].cells[SUBMISSION] and "EventTime" in names:
            for name in names[names.index("EventTime") + 1 :]:
                if name != "Comments" and not (is_number(cells[name]) or is_missing(cells[name])):
                    values.setdefault(name, set()).add(cells[name])
    return sorted((n for n in values if len(values[n]) > 1), key=lambda n: -len(values[n]))
