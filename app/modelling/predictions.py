"""Every model's predictions for a study's items or the calculator's, as far as they are ready."""

import threading
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from cachetools import LRUCache, cached
from sqlalchemy.orm import Session

from wordlikeness.analysis.disagreement import disagreement
from wordlikeness.csv_text import csv_text
from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Calculation, JobRequest, Study
from wordlikeness.design.definition import nfc
from wordlikeness.modelling.setup import Modelling
from wordlikeness.modelling.training import (
    StoredFit,
    predict_job,
    request_scoring,
    request_stored_fits,
)
from wordlikeness.models import registry
from wordlikeness.models.errors import UserError
from wordlikeness.models.family import find_plug_ins
from wordlikeness.models.fit import Result
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.item_columns import HEADINGS, describe_reading
from wordlikeness.readers.items import numbers_by_item
from wordlikeness.readers.numbers import is_number
from wordlikeness.readers.table import Table
from wordlikeness.results.judgements import fingerprint_frame, stored_frame

MAX_OUTSIDE_MODELS = 50


@dataclass
class Predictions:
    frame: pd.DataFrame  # `item`, then a column for each model; in the items' order
    left_out: dict[str, str] = field(default_factory=dict)  # by model, the reason
    provenance: dict[str, Any] = field(default_factory=dict)
    jobs: dict[str, JobRequest] = field(default_factory=dict)  # by label
    problem: str = ""  # why the bundled models cannot score these items

    @property
    def models(self) -> list[str]:
        return list(self.frame.columns[1:])

    @property
    def disagreement(self) -> pd.DataFrame:
        return _rank_disagreement(self.frame)

    @property
    def under_way(self) -> bool:
        return any(job.under_way for job in self.jobs.values())


@cached(LRUCache(4), key=fingerprint_frame, condition=threading.Condition())
def _rank_disagreement(frame: pd.DataFrame) -> pd.DataFrame:
    return disagreement(frame, registry.family_names(list(frame.columns[1:])))


def predictions_of(session: Session, subject: Study | Calculation) -> Predictions:
    """Starts whatever training has not been done."""
    modelling = Modelling(session, subject)
    frame = pd.DataFrame({"item": [item.name for item in modelling.items]}, dtype=str)
    outside = {}
    if isinstance(subject, Study) and subject.outside_predictions:
        stored = stored_frame(subject.outside_predictions).set_index("item").replace("", "nan")
        outside = {name: frame["item"].map(stored[name].astype(float)) for name in stored}
    try:
        words = modelling.words
    except UserError as error:
        return Predictions(frame.join(pd.DataFrame(outside)), problem=str(error))
    jobs = request_scoring(modelling, predict_job, [" ".join(word) for word in words])
    stored_fits = request_stored_fits(modelling)
    ready = _join_results(
        modelling,
        [job for job in jobs.values() if job.state == "done"],
        [stored for stored in stored_fits.values() if stored.job.state == "done"],
    )
    jobs |= {label: stored.job for label, stored in stored_fits.items()}
    return Predictions(
        frame.join(pd.DataFrame(dict(ready.frame.items()) | outside)),
        ready.left_out | find_plug_ins().broken,
        ready.provenance,
        jobs,
    )


@cached(
    LRUCache(4),
    key=lambda modelling, scored, fits: (
        modelling.fingerprint,
        *registry.model_names(modelling.options.settings),
        *(job.key for job in [*scored, *(stored.job for stored in fits)]),
    ),
    condition=threading.Condition(),
)
def _join_results(
    modelling: Modelling, scored: list[JobRequest], fits: list[StoredFit]
) -> Predictions:
    """Of the jobs that are done, without `item`. A job's key stands for all that it rests on."""
    results = [Result(**job.result) for job in scored if job.result]
    results += [fit.predict(modelling.words) for stored in fits if (fit := stored.restore())]
    for request in [*scored, *(stored.job for stored in fits)]:
        modelling.session.expire(request.job, ["result"])  # it takes several times the frame's room
    joined = Result.joined(results, registry.model_names(modelling.options.settings))
    provenance = joined.provenance if joined.predictions else {}
    return Predictions(pd.DataFrame(joined.predictions), joined.left_out, provenance)


def add_outside_predictions(session: Session, study: Study, table: Table) -> str:
    """Each column of numbers becomes a model, in place of any earlier one of its name.

    Returns sentences on what was added, and how the table was read.
    """
    definition = definition_of(study)
    known, headed = set(map(nfc, definition.items_by_name)), table.find(*HEADINGS["item"])
    # Row numbers may equal the names of numbered items, so a heading decides first.
    matches = {c: len(known.intersection(map(nfc, table.cells(c)))) for c in table.columns}
    names = headed if headed and matches[headed] else max(matches, key=matches.__getitem__)
    own = {fold_heading(name) for name in (names, "score", *definition.attribute_names)}
    added = {
        column: numbers_by_item(table, names, column, definition.items)
        for column in table.columns
        if fold_heading(column) not in own and any(map(is_number, table.cells(column)))
    }
    if not added:
        raise UserError(f"{table.name} needs a column of numbers, headed with a model's name.")
    if taken := [name for name in added if registry.is_installed(name) or name == "item"]:
        raise UserError(f"“{taken[0]}” is the name of an installed model. Rename that column.")
    _store_outside(session, study, added, [])
    (reading,) = describe_reading(table, {"item": names})
    return f"Added to the comparison: {', '.join(added)[:500]}. {reading[:500]}"


def remove_outside_predictions(session: Session, study: Study, name: str) -> None:
    _store_outside(session, study, {}, [name])


def _store_outside(
    session: Session, study: Study, added: dict[str, list[float]], removed: list[str]
) -> None:
    with writing(session):
        frame = pd.DataFrame({"item": list(definition_of(study).items_by_name)}, dtype=str)
        if study.outside_predictions:
            frame = frame.merge(stored_frame(study.outside_predictions), "left", "item")
        kept = {name: frame[name] for name in frame if name == "item" or name not in removed}
        columns = kept | added
        if len(columns) - 1 > MAX_OUTSIDE_MODELS:
            raise UserError(f"A study can have at most {MAX_OUTSIDE_MODELS} outside models.")
        text = csv_text(columns, zip(*columns.values(), strict=True))
        study.outside_predictions = text if len(columns) > 1 else None
