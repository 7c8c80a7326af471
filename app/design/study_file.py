"""The study file: a definition as TOML that people can read, edit and translate.

A file without `[[blocks]]` has the keys of its one block at the top. Only this module knows that.
"""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from wordlikeness.design.blocks import MAIN, SHORTEST_MS, Block
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.language_change import follow_language
from wordlikeness.design.mistakes import DefinitionError, describe_error, list_mistakes
from wordlikeness.design.parts import ITEM_COLUMNS
from wordlikeness.design.tasks import TASKS
from wordlikeness.design.translations import translate
from wordlikeness.models.errors import UserError

FORMAT = 2
MAX_FILE_BYTES = 50_000_000
MAX_PROBLEMS_SHOWN = 10
BUNDLED = {
    name: Path(__file__).parent / "examples" / f"{name}.toml"
    for name in (
        *("daland2011-likert", "daland2011-pairs", "slider", "magnitude", "wug"),
        *("artificial-grammar", "syllable-count"),
    )
}


def bundled_study(name: str) -> StudyDefinition:
    if name not in BUNDLED:
        raise UserError(f"“{name}” is not a bundled study. Choose one of {', '.join(BUNDLED)}.")
    return read_study_file(BUNDLED[name].read_bytes(), name)


def checked_definition(fields: Mapping[str, Any]) -> StudyDefinition:
    """The definition with these fields, or one error that names what is wrong with them."""
    nested = _with_blocks(fields)
    try:
        return StudyDefinition.model_validate(nested)
    except ValidationError as error:
        details = error.errors()
    # A list whose entries were refused is also reported as too short, which would mislead.
    parents = {detail["loc"][:end] for detail in details for end in range(len(detail["loc"]))}
    details = [detail for detail in details if detail["loc"] not in parents]
    problems = [_describe_problem(detail, nested) for detail in details]
    if (more := len(problems) - MAX_PROBLEMS_SHOWN) > 0:
        problems[MAX_PROBLEMS_SHOWN:] = [f"and {more} more"]
    raise DefinitionError(
        (mistake for detail in details for mistake in list_mistakes(detail)),
        f"The study cannot be used as it is: {'; '.join(problems)}.",
    )


def changed_definition(
    definition: StudyDefinition, changes: Mapping[str, Any], block_name: str | None = None
) -> StudyDefinition:
    """With some keys replaced, and checked. A block's keys go to the one named, or else to all."""
    own, of_blocks = _part_keys(changes)
    blocks = [
        block.changed(of_blocks if block_name in (None, block.name) else {})
        for block in definition.blocks
    ]
    return checked_definition(definition.model_dump() | {"blocks": blocks} | own)


def _part_keys(fields: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The study's own keys, and those that are a block's."""
    of_a_block = {*Block.model_fields, *_settings_keys()} - {"name", "groups"}
    own = {key: value for key, value in fields.items() if key not in of_a_block}
    return own, {key: value for key, value in fields.items() if key in of_a_block}


def _settings_keys() -> set[str]:
    return {task.settings_key for task in TASKS.values() if task.settings_key}


def _settings_key_of(block: Mapping[str, Any]) -> str:
    task = TASKS.get(str(block.get("task")))
    return task.settings_key if task else ""


def _with_blocks(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A block's keys at the top make the only block, or hold for each that does not set them."""
    own, shared = _part_keys(fields)
    if "blocks" in own and (extras := sorted(shared.keys() & {"practice", "fillers", "checks"})):
        raise UserError(f"In a study with blocks, “{extras[0]}” belongs in one of the blocks.")
    blocks = own.get("blocks", [{"name": MAIN}])
    if not isinstance(blocks, list | tuple) or not all(isinstance(b, dict) for b in blocks):
        return own
    settings = {key: shared.pop(key) for key in _settings_keys() & shared.keys()}
    blocks = [shared | block for block in blocks]
    used = [_settings_key_of(block) for block in blocks]
    # Format 1 has a scale whatever its task.
    if unused := sorted(settings.keys() - {*used, "scale"}):
        raise UserError(f"No block has the task that the settings “{unused[0]}” are for.")
    own["blocks"] = [
        {key: settings[key]} | block if key in settings else block
        for key, block in zip(used, blocks, strict=True)
    ]
    return own


def _locate(steps: tuple[int | str, ...], fields: Mapping[str, Any]) -> list[int | str]:
    """Where a mistake is, as the file has it: entries count from 1, and a block has a name."""
    path = [step + 1 if isinstance(step, int) else step for step in steps]
    if len(steps) < 2 or steps[0] != "blocks" or not isinstance(fields["blocks"][steps[1]], dict):
        return path
    block, within = fields["blocks"][steps[1]], path[2:]
    if within[:1] == ["task"]:
        within[0] = _settings_key_of(block) or "task"
    if block.get("name") == MAIN and len(fields["blocks"]) == 1:
        return within
    return [f"block “{block['name']}”" if "name" in block else f"block {path[1]}", *within]


def _describe_problem(detail: ErrorDetails, fields: Mapping[str, Any]) -> str:
    path = _locate(detail["loc"], fields)
    where = " › ".join(str(step) for step in path if step != "[key]")
    what = describe_error(detail)
    return f"{where}: {what}" if where else what


def read_new_study_file(data: bytes, name: str) -> StudyDefinition:
    """A file that a researcher brings, with the checks that a stored study is spared."""
    definition = read_study_file(data, name)
    for block in definition.blocks:
        for key, least in SHORTEST_MS.items():
            if 0 < (given := getattr(block.timing, key) or 0) < least:
                raise UserError(
                    f"{name}: {key} = {given} is too short. Give at least {least}. "
                    "These are milliseconds: a second is 1000."
                )
    return definition


def read_study_file(data: bytes, name: str) -> StudyDefinition:
    """The definition in a study file. `name` is what messages call the file."""
    try:
        fields = _parse_toml(data)
        _check_format(version := fields.pop("format", None))
        if isinstance(fields.get("items"), list):
            fields["items"] = [_nest_attributes(item) for item in fields["items"]]
        written_in = fields.pop("texts_language", None)
        definition = checked_definition(fields)
        if version > 1 and "question" not in fields.get("texts", {}):
            definition = _with_own_question(definition)
        if written_in is None:
            return definition
        # The file lists every text, which must not defeat someone who edits its `language`.
        as_written = definition.model_copy(update={"language": str(written_in)})
        return follow_language(as_written, definition)
    except UserError as error:
        raise UserError(f"{name}: {error}") from None


def _with_own_question(definition: StudyDefinition) -> StudyDefinition:
    """The usual question asks for a rating. Tasks with no prompt may agree on a better one."""
    asked = {b.task.question for b in definition.blocks if b.task.column and not b.prompt}
    if len(asked) != 1 or "" in asked:
        return definition
    question = translate(asked.pop(), definition.language)
    texts = definition.texts.model_copy(update={"question": question})
    return definition.model_copy(update={"texts": texts})


def _parse_toml(data: bytes) -> dict[str, Any]:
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


def _nest_attributes(flat: object) -> object:
    if not isinstance(flat, dict):
        return flat
    own = {"name" if key == "item" else key: flat[key] for key in ITEM_COLUMNS if key in flat}
    return own | {"attributes": {key: flat[key] for key in flat if key not in ITEM_COLUMNS}}


def write_study_file(definition: StudyDefinition) -> str:
    """TOML that reads back as exactly this definition."""
    fields = definition.model_dump(mode="json", exclude_none=True, exclude={"items"})
    texts, blocks = fields.pop("texts"), fields.pop("blocks")
    for block in blocks:
        block["design"] = {name: value for name, value in block["design"].items() if value}
    design = {}
    if not definition.names_blocks:
        only_block = blocks.pop()
        design = only_block.pop("design")
        fields |= _part_keys(only_block)[1]
    rows = {name: fields.pop(name, []) for name in ("practice", "fillers")}
    rows["items"] = [item.cells for item in definition.items]
    tables = {name: value for name, value in fields.items() if isinstance(value, dict | list)}
    settings = {name: value for name, value in fields.items() if name not in tables}
    pairs = design.pop("pairs", [])
    sections = [
        tomli_w.dumps({"format": FORMAT} | settings | {"texts_language": definition.language}),
        *(_write_one_a_line(name, entries) for name, entries in rows.items()),
        tomli_w.dumps({name: table for name, table in tables.items() if table}),
        tomli_w.dumps({"design": design}) + _write_one_a_line("pairs", pairs) if design else "",
        *map(_write_block, blocks),
        # A multi-line string would lose a carriage return.
        "[texts]\n"
        + "".join(
            tomli_w.dumps({name: text}, multiline_strings="\r" not in text)
            for name, text in texts.items()
        ),
    ]
    return "\n".join(section for section in sections if section)


def _write_block(block: dict[str, Any]) -> str:
    lines = (
        f"{key} = {_write_inline(value)}\n" for key, value in block.items() if value not in ([], {})
    )
    return "[[blocks]]\n" + "".join(lines)


def _write_one_a_line(name: str, entries: list[Any]) -> str:
    lines = "".join(f"    {_write_inline(entry)},\n" for entry in entries)
    return f"{name} = [\n{lines}]\n" if entries else ""


def _write_inline(entry: object) -> str:
    if isinstance(entry, dict):
        keys = (tomli_w.dumps({key: 0}).removesuffix("0\n") for key in entry)
        pairs = (
            key + _write_inline(value) for key, value in zip(keys, entry.values(), strict=True)
        )
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(entry, list):
        return f"[{', '.join(map(_write_inline, entry))}]"
    return tomli_w.dumps({"x": entry}).removeprefix("x = ").removesuffix("\n")
