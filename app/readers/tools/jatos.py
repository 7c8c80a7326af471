"""JSON results as JATOS stores them: a value for each submission, one after another, or zipped.

jsPsych's own JSON and JSON lines are the simplest cases of this.
"""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import MAX_FILE_BYTES, check_file_size, decode_text
from wordlikeness.readers.tools.base import SUBMISSION, Record

_OPENING = re.compile(rb'(\xef\xbb\xbf)?[\s\[]*\{\s*"')
_ZIPPED_RESULT = re.compile(r"study_result_(\d+)/comp-result_(\d+)/data\.txt$")
_BETWEEN_VALUES = re.compile(r"[\s,]*")


def recognises(data: bytes) -> bool:
    zipped = data.startswith(b"PK") and b"/comp-result_" in data
    return zipped or bool(_OPENING.match(data[:1000]))


def read_json_records(data: bytes, name: str) -> list[Record]:
    """A record for each trial. A nested value becomes JSON text, as in jsPsych's CSV."""
    check_file_size(data, name)
    try:
        if data.startswith(b"PK"):
            sent = [list(_parse_values(text, name)) for text in _unzip_results(data, name)]
        else:
            sent = list(_parse_values(decode_text(data, name), name))
        submissions = [list(_flatten_trials(value, {})) for value in sent]
    except RecursionError:
        raise UserError(f"{name} is nested too deeply to be results.") from None
    # With a trial on each line, or everyone in one list, the lines do not tell people apart.
    are_people = len(submissions) > 1 and any(len(trials) > 1 for trials in submissions)
    trials = [
        ({SUBMISSION: number} if are_people else {}) | trial
        for number, trials in enumerate(submissions, 1)
        for trial in trials
    ]
    return [
        Record(number, {format_cell(key): format_cell(value) for key, value in trial.items()})
        for number, trial in enumerate(trials, 1)
    ]


def format_cell(value: Any) -> str:
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
    # JSON can spell a NUL and half a character, and a database can store neither.
    return str(re.sub("[\0\ud800-\udfff]", "", value).strip())


def _parse_values(text: str, name: str) -> Iterator[Any]:
    decoder, place = json.JSONDecoder(), 0
    while (gap := _BETWEEN_VALUES.match(text, place)) and gap.end() < len(text):
        try:
            value, place = decoder.raw_decode(text, gap.end())
        except ValueError as error:
            line = getattr(error, "lineno", text.count("\n", 0, gap.end()) + 1)
            raise UserError(
                f"{name}, line {line}: this is not JSON. Was a submission cut short?"
            ) from None
        yield value


def _flatten_trials(value: Any, shared: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """An object that holds a list of trials lends them its other fields, such as a worker's ID."""
    if isinstance(value, list):
        for part in value:
            yield from _flatten_trials(part, shared)
    elif isinstance(value, dict):
        lists = [
            k for k, v in value.items() if v and isinstance(v, list) and isinstance(v[0], dict)
        ]
        if "trial_type" in value or not lists:
            yield shared | value
        else:
            others = {key: field for key, field in value.items() if key not in lists}
            yield from _flatten_trials([value[key] for key in lists], shared | others)


def _unzip_results(data: bytes, name: str) -> list[str]:
    """The text of each study result, with its components in order."""
    texts: dict[int, str] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            found = [(_ZIPPED_RESULT.search(e.filename), e) for e in archive.infolist()]
            entries = {(int(at[1]), int(at[2])): entry for at, entry in found if at}
            if sum(entry.file_size for entry in entries.values()) > MAX_FILE_BYTES:
                raise UserError(f"{name} unpacks to more than {MAX_FILE_BYTES // 10**6} MB.")
            for (result, _), entry in sorted(entries.items(), key=lambda pair: pair[0]):
                texts[result] = texts.get(result, "") + decode_text(archive.read(entry), name)
    except UserError:
        raise
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        raise UserError(f"{name} is damaged, or has a password.") from None
    return list(texts.values())
