"""A study's regressions: the paper's questions, which need no asking, and the researcher's own."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wordlikeness.analysis.regression.analysis import regress
from wordlikeness.analysis.regression.defaults import as_published, default_method, paper_questions
from wordlikeness.analysis.regression.formula import parse, quoted
from wordlikeness.analysis.regression.specification import Method, Result, Specification
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Job, JobRequest, Regression, Study
from wordlikeness.jobs.queue import Progress, request_job
from wordlikeness.models.errors import UserError
from wordlikeness.results.judgements import Judgements, judgements_of

MAX_REGRESSIONS = 50
PAPER_METHODS: dict[Method, Method] = {"linear": "linear", "paired": "split"}


@dataclass(frozen=True)
class Fit:
    id: int | None  # None: it is shown unasked
    specification: Specification
    job: JobRequest | None  # None: it waits for a model's predictions
    result: Result | None = None
    outdated: bool = False

    def spaced(self, term: str) -> str:
        """R runs a factor's name and its level together, as in `classmarginal`."""
        names = sorted(
            map(quoted, parse(self.specification.fixed).variables), key=len, reverse=True
        )
        found = (
            re.sub(rf"(^|:)({'|'.join(map(re.escape, names))})", r"\1\2 ", term) if names else term
        )
        return found.replace(" :", ":").strip()


def specifications(
    session: Session, study: Study, judgements: Judgements
) -> list[tuple[int | None, Specification]]:
    if judgements.responses is None:
        return []
    method = default_method(judgements.responses)
    own = select(Regression).where(Regression.study_id == study.id).order_by(Regression.id)
    return [
        *((None, question) for question in paper_questions(judgements.items, method)),
        *(
            (row.id, Specification.model_validate(row.specification))
            for row in session.scalars(own)
        ),
    ]


def published_to_add(session: Session, study: Study, judgements: Judgements) -> list[Specification]:
    """The paper's exact models that suit the study and that it does not have yet."""
    if judgements.responses is None:
        return []
    present = [specification for _, specification in specifications(session, study, judgements)]
    published = as_published(judgements.items, PAPER_METHODS[default_method(judgements.responses)])
    return [specification for specification in published if specification not in present]


def fit_onset_effects(session: Session, study: Study, judgements: Judgements) -> Fit | None:
    """The fit behind the paper's Figure 1. For pairs it is `paired`, which needs no round robin."""
    if judgements.responses is None or judgements.is_empty:
        return None
    published = as_published(judgements.items, default_method(judgements.responses))
    if len(published) < 2:  # the figure takes both attestedness and sonority
        return None
    return fit_of(session, study, (None, published[0]))


def add_regression(session: Session, study: Study, specification: Specification) -> None:
    with writing(session):
        present = session.scalars(select(Regression.id).filter_by(study_id=study.id)).all()
        if len(present) >= MAX_REGRESSIONS:
            raise UserError(
                f"A study keeps at most {MAX_REGRESSIONS} regressions. Remove one first."
            )
        session.add(
            Regression(study_id=study.id, specification=specification.model_dump(mode="json"))
        )


def remove_regression(session: Session, study: Study, regression_id: int) -> None:
    with writing(session):
        session.execute(delete(Regression).filter_by(study_id=study.id, id=regression_id))


def models_in(specification: Specification, judgements: Judgements) -> list[str]:
    """The formula's names that are no column of the study's own."""
    tables = (judgements.items, judgements.participants, judgements.responses)
    own = {name for table in tables if table is not None for name in table}
    return [name for name in parse(specification.fixed).variables if name not in own]


def with_predictions(items: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    return items.join(predictions[[name for name in predictions if name not in items]])


def fit_of(
    session: Session,
    study: Study,
    entry: tuple[int | None, Specification],
    predictions: pd.DataFrame | None = None,
    refit: bool = False,
) -> Fit:
    """The stored fit, started if there is none. An outdated one stays, unless `refit`."""
    judgements, (regression_id, specification) = judgements_of(session, study), entry
    models = models_in(specification, judgements)
    if models and (predictions is None or not set(models) <= set(predictions)):
        return Fit(regression_id, specification, None)
    arguments = {
        "study": study.id,
        "specification": specification.model_dump(mode="json"),
        "predictions": {
            name: [str(x) for x in predictions[name]] for name in models if predictions is not None
        },
    }
    purpose = hashlib.sha256(specification.model_dump_json().encode()).hexdigest()
    job = request_job(session, study, purpose, fit_job, arguments, uses_answers=True)
    if job.result is None:
        return Fit(regression_id, specification, job)
    result = Result.model_validate(job.result["result"])
    outdated = job.result["judgements"] != judgements.fingerprint
    if outdated and (refit or not result.coefficients):
        with writing(session):
            session.execute(delete(Job).where(Job.key == job.key))
        return fit_of(session, study, entry, predictions)
    return Fit(regression_id, specification, job, result, outdated)


def fit_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    judgements = judgements_of(session, session.get_one(Study, arguments["study"]))
    session.rollback()
    predictions = pd.DataFrame(arguments["predictions"], dtype=str).astype(float)
    result = regress(
        judgements.responses,
        with_predictions(judgements.items, predictions),
        Specification.model_validate(arguments["specification"]),
        judgements.participants,
        progress=progress,
    )
    return {"result": result.model_dump(mode="json"), "judgements": judgements.fingerprint}


def coefficient_table(result: Result) -> pd.DataFrame:
    columns = ["term", "estimate", "se", "statistic", "p", "df", "low", "high"]
    table = pd.DataFrame([row.model_dump() for row in result.coefficients], columns=columns)
    return table.astype({"df": float}).dropna(axis="columns", how="all")
