"""Credits that SONA has still to grant. Each needs its finisher's ID, which must stay till then."""

from sqlalchemy import ColumnElement, Select, or_, select
from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of, pilots_of
from wordlikeness.db.tables import Participant, SonaCredit, Study
from wordlikeness.models.errors import UserError
from wordlikeness.participants.exits import is_server_side


def select_uncredited(study: Study) -> dict[str, Select[int]]:
    """By SONA's server-side URL, the finishers whose credit is neither granted nor given up.

    Finishing is itself the request for credit, so none can be lost between the two.
    """
    finishers = (
        select(Participant.id)
        .outerjoin(SonaCredit)
        .where(Participant.study_id == study.id, Participant.finished_at.is_not(None))
        .where(or_(SonaCredit.participant_id.is_(None), SonaCredit.due_at.is_not(None)))
        .order_by(Participant.id)
    )
    names: dict[str, list[str]] = {}
    for recruiter in definition_of(study).recruiters:
        if is_server_side(url := recruiter.exits.get("completed", "")):
            names.setdefault(url, []).append(recruiter.name)
    return {url: finishers.where(Participant.recruiter.in_(names[url])) for url in names}


def refuse_while_credit_waits(session: Session, study: Study, *only: ColumnElement[bool]) -> None:
    """Call before IDs go: all those of the study and its pilots, or `only` some people's."""
    waiting = [
        person
        for each in (study, *pilots_of(session, study))
        for people in select_uncredited(each).values()
        for person in session.scalars(people.where(Participant.recruiter_id.is_not(None), *only))
    ]
    if waiting:
        raise UserError(
            f"Finishers who still await their credit at SONA: {len(waiting)}. It cannot be granted "
            "without their IDs, so wait until Recruiters and payment shows it as granted or failed."
        )
