"""The outcome of one check."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    outcome: Literal["passed", "note", "failed", "not checked"]
    message: str  # unless it passed, this says what to do
    study: str = ""  # its short name, if the check is of one study
