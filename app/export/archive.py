"""The zip: a Psych-DS data set, with what a reader needs to rerun the analysis."""

import io
import json
import zipfile
from typing import Any

import pandas as pd
from sqlalchemy.orm import Session

from wordlikeness.analysis.regression.r_script import SCRIPT_TABLES, ScriptedFit, write_r_script
from wordlikeness.csv_text import Rows, RowStream, csv_text, frame_of, write_csv
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.study_file import write_study_file
from wordlikeness.export.codebook import TABLES, build_codebook
from wordlikeness.export.departures import compare_with_plan
from wordlikeness.export.methods import draft_methods
from wordlikeness.export.redaction import redact_definition
from wordlikeness.export.tables import collect_public_tables
from wordlikeness.jobs.queue import Progress, ignore_progress
from wordlikeness.jobs.run import run_jobs_now
from wordlikeness.modelling.predictions import Predictions
from wordlikeness.results.judgements import Judgements, judgements_of_each
from wordlikeness.results.regressions import list_regressions, request_offered_fits

Tables = dict[str, Rows | RowStream]

ROW_ID = "row_id"
FILES = {
    "codebook.csv": "What each column holds.",
    "methods.md": "A draft of the methods paragraph.",
    "plan.md": "The plan that the results are compared with, as it was made.",
    "study.toml": "The study file, without its recruiters, recordings, links and closing texts.",
    "models.json": "The lexicon, chart, settings and version behind the predictions.",
    "analysis.R": "Reruns the regressions: `Rscript analysis.R` in this folder.",
    "dataset_description.json": "Psych-DS metadata.",
}


def build_archive(
    session: Session, study: Study, predictions: Predictions, progress: Progress = ignore_progress
) -> bytes:
    progress(0, "Reading the answers")
    fits = request_offered_fits(session, study, predictions.frame, refit=True)
    run_jobs_now(session, [fit.job for fit in fits if fit.job and fit.job.under_way], progress)
    fits = request_offered_fits(session, study, predictions.frame)
    blocks = judgements_of_each(session, study)
    judgements, tables = blocks[0], collect_public_tables(session, study, blocks, predictions.frame)
    prefix = "source-simulated_" if judgements.simulated else ""
    paths = {name: f"data/{prefix}table-{name}_data.csv" for name in tables}
    columns = build_codebook(tables, study, blocks)
    tables, columns = _rename_repeating_row_id(tables, columns)
    definition = redact_definition(judgements.definition)
    title = f"{definition.title} (simulated data)" if judgements.simulated else definition.title

    files = {"codebook.csv": csv_text(*columns)}
    files["dataset_description.json"] = _write_json(_describe_data_set(title, definition, columns))
    if study.imported is None:
        files["study.toml"] = write_study_file(definition)
    if standing := compare_with_plan(session, study):
        files["plan.md"] = standing.plan.document
    if predictions.provenance:
        files["models.json"] = _write_json(
            predictions.provenance | {"left_out": predictions.left_out}
        )
    fitted: list[ScriptedFit] = []
    if regressions := [
        found for each in blocks for _, found in list_regressions(session, study, each)
    ]:
        frames = _frame_for_script(tables, blocks, predictions)
        own = {
            each.block.name: list(each.responses) for each in blocks if each.responses is not None
        }
        results = {
            regressions.index(fit.specification): fit.result
            for fit in fits
            if fit.result and not fit.outdated and fit.specification in regressions
        }
        files["analysis.R"], fitted = write_r_script(regressions, frames, paths, own, results)
    files["methods.md"] = draft_methods(session, study, blocks, predictions, fitted) + "\n"
    contents: dict[str, str | Rows | RowStream] = {paths[name]: tables[name] for name in tables}
    contents |= files
    described = {paths[name]: TABLES[name] for name in tables} | FILES
    contents["README.md"] = f"# {title}\n\n" + "".join(
        f"- `{path}`: {text}\n" for path, text in described.items() if path in contents
    )
    return _write_zip(contents, progress)


def _frame_for_script(
    tables: Tables, blocks: list[Judgements], predictions: Predictions
) -> dict[str, pd.DataFrame]:
    """A stream is left for its file: a frame with the same rows stands in for it."""
    frames = {}
    for name in (name for name in SCRIPT_TABLES if name in tables):
        if isinstance(tables[name], Rows):
            frames[name] = frame_of(tables[name])
        elif name == "predictions":
            frames[name] = predictions.frame
        else:
            frames[name] = pd.concat([each.trials for each in blocks], ignore_index=True)
    return frames


def _write_zip(contents: dict[str, str | Rows | RowStream], progress: Progress) -> bytes:
    """Tables are compressed row by row, so that none is ever in memory as text."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for done, (path, content) in enumerate(sorted(contents.items())):
            progress(done / len(contents), f"Writing {path}")
            entry = zipfile.ZipInfo(path)  # dated 1980, so that the zip holds no clock time
            entry.external_attr, entry.compress_type = 0o644 << 16, zipfile.ZIP_DEFLATED
            with io.TextIOWrapper(zipped.open(entry, "w"), "utf-8", newline="") as file:
                if isinstance(content, str):
                    file.write(content)
                else:
                    write_csv(file, *content)
    return buffer.getvalue()


def _rename_repeating_row_id(tables: Tables, codebook: Rows) -> tuple[Tables, Rows]:
    """Psych-DS keeps `row_id` for values that never repeat, so another such column is renamed."""
    tables, renamed = dict(tables), {}
    for name in [name for name, table in tables.items() if ROW_ID in table.columns]:
        columns, rows = tables[name] = RowStream(*tables[name]).collect()
        if len({row[columns.index(ROW_ID)] for row in rows}) < len(rows):
            free = ROW_ID
            while free in columns:
                free += "_original"
            renamed[name, ROW_ID] = free
            tables[name] = Rows([free if column == ROW_ID else column for column in columns], rows)
    entries = [
        [table, renamed.get((table, name), name), text] for table, name, text in codebook.rows
    ]
    return tables, Rows(codebook.columns, entries)


def _describe_data_set(title: str, definition: StudyDefinition, columns: Rows) -> dict[str, Any]:
    variables = {column: text for _, column, text in reversed(columns.rows)}
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": title,
        "description": definition.description or "Acceptability judgements of non-words.",
        "variableMeasured": [
            {"@type": "PropertyValue", "name": name, "description": text}
            for name, text in sorted(variables.items())
        ],
    }


def _write_json(content: dict[str, Any]) -> str:
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"
