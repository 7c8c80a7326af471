"""Withdrawals and erasures outlast a restore: going back to a backup never brings one back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from wordlikeness.db import backup
from wordlikeness.db.engine import upsert, writing
from wordlikeness.db.stored_studies import is_frozen, main_study_of
from wordlikeness.db.tables import Participant, Pilot, Removal, Study
from wordlikeness.participants.lifecycle import withdraw
from wordlikeness.studies.erasure import erase_personal_data
from wordlikeness.studies.uploaded import UploadedData, lock_data, store_erasure

ID_ERASED = "id erased"

Removed = tuple[datetime, str, str]  # as in the table
Digests = dict[datetime, dict[str, list[str]]]  # each uploaded study's `Details.digests`


def restore_backup(session: Session, file: Path, replace: bool, safe_folder: Path) -> str:
    """Restore a backup, repeat the removals made since, and say what happened."""
    with writing(session):
        backup.lock_all_tables(session)  # first, so that no withdrawal slips in unseen
        removals = {*_removals_in_studies(session), *_recorded(session)}
        # People are known here by their numbers, so none may be given out again.
        numbered = [
            *session.execute(select(Study.created_at, Study.participants_numbered)),
            *((created_at, int(who)) for created_at, who, _ in removals if who.isdecimal()),
        ]
        pilots = _count_pilots(session)
        digests = {s.created_at: UploadedData(s).details.digests for s in _list_uploaded(session)}
        summary = backup.restore(session, file, replace, safe_folder)
        for created_at, highest in numbered:
            lower = (Study.created_at == created_at) & (Study.participants_numbered < highest)
            session.execute(update(Study).where(lower).values(participants_numbered=highest))
        _record(session, removals)
        repeated = {each[:2] for each in sorted(removals) if _repeat(session, *each, digests)}
        rejoined = _pause_where_pilots_rejoin(session, pilots)
    if not numbered:
        return (
            f"Restored {file} ({summary}). This database held no study, so it cannot know who has "
            "withdrawn or been erased since that backup: erase them again."
        )
    report = f"Restored {file} ({summary}). Withdrawals and erasures made again: {len(repeated):,}."
    for slug in rejoined:
        report += (
            f" The backup is from before the pilot of {slug} was set aside, so those people are in "
            "its results again. It takes nobody until you open it: set them aside first."
        )
    return report


def _count_pilots(session: Session) -> Counter[datetime]:
    """By the study's time of creation, which is the same in any backup."""
    mains = select(Study.created_at).join(Pilot, Pilot.main_study_id == Study.id)
    return Counter(session.scalars(mains))


def _pause_where_pilots_rejoin(session: Session, pilots: Counter[datetime]) -> list[str]:
    """Such a study is also back at its uncorrected design, and must not go on collecting in it."""
    undone = pilots - _count_pilots(session)
    slugs = []
    for study in session.scalars(select(Study).where(Study.created_at.in_(undone))).all():
        session.refresh(study)
        if is_frozen(session, study) and not main_study_of(session, study):
            slugs.append(study.slug)
            if study.state == "open":
                study.state = "paused"
    return slugs


def record_removals(session: Session) -> None:
    """Call before deleting a study, since a restore can bring the study back."""
    _record(session, set(_removals_in_studies(session)))


def _removals_in_studies(session: Session) -> Iterator[Removed]:
    people = select(Study.created_at, Participant.number).join(Participant)
    people = people.where(Participant.number.is_not(None))
    left = people.add_columns(Participant.withdrawal).where(Participant.withdrawal.is_not(None))
    for created_at, number, how in session.execute(left).all():
        yield created_at, str(number), how
    for created_at, number in session.execute(people.where(Participant.code == "")).all():
        yield created_at, str(number), ID_ERASED
    for study in _list_uploaded(session):
        for label in UploadedData(study).details.erased:
            yield study.created_at, label, "erased"


def _list_uploaded(session: Session) -> Sequence[Study]:
    return session.scalars(select(Study).where(Study.source == "responses")).all()


def _recorded(session: Session) -> list[Removed]:
    return [(row.study_created_at, row.who, row.how) for row in session.scalars(select(Removal))]


def _record(session: Session, removals: set[Removed]) -> None:
    # A return at the recruiter can be taken back, so only the study itself can tell of it.
    lasting = [removal for removal in removals if removal[2] != "returned"]
    columns = Removal.__table__.columns.keys()
    if rows := [dict(zip(columns, removal, strict=True)) for removal in lasting]:
        session.connection().execute(upsert(session, Removal).on_conflict_do_nothing(), rows)


def _repeat(session: Session, created_at: datetime, who: str, how: Any, digests: Digests) -> bool:
    """Whether there was anything to remove."""
    # A pilot that was set aside shares its study's time of creation and its numbering.
    of_study = Study.created_at == created_at
    if not who.isdecimal():
        study = session.scalar(select(Study).where(of_study))
        if study is None or (data := lock_data(session, study)).status_of(who) == "erased":
            return False
        # Also in a backup from before they were added, so that they cannot be added again.
        known = data.digest_everyone().get(who) or digests.get(created_at, {}).get(who)
        store_erasure(session, data, who, known)
        return who in data.details.ids
    found = select(Participant).join(Study).where(of_study, Participant.number == int(who))
    person = session.scalar(found)
    if person is None or person.withdrawal == how:
        return False
    if how == ID_ERASED:
        had_one = bool(person.code)
        person.recruiter_id, person.id_digest, person.code = None, None, ""
        return had_one
    if how == "erased":
        erase_personal_data(session, person)
        return True
    if person.withdrawal in ("withdrew", "erased"):
        return False
    if how == "returned":
        person.recruiter_status = "RETURNED"
    withdraw(session, person, how)
    return True
