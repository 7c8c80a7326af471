"""A study's lists, responses and participants as tidy rows, for downloads and for analysis."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, and_, case, select, true
from sqlalchemy.orm import Mapped, Session

from wordlikeness.csv_text import Rows, RowStream, spreadsheet_safe
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, Response, StoredTrial, Study
from wordlikeness.design.definition import UNHEARD, Block, StudyDefinition
from wordlikeness.models.errors import UserError
from wordlikeness.participants.rules import count_failed_checks
from wordlikeness.participants.standing import (
    BY_A_RESEARCHER,
    USABLE,
    exclusion_of,
    label_of,
    seconds_taken,
    status_of,
)
from wordlikeness.results.answer_columns import STANDING_COLUMNS, list_answer_columns
from wordlikeness.results.planned_trials import PlannedTrials, fetch_tuples
from wordlikeness.results.trial_cells import TRIAL_KEY, TrialCells
from wordlikeness.studies.coding import Coding
from wordlikeness.studies.hearing import heard_answers, replaced_recordings, versions_left_out
from wordlikeness.studies.seeing import find_answers_left_out
from wordlikeness.studies.uploaded import UploadedData

KEPT_CELLS = 50_000  # most rows repeat another's trial and answer

# It decides all of a response's cells but its participant and its measures.
ANSWER_KEY = (
    Participant.list_number,
    Response.trial_number,
    Response.answer,
    Response.time_problem,
)


@dataclass(frozen=True)
class StoredAnswers:
    rows: Iterable[tuple[Any, ...]]  # the participant's ID, the `ANSWER_KEY`, and the measures
    measures: list[str]
    people: Sequence[Participant]
    planned: PlannedTrials
    cells: TrialCells

    @property
    def columns(self) -> list[str]:
        leading, trailing = self.cells.leading, self.cells.trailing
        return ["participant", "list", "position", *leading, *self.measures, *trailing]


def took_part(study: Study) -> ColumnElement[bool]:
    """Everyone who may appear in a result or a download: no previews, and nobody withdrawn."""
    return and_(
        Participant.study_id == study.id,
        Participant.number.is_not(None),
        Participant.withdrawal.is_(None),
    )


def analysed(study: Study) -> ColumnElement[bool]:
    return and_(took_part(study), USABLE if study.include_surplus else Participant.counted)


def list_rows(session: Session, study: Study) -> Rows:
    return stream_lists(session, study).collect()


def stream_lists(session: Session, study: Study) -> RowStream:
    """The main trials of every block. Positions have gaps where fillers and checks stand."""
    if study.imported is not None:
        raise UserError(f"“{study.slug}” was collected elsewhere, so it has no lists.")
    definition = definition_of(study)
    cells = TrialCells(definition, definition.blocks, with_answers=False)
    query = (
        select(StoredTrial.list_number, StoredTrial.position, *TRIAL_KEY)
        .where(StoredTrial.study_id == study.id, StoredTrial.kind == "main")
        .order_by(StoredTrial.list_number, StoredTrial.number)
    )
    make_cells = lru_cache(KEPT_CELLS)(cells.make_cells)
    rows = ((*row[:2], *chain(*make_cells(*row[2:]))) for row in fetch_tuples(session, query))
    return RowStream(["list", "position", *cells.leading, *cells.trailing], rows)


def response_rows(
    session: Session,
    study: Study,
    everyone: bool = False,
    every_trial: bool = False,
    block: str | None = None,
    verbatim: bool = False,
) -> Rows:
    """All the rows of `stream_responses`."""
    return stream_responses(session, study, everyone, every_trial, block, verbatim).collect()


def stream_responses(
    session: Session,
    study: Study,
    everyone: bool = False,
    every_trial: bool = False,
    block: str | None = None,
    verbatim: bool = False,
) -> RowStream:
    """The analysed participants' main trials, in `block` or else in every analysed block.

    `everyone` adds the other people, with their status, and `every_trial` adds the other blocks,
    practice, fillers and checks, with their kind. Unless `verbatim`, typed text is made safe for
    a spreadsheet.

    A trial that was not heard has no row, nor has an answer to a recording that was replaced,
    unless the researcher counts it.
    """
    if study.source == "scores":
        raise UserError(f"“{study.slug}” has only uploaded scores, and no responses.")
    definition = definition_of(study)
    blocks = list(definition.blocks) if every_trial else definition.analysed_blocks
    blocks = [definition.block_named(block)] if block else blocks
    if study.imported is not None:
        return RowStream(*UploadedData(study).response_rows(everyone))
    answers = read_answers(session, study, blocks, everyone, every_trial, verbatim)
    columns = [*answers.columns, "status"] if everyone else answers.columns
    return RowStream(columns, _spell_out_rows(answers, with_status=everyone))


def _spell_out_rows(answers: StoredAnswers, with_status: bool) -> Iterator[tuple[Any, ...]]:
    labels = {person.id: label_of(person) for person in answers.people}
    statuses = {person.id: (status_of(person),) if with_status else () for person in answers.people}
    make_cells = lru_cache(KEPT_CELLS)(answers.cells.make_cells)
    for person, list_number, number, answer, time_problem, *measures in answers.rows:
        position, trial = answers.planned.find(list_number, number)
        leading, trailing = make_cells(*trial, answer, time_problem)
        cells = (*leading, *measures, *trailing, *statuses[person])
        yield (labels[person], list_number, position, *cells)


def read_answers(
    session: Session,
    study: Study,
    blocks: Sequence[Block],
    everyone: bool = False,
    every_trial: bool = False,
    verbatim: bool = False,
) -> StoredAnswers:
    definition, blocks = definition_of(study), [each for each in blocks if each.task.column]
    cells = TrialCells(definition, blocks, True, verbatim, Coding.of(study))
    measures = _choose_measures(session, study, blocks, every_trial)
    who = took_part(study) if everyone else analysed(study)
    query = (
        select(Participant.id, *ANSWER_KEY, *measures.values())
        .join(Response, Response.participant_id == Participant.id)
        .join(
            StoredTrial,
            and_(
                StoredTrial.study_id == Participant.study_id,
                StoredTrial.list_number == Participant.list_number,
                StoredTrial.number == Response.trial_number,
            ),
        )
        .where(who, true() if every_trial else StoredTrial.kind == "main")
        .where(Response.answer != UNHEARD, StoredTrial.block.in_([each.name for each in blocks]))
        .order_by(Participant.number, Response.trial_number)
    )
    responses = fetch_tuples(session, query)
    if left_out := find_answers_left_out(session, study):
        responses = (row for row in responses if (row[0], row[2]) not in left_out)
    if "recording_version" in measures:
        responses = _name_versions(session, study, responses)
    people = session.scalars(select(Participant).where(who)).all()
    return StoredAnswers(responses, list(measures), people, PlannedTrials(session, study), cells)


def _choose_measures(
    session: Session, study: Study, blocks: Sequence[Block], every_trial: bool
) -> dict[str, Any]:
    """What is known of a response besides its answer, as far as these blocks have it."""
    columns: dict[str, Any] = {}
    if any(block.layout == "trial" for block in blocks):
        columns["milliseconds"] = case((Response.time_problem.is_(None), Response.milliseconds))
    if any(block.audio for block in blocks):
        columns["plays"] = Response.plays
    if every_trial:
        columns["kind"] = StoredTrial.kind.label("trial_kind")
    if _was_answered_before_an_edit(session, study, Response.version):
        columns[name_version_column(definition_of(study))] = Response.version
    if "plays" in columns and replaced_recordings(session, study):
        columns["recording_version"] = Response.trial_number  # `_name_versions` fills it in
    return columns


def name_version_column(definition: StudyDefinition) -> str:
    """The responses' column for the version of the page, clear of the researcher's own names."""
    names = {*definition.attribute_names, *(asked.name for asked in definition.background)}
    return "study_version" if "version" in names else "version"


def participant_rows(session: Session, study: Study) -> Rows:
    """Everyone's standing and chosen background answers: no identifier, clock time or free text."""
    if study.source == "responses":
        return UploadedData(study).participant_rows()
    fixed = ["participant", *STANDING_COLUMNS]
    reworded = _was_answered_before_an_edit(session, study, Participant.background_version)
    if reworded:
        fixed.append("background_version")
    last_reworded = _was_answered_before_an_edit(session, study, Participant.after_version)
    if last_reworded:
        fixed.append("after_version")
    definition, failed_checks = definition_of(study), count_failed_checks(session, study)
    groups = _find_groups(session, study) if definition.groups else {}
    if definition.groups:
        fixed.append("group")
    answers = list_answer_columns(definition, Coding.of(study))
    rows = [
        [
            label_of(person),
            status_of(person),
            BY_A_RESEARCHER if person.verdict == "exclude" else exclusion_of(person),
            person.list_number,
            person.answered,
            seconds_taken(person),
            failed_checks.get(person.id),
            *([person.background_version if person.background else None] if reworded else []),
            *([person.after_version] if last_reworded else []),
            *([groups.get(person.list_number)] if definition.groups else []),
            *(column.read(person.background or {}) for column in answers),
        ]
        for person in _list_people(session, study)
    ]
    return Rows([*fixed, *(column.name for column in answers)], rows)


def _find_groups(session: Session, study: Study) -> dict[int | None, str]:
    """Each list's group."""
    lists = select(StoredTrial.list_number, StoredTrial.group).filter_by(study_id=study.id)
    return {row.list_number: row.group for row in session.execute(lists.distinct())}


def free_text_rows(session: Session, study: Study) -> Rows:
    typed = [q.name for q in definition_of(study).background if q.kind == "text"]
    reworded = _was_answered_before_an_edit(session, study, Participant.background_version)
    versions = ["background_version"] if reworded else []
    last = {question.name for question in definition_of(study).questions("after")}
    rows = [
        [label_of(person), name, spreadsheet_safe(answer)]
        + (
            [person.after_version if name in last else person.background_version]
            if reworded
            else []
        )
        for person in _list_people(session, study)
        for name, answer in (person.background or {}).items()
        if name in typed and answer
    ]
    return Rows(["participant", "question", "answer", *versions], rows)


def _was_answered_before_an_edit(session: Session, study: Study, version: Mapped[Any]) -> bool:
    """Whether a table needs a column for `version`: a response's, or a background's."""
    if study.version == 1:
        return False
    earlier = select(Participant.id).where(took_part(study), version < study.version)
    if version is Response.version:
        earlier = earlier.join(Response)
    else:
        earlier = earlier.where(Participant.background.is_not(None))
    return session.scalar(earlier.limit(1)) is not None


def _name_versions(session: Session, study: Study, responses: Iterable[Any]) -> Iterator[Any]:
    """Put the versions heard in place of each row's last cell, its trial's number, and drop the
    answers to versions that are left out.
    """
    left_out = versions_left_out(session, study)
    kept = {
        (answer.participant_id, answer.trial_number): answer.version_numbers
        for answer in heard_answers(session, study)
        if left_out.isdisjoint(answer.versions)
    }
    return ((*row[:-1], kept[row[0], row[-1]]) for row in responses if (row[0], row[-1]) in kept)


def _list_people(session: Session, study: Study) -> Sequence[Participant]:
    return session.scalars(
        select(Participant).where(took_part(study)).order_by(Participant.number)
    ).all()
