"""Creating a study, changing it, and opening and closing it."""

import hashlib
import re
import unicodedata
from typing import Any

from sqlalchemy import delete, exists, func, insert, literal, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, is_frozen, list_count
from wordlikeness.db.tables import (
    Participant,
    Recording,
    Researcher,
    Slot,
    Source,
    StoredTrial,
    Study,
    StudyState,
)
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.lists import Trial, build_lists, slot_lists
from wordlikeness.design.study_file import checked_definition, write_study_file
from wordlikeness.models.errors import UserError
from wordlikeness.participants.standing import apply_rules_to_all
from wordlikeness.studies.recordings import require_recordings

SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")


def create_study(
    session: Session,
    slug: str,
    definition: StudyDefinition,
    owner: Researcher,
    source: Source = "survey",
    imported: str | None = None,
) -> Study:
    if not SLUG.fullmatch(slug):
        raise UserError(
            "A study's short name is part of its link, so it may have only the letters a to z, "
            "digits and hyphens, and at most 60 of them."
        )
    lists = build_lists(definition) if imported is None else []
    columns = _columns(definition)
    with writing(session):
        if _is_taken(session, slug):
            raise UserError(f"There is already a study called “{slug}”.")
        study = Study(slug=slug, owner_id=owner.id, source=source, imported=imported, **columns)
        session.add(study)
        session.flush()
        _store_lists(session, study, definition, lists)
    return study


def free_slug(session: Session, wanted: str) -> str:
    """A short name like `wanted` that no study has."""
    plain = unicodedata.normalize("NFD", wanted).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:50].strip("-") or "study"
    slug, number = stem, 1
    while _is_taken(session, slug):
        number += 1
        slug = f"{stem}-{number}"
    return slug


def revise_study(session: Session, study: Study, definition: StudyDefinition) -> None:
    """Store a new definition. Lists are rebuilt only while nobody has taken part."""
    before, frozen = study.fingerprint, is_frozen(session, study)
    old = definition_of(study)
    lists = None
    if frozen:
        _refuse_frozen_changes(old, definition)
        if definition.design.kind in ("subsets", "sampled_pairs"):
            # Their number would otherwise follow the participants wanted.
            pinned = definition.design.model_copy(update={"lists": list_count(session, study)})
            definition = definition.model_copy(update={"design": pinned})
    elif study.imported is None:
        lists = build_lists(definition)
    if study.state == "open":
        require_recordings(session, study, definition)
    columns = _columns(definition)
    with writing(session):
        lock(session, study)
        if (study.fingerprint, is_frozen(session, study)) != (before, frozen):
            raise UserError("The study changed while this was being saved. Please save it again.")
        for name, value in columns.items():
            setattr(study, name, value)
        if lists is not None:
            for table in (Participant, Slot, StoredTrial):  # the only participants are previews
                session.execute(delete(table).where(table.study_id == study.id))
            _store_lists(session, study, definition, lists)
        elif frozen:
            _resize(session, study, definition, list_count(session, study))
            if (old.rules, old.background) != (definition.rules, definition.background):
                apply_rules_to_all(session, study, definition)


def change_study(session: Session, study: Study, **changes: Any) -> None:
    """Replace some fields of the definition. They are checked as a study file's are."""
    revise_study(session, study, checked_definition(definition_of(study).model_dump() | changes))


def set_state(session: Session, study: Study, state: StudyState) -> None:
    with writing(session):
        lock(session, study)
        if study.source != "survey":
            raise UserError("A demonstration or uploaded data cannot take participants.")
        if study.state == "draft" and state != "open":
            raise UserError("This study has not been opened yet.")
        if state == "open":
            require_recordings(session, study, definition_of(study))
        study.state = state


def copy_study(session: Session, study: Study, owner: Researcher) -> Study:
    """A draft with the same definition, recordings and lexicon, and no participants."""
    slug = free_slug(session, f"{study.slug}-copy")
    copy = create_study(session, slug, definition_of(study), owner)
    with writing(session):
        copy.lexicon_id, copy.model_options = study.lexicon_id, study.model_options
        copy.outside_predictions = study.outside_predictions
        kept = [Recording.name, Recording.media_type, Recording.content]
        originals = select(literal(copy.id), *kept).where(Recording.study_id == study.id)
        session.execute(insert(Recording).from_select([Recording.study_id, *kept], originals))
    return copy


def delete_study(session: Session, study: Study) -> None:
    with writing(session):
        lock(session, study)
        if study.state in ("open", "paused"):
            raise UserError("Close the study before you delete it.")
        session.execute(delete(Participant).where(Participant.study_id == study.id))
        session.delete(study)


def _is_taken(session: Session, slug: str) -> bool:
    return bool(session.scalar(select(exists().where(func.lower(Study.slug) == slug.lower()))))


def _columns(definition: StudyDefinition) -> dict[str, str]:
    study_file = write_study_file(definition)
    fingerprint = hashlib.sha256(study_file.encode()).hexdigest()
    return {"title": definition.title, "study_file": study_file, "fingerprint": fingerprint}


def _store_lists(
    session: Session, study: Study, definition: StudyDefinition, lists: list[list[Trial]]
) -> None:
    if not lists:
        return
    practice = len(definition.practice)
    rows = [
        {
            "study_id": study.id,
            "list_number": list_number,
            "number": number,
            "position": number if number <= practice else number - practice,
            "kind": trial.kind,
            "first": trial.stimuli[0],
            "second": trial.stimuli[1] if trial.stimuli[1:] else None,
            "check_index": trial.check,
        }
        for list_number, trials in enumerate(lists, 1)
        for number, trial in enumerate(trials, 1)
    ]
    session.connection().execute(insert(StoredTrial), rows)
    _resize(session, study, definition, len(lists))


def _resize(session: Session, study: Study, definition: StudyDefinition, lists: int) -> None:
    """Give the study a slot for each participant that it wants."""
    wanted = definition.participants or lists
    spare = (Slot.study_id == study.id) & (Slot.number > wanted)
    if session.scalar(select(exists().where(spare, Participant.slot_id == Slot.id))):
        raise UserError("The number of participants cannot fall below the places handed out.")
    session.execute(delete(Slot).where(spare))
    present = session.execute(select(func.count()).where(Slot.study_id == study.id)).scalar_one()
    session.add_all(
        Slot(study_id=study.id, number=number, list_number=index + 1)
        for number, index in enumerate(slot_lists(definition, lists, wanted), 1)
        if number > present
    )


def _refuse_frozen_changes(old: StudyDefinition, new: StudyDefinition) -> None:
    before, after = _frozen_parts(old), _frozen_parts(new)
    if changed := [name for name in before if before[name] != after[name]]:
        raise UserError(
            f"People have taken part, so the study's {' and '.join(changed)} cannot change. "
            "Copy the study to run another version."
        )


def _frozen_parts(definition: StudyDefinition) -> dict[str, Any]:
    design = definition.design
    return {
        "items": [(item.name, item.text, item.recording) for item in definition.items],
        "lists": [
            design.model_dump(exclude={"lists"}),
            definition.seed,
            [
                (
                    item.attributes.get(design.set_column),
                    item.attributes.get(design.condition_column),
                )
                for item in definition.items
            ],
        ],
        "scale": definition.scale,
        "layout": (definition.layout, definition.audio),
        "practice, fillers or checks": (definition.practice, definition.fillers, definition.checks),
        "background questions": [
            (question.name, list(question.options)) for question in definition.background
        ],
    }
