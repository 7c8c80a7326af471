"""Changing a stored study's definition."""

import hashlib
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, is_frozen, list_count
from wordlikeness.db.tables import PastVersion, Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.lists import build_lists
from wordlikeness.design.study_file import checked_definition, write_study_file
from wordlikeness.design.wording import reworded_parts
from wordlikeness.models.errors import UserError
from wordlikeness.participants.exits import refuse_shared_exits
from wordlikeness.participants.lifecycle import apply_rules_to_all
from wordlikeness.studies.lists import discard_lists, resize_slots, store_lists
from wordlikeness.studies.recordings import require_recordings


class StudyChanged(UserError):
    """Another save, or the first consent, came between reading the study and writing it."""

    def __init__(self) -> None:
        super().__init__("The study changed while this was being saved. Please save it again.")


def change_study(session: Session, study: Study, **changes: Any) -> None:
    """Replace some fields of the definition. They are checked as a study file's are."""
    revise_study(session, study, checked_definition(definition_of(study).model_dump() | changes))


def revise_study(
    session: Session,
    study: Study,
    definition: StudyDefinition,
    based_on: StudyDefinition | None = None,
) -> None:
    """Store a new definition. Lists are rebuilt only while nobody has taken part.

    After that, a change to anything that participants read begins a new version.
    `based_on` is the definition that it was made from, if that was read in an earlier transaction.
    """
    before, frozen = study.fingerprint, is_frozen(session, study)
    old = definition_of(study)
    if based_on is not None and based_on != old:
        raise StudyChanged
    refuse_shared_exits(definition, old)
    lists = None
    if frozen:
        _refuse_frozen_changes(old, definition)
        definition = _keep_list_count(old, definition, list_count(session, study))
    elif study.imported is None and _list_sources(old) != _list_sources(definition):
        lists = build_lists(definition)  # this can be slow, so it is done before the lock is taken
    if study.state == "open":
        require_recordings(session, study, definition)
    columns = definition_columns(definition)
    reworded = frozen and reworded_parts(old, definition)
    with writing(session):
        lock(session, study)
        if (study.fingerprint, is_frozen(session, study)) != (before, frozen):
            raise StudyChanged
        if reworded:
            _begin_version(session, study)
        for name, value in columns.items():
            setattr(study, name, value)
        if lists is not None:
            discard_lists(session, study)
            store_lists(session, study, definition, lists)
        elif frozen:
            resize_slots(session, study, definition, list_count(session, study))
            if (old.rules, old.background) != (definition.rules, definition.background):
                apply_rules_to_all(session, study, definition)


def definition_columns(definition: StudyDefinition) -> dict[str, str]:
    """What a study's row holds of its definition."""
    study_file = write_study_file(definition)
    fingerprint = hashlib.sha256(study_file.encode()).hexdigest()
    return {"title": definition.title, "study_file": study_file, "fingerprint": fingerprint}


def _keep_list_count(old: StudyDefinition, new: StudyDefinition, lists: int) -> StudyDefinition:
    """Pin the number of sampled lists, where it would otherwise follow the participants wanted."""
    unchanged = (old.participants, old.design) == (new.participants, new.design)
    if unchanged or new.design.kind not in ("subsets", "sampled_pairs"):
        return new
    if new.design.lists not in (None, old.design.lists, lists):
        raise UserError("People have taken part, so the number of lists cannot change.")
    return new.model_copy(update={"design": new.design.model_copy(update={"lists": lists})})


def _begin_version(session: Session, study: Study) -> None:
    past = {"study_file": study.study_file, "fingerprint": study.fingerprint}
    session.add(PastVersion(study_id=study.id, number=study.version, **past))
    study.version += 1


def _list_sources(definition: StudyDefinition) -> dict[str, Any]:
    """All of a definition that may bear on its lists, or on the answers that they allow."""
    unrelated = {"title", "description", "language", "direction", "texts", "levels"}
    unrelated |= {"background", "rules", "recruiters", "open_link"}
    return definition.model_dump(exclude=unrelated)


def _refuse_frozen_changes(old: StudyDefinition, new: StudyDefinition) -> None:
    before, after = _frozen_parts(old), _frozen_parts(new)
    if changed := [name for name in before if before[name] != after[name]]:
        raise UserError(
            f"People have taken part, so the study's {' and '.join(changed)} cannot change. "
            "If that was a pilot, set it aside under Recruit; otherwise copy the study."
        )


def _frozen_parts(definition: StudyDefinition) -> dict[str, Any]:
    design = definition.design
    return {
        "items": [(item.name, item.recording) for item in definition.items],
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
        "background questions' names and stored answers": [
            (question.name, list(question.options)) for question in definition.background
        ],
    }
