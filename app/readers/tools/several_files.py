"""Results that were saved as a file for each person: a zip of them is read as one table."""

import hashlib
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import MAX_FILE_BYTES, check_file_size, refuse_problems
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.numbers import is_missing
from wordlikeness.readers.table import Table
from wordlikeness.readers.tools.base import (
    SUBMISSION,
    Record,
    ResultsTable,
    build_table,
    number_submissions,
    split_into_records,
)

MAX_FILES = 20_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError)
# Workbooks and JATOS's results are zips too.
_OTHER_ZIPS = ("[Content_Types].xml", "META-INF/manifest.xml", "/comp-result_")


def recognises(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return not any(mark in path for path in archive.namelist() for mark in _OTHER_ZIPS)
    except _DAMAGE:
        return False


def zip_files(files: Iterable[tuple[bytes, str]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for data, name in files:
            archive.writestr(_find_free_name(name, archive.NameToInfo), data)
    return buffer.getvalue()


def unzip_files(data: bytes, name: str) -> dict[str, bytes]:
    """By name and in that order, without the hidden files that a system adds."""
    check_file_size(data, name)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if not _is_hidden(entry)]
            if len(entries) > MAX_FILES or sum(e.file_size for e in entries) > MAX_FILE_BYTES:
                raise UserError(
                    f"{name} is over the limit of {MAX_FILES:,} files or "
                    f"{MAX_FILE_BYTES // 10**6} MB in all."
                )
            files: dict[str, bytes] = {}
            for entry in sorted(entries, key=lambda entry: entry.filename):
                shown = "".join(filter(str.isprintable, entry.filename))
                files[_find_free_name(shown, files)] = archive.read(entry)
    except UserError:
        raise
    except _DAMAGE:
        raise UserError(f"{name} is damaged, or has a password.") from None
    if not files:
        raise UserError(f"{name} has no files in it.")
    return files


def join_tables(name: str, tables: Mapping[str, Table]) -> ResultsTable:
    """Columns are matched by their headings, and a row's `submission` names its file.

    People are numbered as they come, so the files' own order would tell whoever has the class
    list or the recruiter's IDs who is who. They are put in an order that their content gives.
    """
    _refuse_strangers(name, tables)
    headings: dict[str, str] = {}
    parts: dict[str, list[Record]] = {}
    seen: dict[int, str] = {}
    copies = 0
    for file, table in tables.items():
        spelled = {c: headings.setdefault(c.casefold(), c) for c in table.columns}
        if len(set(spelled.values())) < len(spelled):  # it tells columns apart by letter case
            spelled = {column: column for column in spelled}
        own = [
            Record(number, {spelled[c]: cell for c, cell in cells.items()})
            for number, cells in split_into_records(table)
        ]
        # Without a clock, two people may well give the same answers.
        if table.find("time_elapsed") and seen.setdefault(_hash_cells(own), file) != file:
            copies += 1
            continue
        number_submissions(own)
        has_several = len({cells[SUBMISSION] for _, cells in own}) > 1
        for _, cells in own:
            cells[SUBMISSION] = f"{file}, {cells[SUBMISSION]}" if has_several else file
        parts[file] = own
    records: list[Record] = []
    origins = {}
    for file in sorted(parts, key=lambda f: hashlib.sha256(ascii(parts[f]).encode()).digest()):
        for number, cells in parts[file]:
            records.append(Record(len(records) + 1, cells))
            origins[len(records)] = (file, number)
    notes = [f"Files read as one table: {len(tables) - copies:,}."]
    if copies:
        notes.append(f"Files left out as copies of others: {copies:,}.")
    separator = next(iter(tables.values())).separator
    return build_table(name, records, separator=separator, notes=notes, origins=origins)


def _find_free_name(name: str, taken: Mapping[str, object]) -> str:
    return f"{name} ({len(taken)})" if name in taken else name


def _is_hidden(entry: zipfile.ZipInfo) -> bool:
    file = PurePosixPath(entry.filename).name.lower()
    return entry.is_dir() or file.startswith((".", "~$")) or file in ("thumbs.db", "desktop.ini")


def _refuse_strangers(name: str, tables: Mapping[str, Table]) -> None:
    """Such as the list of items, or the recruiter's export, in the same folder."""
    columns = {file: frozenset(map(fold_heading, table.columns)) for file, table in tables.items()}
    usual = Counter(columns.values()).most_common(1)[0][0]
    problems = [
        f"{file} has other columns than the rest. Leave it out."
        for file, own in columns.items()
        if 2 * len(own & usual) <= min(len(own), len(usual))
    ]
    refuse_problems(f"{name} cannot be read as one table:", problems)


def _hash_cells(records: Sequence[Record]) -> int:
    """The same for a person's CSV and JSON, which differ in how they write nested values."""
    return hash(
        tuple(
            frozenset((c, x) for c, x in cells.items() if not is_missing(x) and x[0] not in "[{")
            for _, cells in records
        )
    )
