"""A study's regressions: those shown unasked, and the researcher's own."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wordlikeness.analysis.regression import blocks
from wordlikeness.analysis.regression.defaults import as_published, default_method, paper_questions
from wordlikeness.analysis.regression.expressions import quote_name
from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.likelihood_ratio import compare_fits
from wordlikeness.analysis.regression.specification import Comparison, Method, Result, Specification
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Job, JobRequest, Regression, Study
from wordlikeness.jobs.queue import Progress, request_job
from wordlikeness.models.errors import UserError
from wordlikeness.results.design_question import ask_design_question
from wordlikeness.results.judgements import Judgements, judgements_of, judgements_of_each

MAX_REGRESSIONS = 50
PAPER_METHODS: dict[Method, Method] = {"linear": "linear", "paired": "split"}


@dataclass(frozen=True)
class Fit:
    id: int | None  # None: it is shown unasked
    specification: Specification
    job: JobRequest | None  # None: it waits for a model's predictions
    result: Result | None = None
    outdated: bool = False


def list_regressions(
    session: Session, study: Study, judgements: Judgements
) -> list[tuple[int | None, Specification]]:
    """Each regression of the study with its ID, which those shown unasked do not have."""
    if judgements.responses is None:
        return []
    method = default_method(judgements.responses)
    own = select(Regression).where(Regression.study_id == study.id).order_by(Regression.id)
    questions = paper_questions(judgements.items, method)
    if judgements.needs_coding:
        questions = []
    elif judgements.groups or not questions:
        questions += ask_design_question(judgements, method)
    entries = [
        *((None, question) for question in questions),
        *(
            (row.id, Specification.model_validate(row.specification))
            for row in session.scalars(own)
        ),
    ]
    first = judgements.definition.analysed_blocks[0].name
    return [
        (regression_id, suit_to_block(specification, judgements))
        for regression_id, specification in entries
        if regression_id is None or (specification.block or first) == judgements.block.name
    ]


def list_paper_questions(judgements: Judgements) -> list[Specification]:
    """Those of Daland et al. (2011), if one group judged how good such items are."""
    if judgements.responses is None or judgements.why_no_models or judgements.groups:
        return []
    if judgements.block.task.measure not in ("rating", "pair"):
        return []
    return paper_questions(judgements.items, default_method(judgements.responses))


def suit_to_block(specification: Specification, judgements: Judgements) -> Specification:
    """With its block, versions and response. That of typed forms is their commonest category."""
    if judgements.rewording and judgements.versions:
        kept = {judgements.rewording.column: tuple(map(str, judgements.versions))}
        specification = specification.model_copy(update={"subset": kept | specification.subset})
    suited = blocks.suit_to_block(specification, judgements.definition, judgements.block)
    tally = judgements.tally
    if suited.formula or suited.response or not (tally and tally.counted):
        return suited
    return suited.model_copy(update={"response": blocks.write_test(tally.column, tally.counted)})


def read_responses_as_given(judgements: Judgements) -> pd.DataFrame:
    """In a formula `rating` is what people typed, as in the export, and not its log."""
    responses, reference = judgements.responses, judgements.block.task.log_reference
    assert responses is not None
    if not reference:
        return responses
    return responses.assign(rating=(np.exp(responses["rating"]) * reference).round(10))


def list_published_to_add(
    session: Session, study: Study, judgements: Judgements
) -> list[Specification]:
    """The paper's exact models that suit the study and that it does not have yet."""
    if judgements.responses is None:
        return []
    present = [specification for _, specification in list_regressions(session, study, judgements)]
    method = PAPER_METHODS.get(default_method(judgements.responses))
    published = as_published(judgements.items, method) if method else []
    suited = [suit_to_block(specification, judgements) for specification in published]
    return [specification for specification in suited if specification not in present]


def request_onset_fit(
    session: Session, study: Study, judgements: Judgements, refit: bool = False
) -> Fit | None:
    """The fit behind the paper's Figure 1. For pairs it is `paired`, which needs no round robin."""
    if judgements.responses is None or judgements.is_empty or judgements.needs_coding:
        return None
    published = as_published(judgements.items, default_method(judgements.responses))
    if len(published) < 2:  # the figure takes both attestedness and sonority
        return None
    return request_fit(session, study, (None, suit_to_block(published[0], judgements)), refit=refit)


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


def control_for(specification: Specification, model: str) -> Specification:
    """The same regression with a model's predictions as one more predictor."""
    part = "formula" if specification.formula else "fixed"
    changes = {
        part: f"{getattr(specification, part)} + {quote_name(model)}",
        "control": model,
        "title": f"{specification.title}, with {model} controlled for",
    }
    return specification.model_copy(update=changes)


def keep_codes(specification: Specification) -> Specification:
    """The same regression with a predictor's 999 or -99 as a true value."""
    title = f"{specification.title}, with no missing codes"
    return specification.model_copy(update={"keep_codes": True, "title": title})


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
    regression_id, specification = entry
    judgements = judgements_of(session, study, specification.block or None)
    models = find_models(specification, judgements)
    if models and (predictions is None or not set(models) <= set(predictions)):
        return Fit(regression_id, specification, None)
    arguments = _write_arguments(study, specification, models, predictions)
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


def request_offered_fits(
    session: Session, study: Study, predictions: pd.DataFrame, refit: bool = False
) -> list[Fit]:
    """Those of every block whose random terms are known only once they are fitted."""
    return [
        request_fit(session, study, entry, predictions, refit)
        for judgements in judgements_of_each(session, study)
        if not judgements.is_empty
        for entry in list_regressions(session, study, judgements)
        if entry[1].is_offered
    ]


def request_comparison(
    session: Session, study: Study, fits: tuple[Fit, Fit], predictions: pd.DataFrame | None
) -> tuple[JobRequest, Comparison | None]:
    """The comparison of two fits, started if there is none of these answers."""
    first, second = (fit.specification for fit in fits)
    judgements = judgements_of(session, study, first.block or None)
    models = [*find_models(first, judgements), *find_models(second, judgements)]
    arguments = _write_arguments(study, first, models, predictions)
    arguments |= {"against": second.model_dump(mode="json"), "judgements": judgements.fingerprint}
    purpose = hashlib.sha256(f"compare {first.model_dump_json()}".encode()).hexdigest()
    job = request_job(session, study, purpose, compare_job, arguments, uses_answers=True)
    return job, None if job.result is None else Comparison.model_validate(job.result)


def fit_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    specification, judgements, items = _read_arguments(session, arguments)
    responses, people = read_responses_as_given(judgements), judgements.participants
    result = fit_regression(responses, items, specification, people, means=None, progress=progress)
    return {"result": result.model_dump(mode="json"), "judgements": judgements.fingerprint}


def compare_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    specification, judgements, items = _read_arguments(session, arguments)
    trials = Trials(read_responses_as_given(judgements), items, judgements.participants)
    against = Specification.model_validate(arguments["against"])
    return compare_fits(trials, specification, against, progress).model_dump(mode="json")


def _write_arguments(
    study: Study, specification: Specification, models: list[str], predictions: pd.DataFrame | None
) -> dict[str, Any]:
    return {
        "study": study.id,
        "specification": specification.model_dump(mode="json"),
        "predictions": {
            name: [str(x) for x in predictions[name]] for name in models if predictions is not None
        },
    }


def _read_arguments(
    session: Session, arguments: dict[str, Any]
) -> tuple[Specification, Judgements, pd.DataFrame]:
    """The last is the items with their predictions."""
    specification = Specification.model_validate(arguments["specification"])
    study = session.get_one(Study, arguments["study"])
    judgements = judgements_of(session, study, specification.block or None)
    session.rollback()
    predictions = pd.DataFrame(arguments["predictions"], dtype=str).astype(float)
    return specification, judgements, add_predictions(judgements.items, predictions)
