"""PCIbex writes Ibex's format, with a line for each event of each element of a trial."""

from collections import Counter

from wordlikeness.readers.cells import Sheet
from wordlikeness.readers.numbers import is_missing, is_number
from wordlikeness.readers.tools import ibex
from wordlikeness.readers.tools.base import (
    SUBMISSION,
    Record,
    ResultsTable,
    RowGroup,
    add_background,
    groups_other_than,
    table_of,
)

_ANSWER_EVENTS = ("Choice", "Selection", "Selected", "PressedKey", "Final")
_TYPED_ELEMENTS = ("TextInput", "Html")


def recognises(sheet: Sheet) -> bool:
    return ibex.recognises(sheet) and any("PennController" in r.cells[2:3] for r in sheet.rows)


def read(sheet: Sheet) -> ResultsTable:
    records = ibex.commented_records(sheet)
    answers = [record for record in records if _question(record.cells)]
    logged = _logged_words(answers)
    background = add_background(
        sheet.name, records, [(c[SUBMISSION], _question(c), c.get("Value", "")) for _, c in answers]
    )
    typed = {_question(c) for _, c in answers if c.get("PennElementType") in _TYPED_ELEMENTS}
    return table_of(
        sheet.name,
        records,
        tool="pcibex",
        first_choices={"rating": ["Value"]},
        last_choices={"item": logged},
        not_trials=_other_events(records, answers),
        typed_columns=frozenset(background[name] for name in typed if name in background),
    )


def _question(cells: dict[str, str]) -> str:
    """What a line answers, or "" if it is another event. A form's fields are its parameters."""
    if cells.get("PennElementType") == "Html":
        return cells.get("Parameter", "")
    return cells.get("PennElementName", "") if cells.get("Parameter") in _ANSWER_EVENTS else ""


def _other_events(records: list[Record], answers: list[Record]) -> list[RowGroup]:
    """All but the judgement: the answer that is given most often, a number before a text."""
    events = [(c.get("Parameter", ""), _question(c), c.get("Value", "")) for _, c in answers]
    counts = Counter((event, element) for event, element, _ in events)
    numbers = Counter((event, element) for event, element, value in events if is_number(value))
    if not counts:
        return []
    event, element = max(counts, key=lambda key: counts[key] + numbers[key])
    alike = [record for record in answers if record.cells.get("Parameter") == event]
    return [
        *groups_other_than(records, "Parameter", event),
        *groups_other_than(alike, "PennElementName", element),
    ]


def _logged_words(answers: list[Record]) -> list[str]:
    """The researcher's columns of text that vary within a submission, the most varied first."""
    values: dict[str, set[str]] = {}
    for _, cells in answers:
        names = list(cells)
        if cells[SUBMISSION] == answers[0].cells[SUBMISSION] and "EventTime" in names:
            for name in names[names.index("EventTime") + 1 :]:
                if name != "Comments" and not (is_number(cells[name]) or is_missing(cells[name])):
                    values.setdefault(name, set()).add(cells[name])
    return sorted((n for n in values if len(values[n]) > 1), key=lambda n: -len(values[n]))
