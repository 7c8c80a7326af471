"""Reading the fields that the task's page posts."""

import re
from collections.abc import Mapping

from werkzeug.datastructures import MultiDict

from wordlikeness.db.tables import TimeProblem
from wordlikeness.participants.answers import Answer, Submission, sequence_now

_VERSIONS = re.compile(r"[0-9]{1,6}( [0-9]{1,6}){0,15}")
_TIME_PROBLEMS: dict[str, TimeProblem] = {"hidden": "hidden", "reloaded": "reloaded"}


def read_submission(
    token: str, posted: MultiDict[str, str], query: MultiDict[str, str], from_script: bool
) -> Submission:
    # Plain dicts: the request's own build an exception for each field that is absent.
    form = posted.to_dict()
    answers = [
        _read_answer(name.removeprefix("trial-"), value, form)
        for name, value in posted.items(multi=True)
        if name.startswith("trial-")
    ]
    if not from_script:  # a plain form also sends the fields that were left empty
        answers = [each for each in answers if each.answer is None or each.answer.strip()]
    return Submission(
        token,
        answers,
        sequence=read_whole_number(form.get("sequence")) or sequence_now(),
        queued="queued" in form,
        # A queued answer names its own page's version, which outranks that in the form's address.
        version=form.get("version") or query.to_dict().get("version"),
        visit_key=form.get("visit", ""),
    )


def _read_answer(number: str, value: str, form: Mapping[str, str]) -> Answer:
    """The field `trial-N`, with those that end in its N. A missed deadline is an empty one."""
    versions = _VERSIONS.fullmatch(form.get(f"recordings-{number}", ""))
    return Answer(
        trial_number=read_whole_number(number) or 0,
        answer=None if not value and form.get(f"missed-{number}") else value,
        milliseconds=_read_measure(form.get(f"milliseconds-{number}")),
        plays=_read_measure(form.get(f"plays-{number}")),
        recordings=versions[0] if versions else None,
        time_problem=_TIME_PROBLEMS.get(form.get(f"time-problem-{number}", "")),
        skipped=f"skipped-{number}" in form,
        sequence=read_whole_number(form.get(f"sequence-{number}")),
    )


def read_whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) <= 15 else None


def _read_measure(text: str | None) -> int | None:
    """An absurd measurement is dropped: it is no reason to lose the answer."""
    number = read_whole_number(text)
    return number if number is not None and number < 2**31 else None
