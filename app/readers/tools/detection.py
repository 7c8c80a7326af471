"""Which tool wrote a file of results, and reading it as that tool's."""

from dataclasses import fields, replace

from wordlikeness.models.errors import UserError
from wordlikeness.readers.header import Headings
from wordlikeness.readers.table import Layout, Table, choose_sheet, with_header
from wordlikeness.readers.tools import ibex, jatos, jspsych, lrex, pcibex, qualtrics, several_files
from wordlikeness.readers.tools.base import ResultsTable, build_table

TOOLS = {
    "table": "a plain table",
    "jspsych": "jsPsych",
    "jatos": "JATOS or other JSON",
    "pcibex": "PCIbex",
    "ibex": "Ibex",
    "qualtrics": "Qualtrics",
    "lrex": "L-Rex",
}
_WITH_OWN_HEADERS = {
    "pcibex": (pcibex.recognises, pcibex.read),
    "ibex": (ibex.recognises, ibex.read),
    "qualtrics": (qualtrics.recognises, qualtrics.read),
}


def read_results(
    data: bytes, name: str, expected: Headings, layout: Layout, tool: str | None
) -> ResultsTable:
    """The `tool`, one of `TOOLS`, is guessed if None."""
    if several_files.recognises(data):
        files = several_files.unzip_files(data, name)
        tables = {n: _read_one_of_several(file, n, expected, layout) for n, file in files.items()}
        joined = several_files.join_tables(name, tables)
        found = _read_table(joined, "table" if tool == "jatos" else tool)
        return replace(found, notes=joined.notes, origins=joined.origins)
    if tool == "jatos" or jatos.recognises(data):
        found = build_table(name, jatos.read_json_records(data, name), tool="jatos")
        is_jspsych = tool == "jspsych" or (tool is None and jspsych.recognises(found))
        return jspsych.read(found) if is_jspsych else found

    sheet = choose_sheet(data, name, expected, layout.sheet)
    for key, (recognises, read) in _WITH_OWN_HEADERS.items():
        if tool in (key, None) and recognises(sheet):
            return replace(read(sheet), layout=Layout(sheet.title), sheets=sheet.titles)
    return _read_table(with_header(sheet, expected, layout.header), tool)


def _read_one_of_several(data: bytes, name: str, expected: Headings, layout: Layout) -> Table:
    if jatos.recognises(data):
        return build_table(name, jatos.read_json_records(data, name))
    sheet = choose_sheet(data, name, expected, layout.sheet)
    for key, (recognises, _) in _WITH_OWN_HEADERS.items():
        if recognises(sheet):
            raise UserError(f"{name} is from {TOOLS[key]}. Upload it by itself, and not zipped.")
    return with_header(sheet, expected, layout.header)


def _read_table(table: Table, tool: str | None) -> ResultsTable:
    if tool == "jspsych" or (tool is None and jspsych.recognises(table)):
        found = jspsych.read(table)
    elif tool in ("lrex", None) and lrex.recognises(table):
        found = lrex.read(table)
    elif tool in ("table", None):
        return ResultsTable(**{field.name: getattr(table, field.name) for field in fields(Table)})
    else:
        raise UserError(f"{table.name} does not have the form of results from {TOOLS[tool or '']}.")
    return replace(
        found,
        separator=table.separator,
        layout=table.layout,
        sheets=table.sheets,
        above=table.above,
    )
