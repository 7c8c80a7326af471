"""The study file: a definition as TOML that people can read, edit and translate."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from wordlikeness.design.definition import ITEM_COLUMNS, Item, StudyDefinition
from wordlikeness.models.errors import UserError

FORMAT = 1
MAX_FILE_BYTES = 50_000_000
MAX_PROBLEMS_SHOWN = 10
BUNDLED = {
    name: Path(__file__).parent / "examples" / f"{name}.toml"
    for name in ("daland2011-likert", "daland2011-pairs")
}

# By pydantic's type of error. Its own words serve for the rest.
_PLAIN_WORDS = {
    "missing": "is missing",
    "extra_forbidden": "is not a known setting",
    "string_type": "must be text, in quotation marks",
    "string_too_short": "cannot be empty",
    "string_too_long": "can have at most {max_length} characters",
    "too_short": "needs at least {min_length}",
    "too_long": "can have at most {max_length}",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "float_parsing": "must be a number",
    "float_type": "must be a number",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "tuple_type": "must be a list, in square brackets",
    "dict_type": "must be a table of names and values",
    "model_type": "must be a table of names and values",
    "value_error": "{error}",
}


def bundled_study(name: str) -> StudyDefinition:
    if name not in BUNDLED:
        raise UserError(f"“{name}” is not a bundled study. Choose {' or '.join(BUNDLED)}.")
    return read_study_file(BUNDLED[name].read_bytes(), name)


def checked_definition(fields: Mapping[str, Any]) -> StudyDefinition:
    """The definition with these fields, or one error that names what is wrong with them."""
    try:
        return StudyDefinition.model_validate(dict(fields))
    except ValidationError as error:
        details = error.errors()
    # A list whose entries were refused is also reported as too short, which would mislead.
    parents = {detail["loc"][:end] for detail in details for end in range(len(detail["loc"]))}
    problems = [_problem(detail) for detail in details if detail["loc"] not in parents]
    if (more := len(problems) - MAX_PROBLEMS_SHOWN) > 0:
        problems[MAX_PROBLEMS_SHOWN:] = [f"and {more} more"]
    raise UserError(f"The study cannot be used as it is: {'; '.join(problems)}.")


def _problem(detail: ErrorDetails) -> str:
    path = [step + 1 if isinstance(step, int) else step for step in detail["loc"]]
    where = " › ".join(str(step) for step in path if step != "[key]")
    context = detail.get("ctx", {})
    if detail["type"] == "string_pattern_mismatch":
        if path[0] == "language":
            what = "must be a language code, such as en or pt-BR"
        elif "A-Za-z" in context["pattern"]:
            what = "must be a letter followed by at most 39 letters, digits or underscores"
        else:
            what = "must be one line of text, and not empty"
    elif detail["type"] in _PLAIN_WORDS:
        what = _PLAIN_WORDS[detail["type"]].format_map(context)
    else:
        what = detail["msg"].replace("Input should", "must")
    return f"{where}: {what}" if where else what


def read_study_file(data: bytes, name: str) -> StudyDefinition:
    """The definition in a study file. `name` is what messages call the file."""
    try:
        fields = _parsed(data)
        _check_format(fields.pop("format", None))
        if isinstance(fields.get("items"), list):
            fields["items"] = [_nested(item) for item in fields["items"]]
        return checked_definition(fields)
    except UserError as error:
        raise UserError(f"{name}: {error}") from None


def _parsed(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"A study file can have at most {MAX_FILE_BYTES // 10**6} MB.")
    try:
        # Decimals stay as typed, so that an attribute 1.50 does not become 1.5.
        return tomllib.loads(data.decode("utf-8-sig"), parse_float=str)
    except UnicodeDecodeError:
        raise UserError("This is not UTF-8 text. Save it with the encoding UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"This is not a study file in TOML: {error}.") from None


def _check_format(version: object) -> None:
    if type(version) is not int or version < 1:
        raise UserError(f"A study file begins with the line “format = {FORMAT}”.")
    if version > FORMAT:
        raise UserError(
            f"The file's format is newer than format {FORMAT}, which this version reads. "
            "Upgrade Wordlikeness to open it."
        )


def _nested(flat: object) -> object:
    if not isinstance(flat, dict):
        return flat
    own = {"name" if key == "item" else key: flat[key] for key in ITEM_COLUMNS if key in flat}
    return own | {"attributes": {key: flat[key] for key in flat if key not in ITEM_COLUMNS}}


def _flat(item: Item) -> dict[str, str]:
    own = zip(ITEM_COLUMNS, (item.name, item.text, item.transcription, item.recording), strict=True)
    return {key: value for key, value in own if value} | item.attributes


def write_study_file(definition: StudyDefinition) -> str:
    """TOML that reads back as exactly this definition."""
    fields = definition.model_dump(mode="json", exclude_none=True, exclude={"items"})
    texts, design = fields.pop("texts"), fields.pop("design")
    rows = {name: fields.pop(name) for name in ("practice", "fillers")}
    rows["items"] = [_flat(item) for item in definition.items]
    tables = {name: value for name, value in fields.items() if isinstance(value, dict | list)}
    settings = {name: value for name, value in fields.items() if name not in tables}
    pairs = design.pop("pairs")
    sections = [
        tomli_w.dumps({"format": FORMAT} | settings),
        *(_one_a_line(name, entries) for name, entries in rows.items()),
        tomli_w.dumps({name: table for name, table in tables.items() if table}),
        tomli_w.dumps({"design": {name: value for name, value in design.items() if value}})
        + _one_a_line("pairs", pairs),
        # A multi-line string would lose a carriage return.
        "[texts]\n"
        + "".join(
            tomli_w.dumps({name: text}, multiline_strings="\r" not in text)
            for name, text in texts.items()
        ),
    ]
    return "\n".join(section for section in sections if section)


def _one_a_line(name: str, entries: list[Any]) -> str:
    lines = "".join(f"    {_inline(entry)},\n" for entry in entries)
    return f"{name} = [\n{lines}]\n" if entries else ""


def _inline(entry: dict[str, str] | list[str]) -> str:
    if isinstance(entry, dict):
        return "{ " + tomli_w.dumps(entry).removesuffix("\n").replace("\n", ", ") + " }"
    quoted = (tomli_w.dumps({"x": text}).removeprefix("x = ").rstrip("\n") for text in entry)
    return f"[{', '.join(quoted)}]"
