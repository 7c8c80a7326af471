"""What participants heard: which version of each recording, and which ones failed to play."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, select
from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import (
    Participant,
    Playback,
    Recording,
    ReplacedRecording,
    Response,
    StoredTrial,
    Study,
)
from wordlikeness.design.definition import UNHEARD, StudyDefinition
from wordlikeness.design.presentation import present_trial
from wordlikeness.studies.recordings import recording_ids, recordings_of


class Version(NamedTuple):
    recording_id: int
    number: int


class HeardAnswer(NamedTuple):
    participant_id: int
    trial_number: int
    versions: tuple[Version, ...]  # one for each recording that the trial plays

    @property
    def version_numbers(self) -> str:
        return " ".join(str(version.number) for version in self.versions)


@dataclass(frozen=True)
class SoundTrouble:
    broken: list[Recording]  # in use, but stored before uploads were decoded
    failures: Counter[str]  # for each stimulus, the people for whom a trial with it failed
    skips: Counter[str]  # and those who went on without answering
    people: int

    def __bool__(self) -> bool:
        return bool(self.broken or self.people)


def replaced_recordings(session: Session, study: Study) -> Sequence[ReplacedRecording]:
    return session.scalars(
        select(ReplacedRecording)
        .join(Recording)
        .where(Recording.study_id == study.id)
        .order_by(Recording.name, ReplacedRecording.version)
    ).all()


def versions_left_out(session: Session, study: Study) -> set[Version]:
    """The replaced versions whose answers enter no result."""
    replaced = replaced_recordings(session, study)
    return {Version(old.recording_id, old.version) for old in replaced if not old.answers_count}


def heard_answers(
    session: Session, study: Study, *only: ColumnElement[bool]
) -> Iterator[HeardAnswer]:
    """Each answer of an audio study. One that names no version was given to the present one."""
    definition = definition_of(study)
    matched = recording_ids(session, study, definition)
    played = cache(partial(_list_played, definition))
    present = {found: stored.version for found, stored in recordings_of(session, study).items()}
    answers = select_with_trials(study, Response).add_columns(Response.recordings)
    for who, number, trial, named in session.execute(
        answers.where(Response.answer != UNHEARD, *only)
    ):
        ids = [found for name in played(trial) if (found := matched.get(name))]
        numbers = [int(part) for part in (named or "").split()]
        if len(numbers) != len(ids):
            numbers = [present[found] for found in ids]
        yield HeardAnswer(who, number, tuple(map(Version, ids, numbers)))


def count_answers_by_version(session: Session, study: Study) -> Counter[Version]:
    return Counter(
        version for answer in heard_answers(session, study) for version in set(answer.versions)
    )


def find_sound_trouble(session: Session, study: Study) -> SoundTrouble:
    """The recordings that cannot be played at all, and those that failed for somebody."""
    definition = definition_of(study)
    if definition.audio is None:
        return SoundTrouble([], Counter(), Counter(), 0)
    used = set(recording_ids(session, study, definition).values())
    stored = recordings_of(session, study).values()
    broken = [recording for recording in stored if recording.problem and recording.id in used]
    skipped = session.execute(
        select_with_trials(study, Response).where(Response.answer == UNHEARD)
    ).all()
    failed = session.execute(select_with_trials(study, Playback).where(Playback.failed > 0)).all()
    troubled = [*failed, *skipped]  # the report of a failure may itself have been lost
    people = len({row.participant_id for row in troubled})
    failures, skips = (_count_people(definition, rows) for rows in (troubled, skipped))
    return SoundTrouble(broken, failures, skips, people)


def _list_played(definition: StudyDefinition, trial: StoredTrial) -> list[str]:
    return present_trial(definition, trial.planned).recordings


def _count_people(definition: StudyDefinition, rows: Sequence[Any]) -> Counter[str]:
    people = defaultdict(set)
    for row in rows:
        for stimulus in _list_played(definition, row.StoredTrial):
            people[stimulus].add(row.participant_id)
    return Counter({stimulus: len(ids) for stimulus, ids in people.items()})


def select_with_trials(
    study: Study, table: type[Response] | type[Playback]
) -> Select[int, int, StoredTrial]:
    """The table's rows for real participants, each with its trial."""
    its_trial = and_(
        StoredTrial.study_id == Participant.study_id,
        StoredTrial.list_number == Participant.list_number,
        StoredTrial.number == table.trial_number,
    )
    return (
        select(table.participant_id, table.trial_number, StoredTrial)
        .join_from(table, Participant)
        .join(StoredTrial, its_trial)
        .where(Participant.study_id == study.id, Participant.number.is_not(None))
    )
