"""Rehearsing a stored study, at once or as a job. It changes nothing in the study."""

import hashlib
from dataclasses import dataclass
from statistics import median
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.analysis.regression.fitter import Fitter
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.specification import CannotFit
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.analysis.rehearsal.assumptions import Analysis, Question
from wordlikeness.analysis.rehearsal.power import Pilot, Rehearsal, check_question, rehearse
from wordlikeness.analysis.rehearsal.simulation import measure_variation
from wordlikeness.analysis.rehearsal.stage import Stage
from wordlikeness.db.stored_studies import definition_of, stored_lists, studies_of
from wordlikeness.db.tables import JobRequest, Participant, Researcher, Study
from wordlikeness.jobs.queue import Progress, request_job
from wordlikeness.models.errors import UserError
from wordlikeness.participants.standing import seconds_taken
from wordlikeness.results.judgements import Judgements, judgements_of
from wordlikeness.results.regressions import read_responses_as_given
from wordlikeness.results.rows import analysed

PURPOSE = "rehearsal"
FEWEST_IN_A_PILOT = 3


@dataclass(frozen=True)
class LastRehearsal:
    job: JobRequest
    question: Question
    pilot_id: int | None
    result: Rehearsal | None
    outdated: bool  # the study's design has been edited since


def stage_of(session: Session, study: Study, analysis: Analysis) -> Stage:
    if study.imported is not None:
        raise UserError(f"“{study.slug}” was collected elsewhere, so it has no lists.")
    return Stage(definition_of(study), stored_lists(session, study), analysis)


def rehearse_study(
    session: Session, study: Study, question: Question, pilot: Study | None, progress: Progress
) -> Rehearsal:
    """`pilot` is any study with answers to the same kind of task, this one included."""
    stage = stage_of(session, study, question)
    check_question(stage, question)
    measured = _measure_pilot(session, pilot, stage) if pilot else None
    session.rollback()  # the simulation needs no connection
    return rehearse(stage, question, measured, progress)


def request_rehearsal(
    session: Session, study: Study, question: Question, pilot: Study | None
) -> None:
    """In place of the study's last one. A question that cannot be answered is refused at once."""
    stage = stage_of(session, study, question)
    check_question(stage, question)
    arguments = {
        "study": study.id,
        "definition": study.fingerprint,
        "design": _fingerprint_design(study),
        "question": question.model_dump(mode="json"),
        "pilot": pilot and pilot.id,
        "answers": pilot and _find_answers(session, pilot, stage).fingerprint,
    }
    request_job(session, study, PURPOSE, rehearsal_job, arguments, slow=True)


def rehearsal_job(
    session: Session, arguments: dict[str, Any], progress: Progress
) -> dict[str, Any]:
    study = session.get_one(Study, arguments["study"])
    pilot = session.get_one(Study, arguments["pilot"]) if arguments["pilot"] else None
    question = Question.model_validate(arguments["question"])
    return rehearse_study(session, study, question, pilot, progress).model_dump(mode="json")


def list_possible_pilots(session: Session, researcher: Researcher) -> list[Study]:
    """The researcher's studies with answers, from which a rehearsal can take its variation."""
    answered = (Study.participants_numbered > 0) | (Study.source == "responses")
    return list(session.scalars(studies_of(researcher).where(answered).order_by(Study.slug)))


def find_last_rehearsal(session: Session, study: Study) -> LastRehearsal | None:
    request = session.scalar(select(JobRequest).filter_by(study_id=study.id, purpose=PURPOSE))
    if request is None:
        return None
    arguments = request.job.arguments
    return LastRehearsal(
        request,
        Question.model_validate(arguments["question"]),
        arguments["pilot"],
        None if request.result is None else Rehearsal.model_validate(request.result),
        outdated=arguments["design"] != _fingerprint_design(study),
    )


def _fingerprint_design(study: Study) -> str:
    """Without the number of participants, which is what one changes after a rehearsal."""
    parts = {"items", "blocks", "groups", "counterbalance", "levels"}
    return hashlib.sha256(definition_of(study).model_dump_json(include=parts).encode()).hexdigest()


def _find_answers(session: Session, pilot: Study, stage: Stage) -> Judgements:
    """In the block of the same name, or else in the pilot's only one."""
    names = [block.name for block in definition_of(pilot).analysed_blocks]
    found = judgements_of(session, pilot, stage.block.name if stage.block.name in names else None)
    if found.responses is None or found.responses["participant"].nunique() < FEWEST_IN_A_PILOT:
        raise UserError(
            f"A pilot needs the answers of at least {FEWEST_IN_A_PILOT} counted participants, "
            f"and “{pilot.slug}” has fewer."
        )
    kinds = {
        (task.measure, bool(task.log_reference)) for task in (found.block.task, stage.block.task)
    }
    if len(kinds) > 1:
        raise UserError(f"“{pilot.slug}” has another kind of task, so it cannot be the pilot.")
    return found


def _measure_pilot(session: Session, pilot: Study, stage: Stage) -> Pilot:
    found, specification = _find_answers(session, pilot, stage), stage.specification
    if specification.method == "ordinal":  # its SDs would be logits, not points of the scale
        specification = specification.model_copy(update={"method": "linear"})
    try:
        trials = Trials(read_responses_as_given(found), found.items, found.participants)
        model = Model(trials, specification)
        variation = measure_variation(Fitter(model))
    except (CannotFit, UserError) as problem:
        raise UserError(f"The pilot “{pilot.slug}” cannot be analysed. {problem}") from None
    if stage.block.task.measure == "rating" and not _has_same_scale(found, stage):
        variation = variation.model_copy(update={"baseline": None, "residual_sd": None})
    minutes = None
    if pilot.source == "survey":
        people = session.scalars(select(Participant).where(analysed(pilot)))
        minutes = median(seconds_taken(person) or 0 for person in people) / 60
    name = f"{pilot.slug} (simulated)" if found.simulated else pilot.slug
    return Pilot(name, model.counts.participants, variation, minutes)


def _has_same_scale(pilot: Judgements, stage: Stage) -> bool:
    if pilot.collected_here:
        return pilot.scale == stage.block.task.bounds
    assert pilot.responses is not None
    ratings = pilot.responses["rating"]
    return (ratings.min(), ratings.max()) == stage.block.task.bounds
