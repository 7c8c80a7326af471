"""Qualtrics has a row for each person and a column for each item, under two or three headers."""

import re
from collections import defaultdict
from statistics import median_low

from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import Row, Sheet
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.numbers import is_missing, is_number, strip_label
from wordlikeness.readers.tools.base import (
    Record,
    ResultsTable,
    RowGroup,
    build_table,
    check_extent,
)

_OWN_COLUMNS = {
    "startdate", "enddate", "status", "ipaddress", "progress", "duration(inseconds)", "finished",
    "recordeddate", "responseid", "recipientlastname", "recipientfirstname", "recipientemail",
    "externalreference", "locationlatitude", "locationlongitude", "distributionchannel",
    "userlanguage",
}  # fmt: skip
_NOT_A_RATING = re.compile(r"(_TEXT|_DO(_.*)?|(First|Last) Click|Page Submit|Click Count)$")
_ABOUT_THE_PERSON = re.compile("age|gender|sex|consent|education|handedness|dialect|language")
_NOT_PARTICIPANTS = {
    "Status": ("1", "2", "8", "9", "Survey Preview", "Survey Test", "Spam"),
    "Finished": ("0", "False", "FALSE"),
}


def recognises(sheet: Sheet) -> bool:
    return _find_header(sheet) is not None


def read(sheet: Sheet) -> ResultsTable:
    place = _find_header(sheet) or 0
    header, labels, *below = sheet.rows[place:]
    names = [
        f"{name} ({at + 1})" if name in header.cells[:at] else name or f"column {at + 1}"
        for at, name in enumerate(header.cells)
    ]
    people = [
        Record(row.number, _name_cells(names, row))
        for row in below
        if not any("ImportId" in cell for cell in row.cells) and row.cells != header.cells
        if row.cells != labels.cells
    ]
    wordings = {name: " ".join(text.split()) for name, text in _name_cells(names, labels).items()}
    questions = _find_rated_questions(wordings, people)
    if not questions:
        raise UserError(
            f"{sheet.name} is from Qualtrics, but no questions in it are answered with numbers. "
            "Export it again with “Use numeric values”."
        )
    main = max(questions, key=lambda question: len(questions[question]))
    # A background question is known by its wording too, which may be what marks it as private.
    others = {
        name: name if not re.match(r"Q\d", name) else f"{name} {wordings[name]}".strip()[:100]
        for name in names
        if name not in questions[main]
    }
    trials = [
        (number, cells, question, column, item)
        for number, cells in people
        for question, items in questions.items()
        for column, item in items.items()
        if cells[column]
    ]
    check_extent(sheet.name, len(trials), len(others) + 4)
    records = [
        Record(
            number,
            {
                "item": item,
                "rating": strip_label(cells[column]),
                "question": question,
                "column": column,
            }
            | {_avoid_own_headings(heading): cells[name] for name, heading in others.items()},
        )
        for number, cells, question, column, item in trials
    ]
    not_trials = [RowGroup("question", question) for question in questions if question != main]
    for heading, values in _NOT_PARTICIPANTS.items():
        not_trials += [
            RowGroup(n, v)
            for n in names
            if fold_heading(n) == fold_heading(heading)
            for v in values
        ]
    text_entries = {
        n for row in below[:1] for n, c in _name_cells(names, row).items() if "_TEXT" in c
    }
    return build_table(
        sheet.name,
        records,
        separator=sheet.separator,
        tool="qualtrics",
        first_choices={"participant": ["ResponseId"], "item": ["item"], "rating": ["rating"]},
        not_trials=not_trials,
        typed_columns=frozenset(
            _avoid_own_headings(others[name])
            for name in others
            if name in text_entries or name.endswith("_TEXT")
        ),
    )


def _find_header(sheet: Sheet) -> int | None:
    """The columns' names stand above their wordings, which for Qualtrics' own are the same."""
    for place, (names, wordings) in enumerate(zip(sheet.rows[:10], sheet.rows[1:], strict=False)):
        if all("responseid" in map(fold_heading, row.cells) for row in (names, wordings)):
            return place
    return None


def _name_cells(names: list[str], row: Row) -> dict[str, str]:
    return dict.fromkeys(names, "") | dict(zip(names, row.cells, strict=False))


def _avoid_own_headings(heading: str) -> str:
    taken = fold_heading(heading) in ("item", "rating", "question", "column")
    return f"{heading} (answer)" if taken else heading


def _find_rated_questions(
    wordings: dict[str, str], people: list[Record]
) -> dict[str, dict[str, str]]:
    """For each question that is asked of several items, the item of each of its columns."""
    rated, given = {}, {}
    for name, wording in wordings.items():
        points = {strip_label(cells[name]) for _, cells in people}
        points = {point for point in points if not is_missing(point)}
        is_answer = fold_heading(name) not in _OWN_COLUMNS and not _NOT_A_RATING.search(name)
        if is_answer and points and 2 * sum(map(is_number, points)) > len(points):
            rated[name] = wording
            given[name] = [int(point) for point in points if point.isdecimal() and len(point) < 9]
    background = _find_background_questions(rated, given)
    # Columns belong together if their wordings differ in one place: that is the item.
    alike: dict[str, dict[str, str]] = defaultdict(dict)
    for name in (name for name in rated if name not in background):
        for question, item in _split_wording(name, rated[name]):
            alike[question][name] = item
    questions: dict[str, dict[str, str]] = {}
    taken: set[str] = set()
    for question in sorted(alike, key=lambda q: -len(set(alike[q].values()))):
        items = {name: item for name, item in alike[question].items() if name not in taken}
        if len(set(items.values())) > 1:
            questions[question] = items
            taken |= items.keys()
    if not questions and len(rated) > 1:
        return {"…": {name: wording or name for name, wording in rated.items()}}
    # The rest are offered one by one, lest a slip in one wording lose an item without a word.
    return questions | {
        w: {name: w} for name, w in rated.items() if questions and name not in taken
    }


def _find_background_questions(wordings: dict[str, str], given: dict[str, list[int]]) -> set[str]:
    """Those that may be worded as the items are: “Age”, or any answered far off a short scale."""
    found = {name for name in wordings if _ABOUT_THE_PERSON.fullmatch(fold_heading(wordings[name]))}
    top = median_low([max(points) for points in given.values() if points] or [0])
    if 0 < top <= 11:
        found |= {n for n, points in given.items() if points and min(points) > max(2 * top, 11)}
    return found


def _split_wording(name: str, wording: str) -> list[tuple[str, str]]:
    """Each way to see a wording as a question with an item in it."""
    if wording == name and not re.match(r"(\d+_)?Q\d", name) and " " not in name:
        return []  # embedded data
    for parts, joint in ((re.split(" [-–—] ", wording), " - "), (wording.split()[:60], " ")):
        if len(parts) > 1 or joint == " ":
            return [
                (joint.join([*parts[:at], "…", *parts[at + 1 :]]), part.strip("“”\"'‘’?:.,"))
                for at, part in enumerate(parts)
            ]
    return []
