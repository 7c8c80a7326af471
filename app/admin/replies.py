"""The few ways in which a dashboard view answers."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO

import pandas as pd
from flask import flash, g, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.analysis.table_files import MEDIA_TYPES, write_table
from wordlikeness.csv_text import csv_text
from wordlikeness.db.tables import Study
from wordlikeness.web.database import current_settings


def redirect_with_message(message: str, url: str) -> ResponseReturnValue:
    flash(message)
    return redirect(url, 303)


def next_url() -> str:
    """The path that the form or link asks to return to. Never another site."""
    wanted = request.values.get("next", "")
    return wanted if is_local_path(wanted) else url_for("admin.studies.index")


def study_link(study: Study) -> str:
    """The link for participants: at the public address, even if the researcher came by another."""
    public_url = current_settings().public_url
    if not public_url:
        return url_for("entry.welcome", slug=study.slug, _external=True)
    return public_url + url_for("entry.welcome", slug=study.slug).removeprefix(request.script_root)


def is_local_path(url: str) -> bool:
    return bool(re.fullmatch(r"/(?![/\\])[^\x00-\x20\\]*", url))


def download(name: str, content: bytes | str, media_type: str | None = None) -> ResponseReturnValue:
    """A study's files are named after it, and a demonstration's say that they are simulated."""
    if "study" in g:
        name = f"{g.slug}-{'simulated-' if g.study.source == 'demonstration' else ''}{name}"
    data = content.encode() if isinstance(content, str) else content
    response = send_file(BytesIO(data), media_type, as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


def csv_download(
    name: str, columns: Iterable[str], rows: Iterable[Sequence[object]]
) -> ResponseReturnValue:
    return download(f"{name}.csv", csv_text(columns, rows), "text/csv")


def frame_download(
    name: str,
    table: pd.DataFrame,
    table_format: str,
    caption: str,
    note: str = "",
    simulated: bool = False,
) -> ResponseReturnValue:
    """As CSV, LaTeX or Word. In the last two, `note` follows the table."""
    content = write_table(table, table_format, caption, simulated=simulated, note=note)
    return download(f"{name}.{table_format}", content, MEDIA_TYPES[table_format])
