"""Reading the fields that the task's page posts."""

import re
from collections.abc import Iterable, Mapping

from wordlikeness.db.tables import TimeProblem
from wordlikeness.participants.answers import Answer

_VERSIONS = re.compile(r"[0-9]{1,6}( [0-9]{1,6}){0,15}")
_TIME_PROBLEMS: dict[str, TimeProblem] = {"hidden": "hidden", "reloaded": "reloaded"}


def read_answers(fields: Iterable[tuple[str, str]], form: Mapping[str, str]) -> list[Answer]:
    """The form's `trial-N` fields, each with its `milliseconds-N`, `plays-N`, `recordings-N` and
    `time-problem-N`. A missed deadline is an empty one with `missed-N`, and a trial whose
    recording or picture failed has `skipped-N`.
    """
    answers = []
    for name, value in fields:
        if name.startswith("trial-"):
            number = name.removeprefix("trial-")
            milliseconds, plays = form.get(f"milliseconds-{number}"), form.get(f"plays-{number}")
            versions = _VERSIONS.fullmatch(form.get(f"recordings-{number}", ""))
            measures = (
                _read_measure(milliseconds),
                _read_measure(plays),
                versions[0] if versions else None,
                _TIME_PROBLEMS.get(form.get(f"time-problem-{number}", "")),
                f"skipped-{number}" in form,
            )
            posted = None if not value and form.get(f"missed-{number}") else value
            answers.append(Answer(read_whole_number(number) or 0, posted, *measures))
    return answers


def read_whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) <= 15 else None


def _read_measure(text: str | None) -> int | None:
    """An absurd measurement is dropped: it is no reason to lose the answer."""
    number = read_whole_number(text)
    return number if number is not None and number < 2**31 else None
