"""Whom to pay, and squaring that with Prolific's own record."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from wordlikeness.csv_text import Rows, spreadsheet_safe
from wordlikeness.db.engine import lock, writing
from wordlikeness.db.tables import Participant, Study
from wordlikeness.models.errors import UserError
from wordlikeness.participants.progress import everyone
from wordlikeness.participants.standing import is_to_be_paid, label_of, status_of, withdraw

CLAIMS_COMPLETION = ("AWAITING REVIEW", "APPROVED")


def payment_advice(person: Participant) -> str:
    if not is_to_be_paid(person):
        claimed = person.recruiter_status in CLAIMS_COMPLETION
        return "check: submitted without finishing" if claimed else "no"
    if person.recruiter_status in ("APPROVED", "PARTIALLY APPROVED"):
        return "paid already"
    return "check: finished but rejected" if person.recruiter_status == "REJECTED" else "yes"


def payment_rows(session: Session, study: Study) -> Rows:
    """Private. It keeps those who withdrew after finishing, since they are still to be paid."""
    columns = [
        "participant",
        "recruiter",
        "recruiter_id",
        "code",
        "status",
        "recruiter_status",
        "pay",
    ]
    rows = [
        [
            label_of(person),
            person.recruiter,
            spreadsheet_safe(person.recruiter_id or ""),
            person.code if person.finished_at else "",
            status_of(person),
            spreadsheet_safe(person.recruiter_status or ""),
            payment_advice(person),
        ]
        for person in everyone(session, study)
        if person.withdrawal != "erased"
    ]
    return Rows(columns, rows)


def apply_statuses(session: Session, study: Study, statuses: Mapping[str, str]) -> list[str]:
    """Note Prolific's status for each ID. A return counts as a withdrawal and reopens the list.

    Gives the IDs that claim completion at Prolific and are unknown here.
    """
    with writing(session):
        lock(session, study)
        known = {p.recruiter_id: p for p in everyone(session, study) if p.recruiter == "Prolific"}
        if not known.keys() & statuses.keys():
            raise UserError("Nobody in this file took part here. Is it another study's export?")
        for recruiter_id, status in statuses.items():
            if person := known.get(recruiter_id):
                person.recruiter_status = status
                wanted = status == "RETURNED"
                if person.withdrawal == (None if wanted else "returned"):
                    withdraw(session, person, "returned" if wanted else None)
    return [i for i, status in statuses.items() if i not in known and status in CLAIMS_COMPLETION]
