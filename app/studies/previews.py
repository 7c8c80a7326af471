"""Previews. Each link belongs to the researcher who asked for it, and ends with their access."""

import secrets

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import definition_of, trials_of, with_pilots
from wordlikeness.db.tables import Participant, Preview, Researcher, Response, Study
from wordlikeness.design.parts import MISSED
from wordlikeness.models.errors import UserError
from wordlikeness.participants.allocation import hand_out_list
from wordlikeness.participants.entry import start_preview
from wordlikeness.participants.progress import find_list_groups
from wordlikeness.studies.recordings import require_media


def preview_study(session: Session, study: Study, researcher: Researcher) -> Participant:
    if study.imported is not None:
        raise UserError("This study was collected elsewhere, so there is no survey to preview.")
    require_media(session, study, definition_of(study))
    with writing(session):
        participant = start_preview(session, study)
        session.flush()
        session.add(Preview(participant_id=participant.id, researcher_id=researcher.id))
    return participant


def preview_part(
    session: Session,
    study: Study,
    researcher: Researcher,
    block: str = "",
    group: str = "",
    list_number: int | None = None,
) -> Participant:
    """A preview that begins at a block, or at the first. What is not given is drawn at random."""
    with writing(session):
        participant = preview_study(session, study, researcher)
        list_number = _choose_list(session, study, block, group, list_number)
        hand_out_list(session, participant, preview_list=list_number)
        blocks = [trial.block for trial in trials_of(session, study, list_number)]
        participant.answered = blocks.index(block) if block else 0
        session.add_all(
            Response(
                participant_id=participant.id, trial_number=n, answer=MISSED, sequence=0, visit=""
            )
            for n in range(1, participant.answered + 1)
        )
    return participant


def _choose_list(session: Session, study: Study, block: str, group: str, number: int | None) -> int:
    groups = find_list_groups(session, study)
    if number:
        if number not in groups:
            raise UserError(f"There is no list {number}: the last is list {len(groups)}.")
        if group and groups[number] != group:
            raise UserError(f"List {number} is for the group “{groups[number]}”, not “{group}”.")
        groups = {number: groups[number]}
    lists = [n for n in groups if group in ("", groups[n])]
    if block:
        wanted = definition_of(study).block_named(block)
        if not (having := [n for n in lists if wanted.is_for(groups[n])]):
            raise UserError(f"The group “{groups[lists[0]]}” does not get the block “{block}”.")
        lists = having
    return secrets.choice(lists)


def end_previews(session: Session, study: Study, researcher_id: int) -> None:
    """Also those of release 0.1.0, which did not record whose they were."""
    of_others = select(Preview.participant_id).where(Preview.researcher_id != researcher_id)
    session.execute(
        delete(Participant).where(
            Participant.study_id.in_(with_pilots(study)),
            Participant.number.is_(None),
            Participant.id.not_in(of_others),
        )
    )
