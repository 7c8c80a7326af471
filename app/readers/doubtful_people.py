"""Who in a file of results took part twice, stopped early, or failed an attention check."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from statistics import median

from wordlikeness.readers.cells import Row
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.tools.base import SUBMISSION, ResultsTable, RowGroup

CHECKS_FAILED = "checks_failed"
_RECRUITERS_ID = re.compile(r"prolific(p?id)?|(mturk)?workerid|mturkid|sonaid")
_A_REAL_ID = re.compile(r"[^\W_]*\d[^\W_]*")  # not `test`, or a link's `{{%PROLIFIC_PID%}}`
_IS_WRONG = {"true": False, "1": False, "1.0": False, "false": True, "0": True, "0.0": True}


def find_second_attempts(
    people: Sequence[str], columns: Mapping[str, Sequence[str]], earlier: Collection[str] = ()
) -> dict[str, str]:
    """For each participant who has another's recruiter's ID, that other. A cell is a trial's.

    The attempt with the most answers stands, or else the earliest submission. Where most people
    come twice, the study had several sessions, and nobody is named.
    """
    answered, sent = Counter(people), dict(zip(people, columns.get(SUBMISSION, ()), strict=False))

    def rank(person: str) -> tuple[int, bool, int, str]:
        submission = sent.get(person, "")  # by length first: 9 before 10, `a` before `a (1)`
        return -answered[person], person not in earlier, len(submission), submission

    for name, cells in columns.items():
        if not _RECRUITERS_ID.fullmatch(fold_heading(name)):
            continue
        attempts = defaultdict(list)
        for person, cell in dict(zip(people, cells, strict=True)).items():
            if _A_REAL_ID.fullmatch(cell):
                attempts[cell].append(person)
        repeated = [own for own in attempts.values() if len(own) > 1]
        if repeated and 2 * len(repeated) < len(attempts):
            standing = [min(own, key=rank) for own in repeated]
            pairs = zip(repeated, standing, strict=True)
            return {person: kept for own, kept in pairs for person in own if person != kept}
    return {}


def note_doubtful_people(
    people: Sequence[str], columns: Mapping[str, Sequence[str]], second_attempts: Collection[str]
) -> list[str]:
    answered = Counter(person for person in people if person not in second_attempts)
    usual = median(answered.values())
    failures = dict(zip(people, columns.get(CHECKS_FAILED, ()), strict=False))
    found = {
        "Excluded as further attempts under the same recruiter's ID": list(second_attempts),
        f"Counted, though they gave under three quarters of the usual {usual:g} answers": [
            person for person, count in answered.items() if count < 0.75 * usual
        ],
        "Counted, though they failed an attention check": [
            person for person in answered if failures.get(person, "") not in ("", "0")
        ],
    }
    # Nobody is named, since a note may travel in a cookie or end up in a log.
    return [
        f"{what}: {len(who):,} of the participants. See Results, Participants."
        for what, who in found.items()
        if who
    ]


def add_failed_checks(
    table: ResultsTable, participant: str, left_out: Collection[RowGroup]
) -> ResultsTable:
    """The rows of attention checks are left out, so each person's failures get a column."""
    checks = [g for g in left_out if fold_heading(g.value).startswith(("attention", "catch"))]
    if not checks or not table.find("correct") or table.find(CHECKS_FAILED):
        return table
    labels = [table.cells(group.column) for group in checks]
    people, failures = table.cells(participant), dict[str, int]()
    for place, cell in enumerate(table.cells("correct")):
        is_check = any(own[place] == g.value for own, g in zip(labels, checks, strict=True))
        if is_check and cell.lower() in _IS_WRONG:
            failures[people[place]] = failures.get(people[place], 0) + _IS_WRONG[cell.lower()]
    if not failures:
        return table
    rows = [
        Row(row.number, [*row.cells, str(failures.get(person, ""))])
        for row, person in zip(table.rows, people, strict=True)
    ]
    return replace(table, columns=[*table.columns, CHECKS_FAILED], rows=rows)
