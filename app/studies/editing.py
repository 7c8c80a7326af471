"""Changing a stored study's definition."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, is_frozen, list_count, stored_lists
from wordlikeness.db.tables import Study
from wordlikeness.db.versions import begin_version
from wordlikeness.design.definition import Block, StudyDefinition
from wordlikeness.design.language_change import follow_language
from wordlikeness.design.lists import build_block_lists, build_lists
from wordlikeness.design.presentation import Trial
from wordlikeness.design.study_file import changed_definition, write_study_file
from wordlikeness.design.texts import Texts
from wordlikeness.design.wording import reworded_parts
from wordlikeness.models.errors import UserError
from wordlikeness.participants.exits import refuse_shared_exits
from wordlikeness.participants.lifecycle import apply_rules_to_all
from wordlikeness.studies.lists import (
    discard_slots,
    replace_trials,
    resize_slots,
    store_trials_in_pieces,
)
from wordlikeness.studies.pieces import HiddenStudy, hidden_study
from wordlikeness.studies.recordings import require_media


class StudyChanged(UserError):
    """Another save, or the first consent, came between reading the study and writing it."""

    def __init__(self) -> None:
        super().__init__("The study changed while this was being saved. Please save it again.")


def change_study(session: Session, study: Study, **changes: Any) -> None:
    """Replace some fields of the definition. They are checked as a study file's are."""
    revise_study(session, study, changed_definition(definition_of(study), changes))


def revise_study(
    session: Session,
    study: Study,
    definition: StudyDefinition,
    based_on: StudyDefinition | None = None,
) -> None:
    """Store a new definition. Lists are rebuilt only while nobody has taken part.

    Until then, too, the default texts follow a change of language. After that, a change to
    anything that participants read begins a new version.
    `based_on` is the definition that it was made from, if that was read in an earlier transaction.
    """
    before, frozen = study.fingerprint, is_frozen(session, study)
    old = definition_of(study)
    if based_on is not None and based_on != old:
        raise StudyChanged
    refuse_shared_exits(definition, old)
    if not frozen:
        definition = follow_language(old, definition)
    lists = None
    if frozen:
        _refuse_frozen_changes(old, definition)
        definition = _keep_list_counts(old, definition)
    elif study.imported is None and _list_sources(old) != _list_sources(definition):
        lists = build_lists(definition)  # this can be slow, so it is done before the lock is taken
    if study.state == "open":
        require_media(session, study, definition)
    columns = definition_columns(definition)
    reworded = frozen and reworded_parts(old, definition)
    with _stage_lists(session, study, lists) as staged, writing(session):
        lock(session, study)
        if (study.fingerprint, is_frozen(session, study)) != (before, frozen):
            raise StudyChanged
        if reworded:
            begin_version(session, study)
        for name, value in columns.items():
            setattr(study, name, value)
        if lists is not None:
            discard_slots(session, study)
            if staged:
                replace_trials(session, study, staged)
            if lists:
                resize_slots(session, study, definition, len(lists))
        elif frozen:
            resize_slots(session, study, definition, list_count(session, study))
            if _rule_sources(old) != _rule_sources(definition):
                apply_rules_to_all(session, study, definition)


@contextmanager
def _stage_lists(
    session: Session, study: Study, lists: list[list[Trial]] | None
) -> Iterator[HiddenStudy | None]:
    """A hidden study that holds the new lists, unless they are those that the study has."""
    if lists is None or lists == stored_lists(session, study):
        yield None
        return
    with hidden_study(session, study.owner_id) as hidden:
        store_trials_in_pieces(hidden, lists)
        with hidden.piece():
            yield hidden
    hidden.erase()


def pin_default_texts(session: Session) -> None:
    """Write into each study that has been opened the texts that an upgrade has added.

    Otherwise a later release's catalogue would reword them while it runs.
    """
    opened = select(Study).where(Study.source == "survey", Study.state != "draft")
    for study in session.scalars(opened).all():
        if all(f"\n{name} = " in study.study_file for name in Texts.model_fields):
            continue
        # One study that cannot be read must not keep the others from being served.
        with suppress(UserError), writing(session):
            lock(session, study)
            for name, value in definition_columns(definition_of(study)).items():
                setattr(study, name, value)


def definition_columns(definition: StudyDefinition) -> dict[str, str]:
    """What a study's row holds of its definition."""
    study_file = write_study_file(definition)
    fingerprint = hashlib.sha256(study_file.encode()).hexdigest()
    return {"title": definition.title, "study_file": study_file, "fingerprint": fingerprint}


def _keep_list_counts(old: StudyDefinition, new: StudyDefinition) -> StudyDefinition:
    """Pin the numbers of sampled lists, where they would follow the participants wanted."""
    blocks = []
    for before, block in zip(old.blocks, new.blocks, strict=True):
        unchanged = (old.participants, before.design) == (new.participants, block.design)
        if block.design.is_sampled and not unchanged:
            counts = {len(build_block_lists(old, before, g)) for g in old.groups_of(before)}
            if block.design.lists not in (None, *counts):
                raise UserError("People have taken part, so the number of lists cannot change.")
            pinned = counts.pop() if len(counts) == 1 else None
            design = block.design.model_copy(update={"lists": pinned})
            block = block.model_copy(update={"design": design})
        blocks.append(block)
    return new.model_copy(update={"blocks": tuple(blocks)})


def _rule_sources(definition: StudyDefinition) -> object:
    return definition.rules, definition.background, [b.analysed for b in definition.blocks]


def _list_sources(definition: StudyDefinition) -> dict[str, Any]:
    """All of a definition that may bear on its lists, or on the answers that they allow."""
    unrelated = {"title", "description", "language", "direction", "texts", "levels"}
    unrelated |= {"background", "rules", "recruiters", "open_link", "require_javascript"}
    return definition.model_dump(exclude=unrelated)


def _refuse_frozen_changes(old: StudyDefinition, new: StudyDefinition) -> None:
    before, after = _frozen_parts(old), _frozen_parts(new)
    if changed := [name for name in before if before[name] != after[name]]:
        if changed[0] in ("items", "blocks or groups"):  # the rest follows from these
            del changed[1:]
        raise UserError(
            f"People have taken part, so the study's {' and '.join(changed)} cannot change. "
            "If that was a pilot, set it aside under Recruit; otherwise copy the study."
        )


def _frozen_parts(definition: StudyDefinition) -> dict[str, Any]:
    """Of a block, only `analysed`, `instructions` and the wording of `prompt` can change."""

    def of_blocks(*keys: str) -> list[list[Any]]:
        return [[getattr(block, key) for key in keys] for block in definition.blocks]

    fixed = definition.fixed_columns
    return {
        "items": [(item.name, item.recording) for item in definition.items],
        "blocks or groups": [
            of_blocks("name", "groups", "only"),
            definition.groups,
            definition.counterbalance,
        ],
        "lists": [
            [block.design.model_dump(exclude={"lists"}) for block in definition.blocks],
            of_blocks("repeat"),
            definition.seed,
        ],
        "columns that choose items, keys or media": [
            [item.cells.get(column, "") for column in fixed[1:]] for item in definition.items
        ],
        "task, options or scale": [_task_of(block) for block in definition.blocks],
        "right answers or feedback": of_blocks("correct", "feedback"),
        "layout": of_blocks("layout", "audio"),
        "timing or media": [
            of_blocks("timing", "recordings", "picture"),
            definition.headphone_check,
        ],
        "practice, fillers or checks": of_blocks("practice", "fillers", "checks"),
        "background questions' names and stored answers": [
            (question.name, question.kind, question.when, list(question.options))
            for question in definition.background
        ],
    }


def _task_of(block: Block) -> object:
    """With the order of its options, which two equal tables need not share."""
    return block.task.name, block.task.model_dump(), block.task.answers
