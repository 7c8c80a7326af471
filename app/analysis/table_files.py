"""Any table of results as a file: CSV to compute with, LaTeX or Word for a paper."""

import pandas as pd

from wordlikeness.analysis.latex import latex_table
from wordlikeness.analysis.word import word_table
from wordlikeness.csv_text import csv_text
from wordlikeness.models.errors import UserError

MEDIA_TYPES = {
    "csv": "text/csv",
    "tex": "application/x-tex",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def write_table(
    table: pd.DataFrame,
    table_format: str,
    caption: str = "",
    *,
    simulated: bool = False,
    note: str = "",
) -> bytes:
    """The file's content. CSV is unrounded, and has neither the caption nor the note."""
    if table_format == "csv":
        table = table.assign(simulated="yes") if simulated else table
        return csv_text(table.columns, table.itertuples(index=False, name=None)).encode()
    if table_format == "tex":
        return latex_table(table, caption, simulated=simulated, note=note).encode()
    if table_format == "docx":
        return word_table(table, caption, simulated=simulated, note=note)
    raise UserError(f"A table is saved as .csv, .tex or .docx, not as .{table_format}.")
