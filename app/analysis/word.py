"""A frame as a table in a Word document, ruled as journals rule theirs."""

import io
import re
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime

import docx
import pandas as pd
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt
from docx.table import Table, _Row

from wordlikeness.analysis.headings import name_figures, write_headings
from wordlikeness.analysis.latex import format_number
from wordlikeness.models.errors import UserError

FONT = "Times New Roman"  # it has the IPA
MOST_UPRIGHT_COLUMNS = 7
MAX_COLUMNS = 63  # Word's own limit


def word_table(
    frame: pd.DataFrame, caption: str = "", *, simulated: bool = False, note: str = ""
) -> bytes:
    """A .docx file. Numbers are rounded as in `latex_table`, and `note` stands below the table."""
    if len(frame.columns) > MAX_COLUMNS:
        raise UserError(f"A table in Word has at most {MAX_COLUMNS} columns. Download the CSV.")
    document = docx.Document()
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    style = document.styles["Normal"]
    style.font.name, style.font.size, style.paragraph_format.space_after = FONT, Pt(10), Pt(2)
    if len(frame.columns) > MOST_UPRIGHT_COLUMNS:
        page = document.sections[0]
        page.orientation = WD_ORIENT.LANDSCAPE
        page.page_width, page.page_height = page.page_height, page.page_width
    if caption:
        document.add_paragraph().add_run(_plain(caption)).italic = True
    _fill(document.add_table(2, len(frame.columns)), frame, simulated)
    document.add_paragraph(_plain(note))
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _fill(table: Table, frame: pd.DataFrame, simulated: bool) -> None:
    """The table comes with two rows: the head, and a pattern for the others."""
    head, pattern = table.rows
    for row in (head, pattern):
        for cell, kind in zip(row.cells, frame.dtypes, strict=True):
            if pd.api.types.is_numeric_dtype(kind):
                cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
            cell.paragraphs[0].add_run(" ").bold = row is head
    names = name_figures(frame)
    _write(head, [_plain(name) for name in write_headings(frame)])
    head._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # repeated on every page
    # Copying a row is many times quicker than `add_row`.
    for values in frame.itertuples(index=False, name=None):
        row = _Row(deepcopy(pattern._tr), table)
        _write(row, [_show(value, name) for value, name in zip(values, names, strict=True)])
        table._tbl.append(row._tr)
    table._tbl.remove(pattern._tr)
    if simulated:  # inside the table, so that it outlives a rewritten caption
        cells = table.add_row().cells  # type: ignore[no-untyped-call]
        cells[0].merge(cells[-1]).paragraphs[0].add_run("Simulated data").bold = True
    _rule(head, "top", "bottom")
    if len(table.rows) > 1:
        _rule(table.rows[-1], "bottom")


def _write(row: _Row, texts: Sequence[str]) -> None:
    for element, text in zip(row._tr.iter(qn("w:t")), texts, strict=True):
        element.text = text


def _rule(row: _Row, *edges: str) -> None:
    for cell in row._tr.tc_lst:
        borders = OxmlElement("w:tcBorders")
        for edge in edges:
            borders.append(OxmlElement(f"w:{edge}", {qn("w:val"): "single", qn("w:sz"): "6"}))
        cell.get_or_add_tcPr().append(borders)


def _show(value: object, column: str) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, float):
        return format_number(value, column).replace("-", "−").replace("inf", "∞")
    return _plain(str(value))


def _plain(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return re.sub(r"[\x00-\x1f\ufffe\uffff]+", " ", text)
