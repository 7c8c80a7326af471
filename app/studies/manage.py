"""The life of a study: making or copying it, opening and closing it, and deleting it."""

import re

from anyascii import anyascii
from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import flush_log, lock, writing
from wordlikeness.db.stored_studies import definition_of, main_study_of, pilots_of
from wordlikeness.db.tables import (
    Picture,
    ProlificStudy,
    Recording,
    Researcher,
    SentForm,
    Source,
    Study,
    StudyState,
)
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.lists import build_lists
from wordlikeness.models.errors import UserError
from wordlikeness.participants.exits import refuse_shared_exits, remove_exits
from wordlikeness.participants.lifecycle import mark_cut_off
from wordlikeness.studies.credits import refuse_while_credit_waits
from wordlikeness.studies.editing import definition_columns
from wordlikeness.studies.lists import copy_rows, resize_slots, store_trials_in_pieces
from wordlikeness.studies.pieces import hidden_study, hide_study
from wordlikeness.studies.recordings import require_media
from wordlikeness.studies.removals import record_removals
from wordlikeness.studies.uploaded import public_definition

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
    refuse_shared_exits(definition)
    _refuse_taken(session, slug)
    lists = build_lists(definition) if imported is None else []
    columns = definition_columns(definition)
    with hidden_study(session, owner.id) as hidden:
        store_trials_in_pieces(hidden, lists)
        with hidden.piece():
            _refuse_taken(session, slug)
            study = session.get_one(Study, hidden.id)
            study.slug, study.source, study.imported = slug, source, imported
            for name, value in columns.items():
                setattr(study, name, value)
            session.flush()
            if lists:
                resize_slots(session, study, definition, len(lists))
    return study


def free_slug(session: Session, wanted: str) -> str:
    """A short name like `wanted` that no study has."""
    plain = anyascii(wanted)
    stem = "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:50].strip("-") or "study"
    slug, number = stem, 1
    while _is_taken(session, slug):
        number += 1
        slug = f"{stem}-{number}"
    return slug


def set_state(session: Session, study: Study, state: StudyState) -> None:
    with writing(session):
        lock(session, study)
        if study.source != "survey":
            raise UserError("A demonstration or uploaded data cannot take participants.")
        if study.state == "draft" and state != "open":
            raise UserError("This study has not been opened yet.")
        if state == "open" and (main := main_study_of(session, study)):
            raise UserError(f"This is a pilot that was set aside. Open {main.slug} instead.")
        if state == "open":
            require_media(session, study, definition_of(study))
        if state == "closed":
            mark_cut_off(session, study)
        study.state = state


def set_surplus_analysed(session: Session, study: Study, analysed: bool) -> None:
    with writing(session):
        study.include_surplus = analysed


def copy_study(session: Session, study: Study, owner: Researcher) -> Study:
    """A draft with the same definition, media and lexicon, but no participants or exits."""
    slug = free_slug(session, f"{study.slug}-copy")
    copy = create_study(session, slug, remove_exits(public_definition(study)), owner)
    with writing(session):
        copy.lexicon_id, copy.model_options = study.lexicon_id, study.model_options
        copy.outside_predictions = study.outside_predictions
        for table in (Recording, Picture):
            copy_rows(session, table, study.id, copy.id)
    return copy


def delete_study(session: Session, study: Study) -> None:
    with writing(session):
        lock(session, study)
        if study.state in ("open", "paused"):
            raise UserError("Close the study before you delete it.")
        if session.scalar(select(ProlificStudy.id).filter_by(study_id=study.id, status="ACTIVE")):
            raise UserError("Prolific is still sending people. Stop the study there first.")
        refuse_while_credit_waits(session, study)
        record_removals(session)
        hidden = []
        for doomed in (*pilots_of(session, study), study):
            # The form that made it can then make another, and leads to no missing page.
            address = f"/studies/{doomed.slug}/"
            its_forms = (SentForm.led_to + "/").contains(address, autoescape=True)
            session.execute(delete(SentForm).where(its_forms))
            hidden.append(hide_study(session, doomed))
    for each in hidden:
        each.erase()
    flush_log(session)


def _refuse_taken(session: Session, slug: str) -> None:
    if _is_taken(session, slug):
        raise UserError(f"There is already a study called “{slug}”.")


def _is_taken(session: Session, slug: str) -> bool:
    return bool(session.scalar(select(exists().where(func.lower(Study.slug) == slug.lower()))))
