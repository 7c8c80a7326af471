"""Prolific's export of a study's submissions."""

import re
from typing import NamedTuple

from wordlikeness.readers.table import read_table

CLAIMS_COMPLETION = ("AWAITING REVIEW", "APPROVED")


class Submission(NamedTuple):
    status: str
    code: str


def read_submissions(data: bytes, name: str) -> dict[str, Submission]:
    """By participant's ID. Someone who gave up a place and then took part again has the latter."""
    table = read_table(data, name, {"id": ("Participant id",), "status": ("Status",)})
    people = table.cells("Participant id")
    code_column = table.find("Completion code")
    codes = table.cells(code_column) if code_column else [""] * len(people)
    submissions: dict[str, Submission] = {}
    for person, status, code in zip(people, table.cells("Status"), codes, strict=True):
        earlier = submissions.get(person)
        spelled = spell_status(status)
        if person and (earlier is None or rank_status(spelled) > rank_status(earlier.status)):
            submissions[person] = Submission(spelled, code)
    return submissions


def spell_status(status: str) -> str:
    spaced = re.sub(r"[\s_-]+", " ", status.strip().upper())
    return spaced.replace("TIMED OUT", "TIMED-OUT")[:40] or "UNKNOWN"


def rank_status(status: str) -> int:
    """Of one person's submissions, the highest stands: above all, one that has been paid."""
    return {"RETURNED": 0, "TIMED-OUT": 1, "APPROVED": 3, "PARTIALLY APPROVED": 3}.get(status, 2)
