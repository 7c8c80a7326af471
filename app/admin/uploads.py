"""Files that a researcher sends: chosen, pasted, or kept between two steps of a form."""

import secrets
from typing import NamedTuple

from flask import abort, g, request
from werkzeug.datastructures import FileStorage

from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Upload
from wordlikeness.db.uploads import erase_uploads
from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import read_sheet
from wordlikeness.readers.tools.several_files import zip_files
from wordlikeness.web.database import db

UPLOAD = "<id:upload_id>"


class File(NamedTuple):
    data: bytes
    name: str


def optional_file(field: str) -> File | None:
    """The file chosen in `field`, or else the text pasted into `field`_text."""
    if (chosen := request.files.get(field)) and chosen.filename:
        return _read_file(chosen)
    pasted = request.form.get(f"{field}_text", "")
    return File(pasted.encode(), "The pasted text") if pasted.strip() else None


def posted_file(field: str) -> File:
    if file := optional_file(field):
        return file
    pasting = ", or paste a table" if f"{field}_text" in request.form else ""
    raise UserError(f"Choose a file{pasting}.")


def posted_files(field: str) -> File:
    """Several are zipped, so that they are kept and read as one."""
    chosen = [file for file in request.files.getlist(field) if file.filename]
    if len(chosen) < 2:
        return posted_file(field)
    return File(zip_files(map(_read_file, chosen)), f"The upload of {len(chosen):,} files")


def _read_file(chosen: FileStorage) -> File:
    return File(chosen.read(), "".join(filter(str.isprintable, chosen.filename or ""))[-200:])


def keep_upload(file: File) -> int:
    with writing(db()):
        # SQLite reuses a counted ID, and Back would then lead into another file's step.
        unused = 1 + secrets.randbelow(999_999_999)
        upload = Upload(id=unused, owner_id=g.researcher.id, name=file.name, content=file.data)
        db().add(upload)
    return upload.id


def keep_table(file: File) -> int:
    """A file that is no table is refused at once, where another can be chosen."""
    read_sheet(*file)
    return keep_upload(file)


def stored_upload(upload_id: int) -> File:
    upload = db().get(Upload, upload_id) if 0 < upload_id < 2**31 else None
    if upload is None or upload.owner_id != g.researcher.id:
        abort(404, "That upload is no longer here. Please send the file again.")
    return File(upload.content, upload.name)


def is_kept(upload_id: int) -> bool:
    return db().get(Upload, upload_id) is not None


def discard_uploads(*upload_ids: int | None) -> None:
    erase_uploads(db(), Upload.id.in_(upload_ids))
