"""A study's regressions: the paper's questions, which need no asking, and the researcher's own."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wordlikeness.analysis.regression.defaults import as_published, default_method, paper_questions
from wordlikeness.analysis.regression.expressions import write
from wordlikeness.analysis.regression.fitting import fit_regression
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

    def label_term(self, term: str) -> str:
        """A coefficient's name, with the space that R leaves out of `classmarginal`."""
        names = sorted(map(write, self.specification.parse().variables), key=len)
        pattern = rf"(^|:)({'|'.join(map(re.escape, reversed(names))) or '$'})"
        return re.sub(pattern, r"\1\2 ", term).replace(" :", ":").strip()


def list_regressions(
    session: Session, study: Study, judgements: Judgements
) -> list[tuple[int | None, Specification]]:
    """Each regression of the study with its ID, which those shown unasked do not have."""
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


def list_published_to_add(
    session: Session, study: Study, judgements: Judgements
) -> list[Specification]:
    """The paper's exact models that suit the study and that it does not have yet."""
    if judgements.responses is None:
        return []
    present = [specification for _, specification in list_regressions(session, study, judgements)]
    method = PAPER_METHODS.get(default_method(judgements.responses))
    published = as_published(judgements.items, method) if method else []
    return [specification for specification in published if specification not in present]


def request_onset_fit(session: Session, study: Study, judgements: Judgements) -> Fit | None:
    """The fit behind the paper's Figure 1. For pairs it is `paired`, which needs no round robin."""
    if judgements.responses is None or judgements.is_empty:
        return None
    published = as_published(judgements.items, default_method(judgements.responses))
    if len(published) < 2:  # the figure takes both attestedness and sonority
        return None
    return request_fit(session, study, (None, published[0]))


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


def find_models(specification: Specification, judgements: Judgements) -> list[str]:
    """The formula's names that are no column of the study's own."""
    tables = (judgements.items, judgements.participants, judgements.responses)
    own = {name for table in tables if table is not None for name in table}
    return [name for name in specification.parse().columns if name not in own]


def add_predictions(items: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    return items.join(predictions[[name for name in predictions if name not in items]])


def request_fit(
    session: Session,
    study: Study,
    entry: tuple[int | None, Specification],
    predictions: pd.DataFrame | None = None,
    refit: bool = False,
) -> Fit:
    """The stored fit, started if there is none. An outdated one stays, unless `refit`."""
    judgements, (regression_id, specification) = judgements_of(session, study), entry
    models = find_models(specification, judgements)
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
        return request_fit(session, study, entry, predictions)
    return Fit(regression_id, specification, job, result, outdated)


def fit_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    judgements = judgements_of(session, session.get_one(Study, arguments["study"]))
    session.rollback()
    predictions = pd.DataFrame(arguments["predictions"], dtype=str).astype(float)
    assert judgements.responses is not None
    result = fit_regression(
        judgements.responses,
        add_predictions(judgements.items, predictions),
        Specification.model_validate(arguments["specification"]),
        judgements.participants,
        means=None,
        progress=progress,
    )
    return {"result": result.model_dump(mode="json"), "judgements": judgements.fingerprint}
