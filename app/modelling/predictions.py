"""Every model's predictions for a study's items or the calculator's, as far as they are ready."""

from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd
from sqlalchemy.orm import Session

from wordlikeness.analysis.disagreement import disagreement
from wordlikeness.csv_text import csv_text
from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Calculation, JobRequest, Study
from wordlikeness.modelling.setup import SYLLABIFICATIONS, Modelling, grammar_label
from wordlikeness.models import registry
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import HEADINGS, numbers_by_item
from wordlikeness.readers.numbers import is_number
from wordlikeness.readers.table import Table, folded
from wordlikeness.results.judgements import stored_frame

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
        return disagreement(self.frame, registry.family_names(self.models))

    @property
    def under_way(self) -> bool:
        return any(job.under_way for job in self.jobs.values())


def predictions_of(session: Session, subject: Study | Calculation) -> Predictions:
    """Starts whatever training has not been done."""
    modelling = Modelling(session, subject)
    found = Predictions(pd.DataFrame({"item": [item.name for item in modelling.items]}, dtype=str))
    columns: dict[str, Any] = {}
    try:
        found.jobs = modelling.prediction_jobs()
    except UserError as error:
        found.problem = str(error)
    else:
        columns = _bundled(modelling, found)
    if isinstance(subject, Study) and subject.outside_predictions:
        outside = stored_frame(subject.outside_predictions).set_index("item").replace("", "nan")
        columns |= {name: found.frame["item"].map(outside[name].astype(float)) for name in outside}
    found.frame = pd.concat([found.frame, pd.DataFrame(columns)], axis="columns")
    return found


def _bundled(modelling: Modelling, found: Predictions) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    for job in found.jobs.values():
        if job.result:
            columns |= job.result["predictions"]
            found.left_out |= job.result["left_out"]
            settings |= job.result["provenance"]["settings"]
    sizes, given = modelling.grammar_sizes, modelling.options.constraints
    for how in SYLLABIFICATIONS:
        job = found.jobs[grammar_label(how)] = modelling.grammar_job(how)
        names = [f"{variant}:{how}" for variant in sizes]
        if grammar := modelling.grammar(how):
            harmonies = grammar.harmonies(modelling.words, list(sizes.values()))
            columns |= dict(zip(names, harmonies, strict=True))
            chosen = {"variance": modelling.learner.variance, "constraints": given}
            for name, size in zip(names, sizes.values(), strict=True):
                reached = {"size": len(grammar.stage(size).weights)}
                settings[name] = (chosen if given else asdict(modelling.learner)) | reached
        elif job.result:
            found.left_out |= dict.fromkeys(names, job.result["left_out"])
    if columns:
        found.provenance = registry.provenance(modelling.language, settings)
    families = {name: registry.FAMILIES.index(registry.family_of(name)) for name in columns}
    return {name: columns[name] for name in sorted(columns, key=lambda name: families[name])}


def add_outside_predictions(session: Session, study: Study, table: Table) -> list[str]:
    """Each column of numbers becomes a model, in place of any earlier one of its name."""
    definition, names = definition_of(study), table.column(*HEADINGS["item"])
    own = {folded(name) for name in (names, "score", *definition.attribute_names)}
    added = {
        column: numbers_by_item(table, names, column, definition.items)
        for column in table.columns
        if folded(column) not in own and any(map(is_number, table.cells(column)))
    }
    if not added:
        raise UserError(f"{table.name} needs a column of numbers, headed with a model's name.")
    if taken := [name for name in added if registry.is_bundled(name) or name == "item"]:
        raise UserError(f"“{taken[0]}” is the name of a bundled model. Rename that column.")
    _store_outside(session, study, added, [])
    return list(added)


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
