"""The published tables for Excel. Text is written as text: never a formula, a date or a link."""

import io
import math
from collections.abc import Sized
from itertools import chain

import xlsxwriter
from sqlalchemy.orm import Session

from wordlikeness.csv_text import RowStream
from wordlikeness.db.tables import Study
from wordlikeness.export.codebook import build_codebook
from wordlikeness.export.tables import collect_public_tables
from wordlikeness.jobs.queue import Progress, ignore_progress
from wordlikeness.modelling.predictions import Predictions
from wordlikeness.models.errors import UserError
from wordlikeness.participants.progress import list_participants
from wordlikeness.results.judgements import judgements_of_each

MAX_SHEET_ROWS = 1_048_575


def build_workbook(
    session: Session, study: Study, predictions: Predictions, progress: Progress = ignore_progress
) -> bytes:
    progress(0, "Reading the answers")
    blocks = judgements_of_each(session, study)
    tables = collect_public_tables(session, study, blocks, predictions.frame, escape=str)
    tables["codebook"] = build_codebook(tables, study, blocks)
    if sum(person.answered for person in list_participants(session, study)) > MAX_SHEET_ROWS:
        tables = {name: RowStream(*table).collect() for name, table in tables.items()}  # to count
    if any(isinstance(rows, Sized) and len(rows) > MAX_SHEET_ROWS for _, rows in tables.values()):
        raise UserError("This study has more responses than a sheet has rows. Use the zip.")
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True}) as book:
        heading, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for done, (name, table) in enumerate(tables.items(), 1):
            progress(done / (len(tables) + 1), f"Writing the sheet {name}")
            sheet = book.add_worksheet(f"simulated {name}" if blocks[0].simulated else name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(table.columns) - 1, 16)
            for number, row in enumerate(chain([table.columns], table.rows)):
                for column, cell in enumerate(row):
                    if cell is None or cell == "":
                        continue
                    if isinstance(cell, str):
                        sheet.write_string(number, column, cell, text if number else heading)
                    elif math.isfinite(cell):
                        sheet.write_number(number, column, cell)
    return buffer.getvalue()
