"""Reading a stored study: its definition, its lists and who may see it."""

import threading
from collections.abc import Collection, Sequence
from functools import cache
from itertools import groupby

from cachetools import LRUCache, cached
from sqlalchemy import CompoundSelect, Select, exists, func, literal, or_, select
from sqlalchemy.orm import Session

from wordlikeness.db.tables import (
    Participant,
    PastVersion,
    Pilot,
    Researcher,
    Share,
    StoredTrial,
    Study,
)
from wordlikeness.db.tables.studies import plan_trial
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.presentation import Trial
from wordlikeness.design.study_file import read_study_file
from wordlikeness.models.errors import UserError

_PLANNED_COLUMNS = (
    *(StoredTrial.kind, StoredTrial.first, StoredTrial.second, StoredTrial.check_index),
    *(StoredTrial.block, StoredTrial.group, StoredTrial.options),
)

IS_WHOLE = Study.source != "unfinished"  # neither being written nor being deleted
_PARSED: LRUCache[str, StudyDefinition] = LRUCache(32)


@cached(_PARSED, key=lambda study: study.fingerprint, condition=threading.Condition())
def definition_of(study: Study | PastVersion) -> StudyDefinition:
    """Parsed once in each process, since every answer is checked against it."""
    name = study.slug if isinstance(study, Study) else f"Version {study.number}"
    return read_study_file(study.study_file.encode(), name)


def is_parsed(study: Study) -> bool:
    """Whether `definition_of` has this study at hand."""
    return study.fingerprint in _PARSED


def lock_study(session: Session, study_id: int) -> Study | None:
    """As `engine.lock`, for a study that has not been read. None if it has been deleted."""
    locking = {"key_share": True}
    study = session.get(Study, study_id, with_for_update=locking, populate_existing=True)
    return study if study and study.source != "unfinished" else None


def study_named(session: Session, slug: str) -> Study:
    if study := session.scalar(select(Study).where(IS_WHOLE, Study.slug == slug)):
        return study
    slugs = select(Study.slug).where(IS_WHOLE).order_by(Study.slug)
    known = ", ".join(session.scalars(slugs)) or "none"
    raise UserError(f"There is no study called “{slug}”. Studies here: {known}.")


def studies_of(researcher: Researcher) -> Select[Study]:
    """Those that the researcher owns, or that have been shared with them, with their pilots."""
    shared = select(Share.study_id).where(Share.researcher_id == researcher.id)
    pilots = select(Pilot.study_id).where(Pilot.main_study_id.in_(shared))
    mine = or_(Study.owner_id == researcher.id, Study.id.in_(shared), Study.id.in_(pilots))
    return select(Study).where(IS_WHOLE, mine)


def pilots_of(session: Session, study: Study) -> list[Study]:
    pilots = select(Study).join(Pilot, Pilot.study_id == Study.id).order_by(Study.id)
    return list(session.scalars(pilots.where(Pilot.main_study_id == study.id)))


def main_study_of(session: Session, study: Study) -> Study | None:
    """The study that this one is a pilot of, if it is one."""
    main = select(Study).join(Pilot, Pilot.main_study_id == Study.id)
    return session.scalar(main.where(Pilot.study_id == study.id))


def with_pilots(study: Study) -> CompoundSelect[int]:
    """The IDs of the study and its pilots, which hold everyone who came through its link."""
    pilots = select(Pilot.study_id).where(Pilot.main_study_id == study.id)
    return pilots.union_all(select(literal(study.id)))


def trials_of(session: Session, study: Study, list_number: int) -> Sequence[StoredTrial]:
    return session.scalars(
        select(StoredTrial)
        .where(StoredTrial.study_id == study.id, StoredTrial.list_number == list_number)
        .order_by(StoredTrial.number)
    ).all()


def stored_lists(session: Session, study: Study) -> list[list[Trial]]:
    return list(read_lists(session, study).values())


def read_lists(
    session: Session, study: Study, numbers: Collection[int] | None = None
) -> dict[int, list[Trial]]:
    """The lists with these numbers, or all of them, by number."""
    query = (
        select(StoredTrial.list_number, *_PLANNED_COLUMNS)
        .where(StoredTrial.study_id == study.id)
        .order_by(StoredTrial.list_number, StoredTrial.number)
    )
    if numbers is None:
        query = query.execution_options(yield_per=5000)
    else:
        query = query.where(StoredTrial.list_number.in_(numbers))
    by_list = groupby(session.execute(query), lambda row: row[0])
    make_trial = cache(plan_trial)  # most trials are in many lists
    return {number: [make_trial(*row[1:]) for row in rows] for number, rows in by_list}


def list_count(session: Session, study: Study) -> int:
    last = select(func.max(StoredTrial.list_number)).where(StoredTrial.study_id == study.id)
    return session.scalar(last) or 0


def is_frozen(session: Session, study: Study) -> bool:
    """Whether anyone has taken part, after which items, lists and scale stay as they are."""
    anyone = exists().where(Participant.study_id == study.id, Participant.number.is_not(None))
    anyone = anyone.where(Participant.withdrawal.is_distinct_from("erased"))
    return bool(session.scalar(select(anyone)))
