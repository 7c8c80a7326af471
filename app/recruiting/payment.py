"""Whom to pay."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.csv_text import Rows, spreadsheet_safe
from wordlikeness.db.stored_studies import definition_of, main_study_of, pilots_of
from wordlikeness.db.tables import BonusPayment, Participant, ProlificStudy, Study
from wordlikeness.design.definition import Recruiter
from wordlikeness.participants.progress import list_participants
from wordlikeness.participants.standing import label_of, status_of
from wordlikeness.readers.prolific import CLAIMS_COMPLETION

PAY = "yes"
PAY_FOR_SCREENING = "yes: screen-out payment"
PAID = "paid already"
PAID_BY_BONUS = "paid by bonus: ask them to return it"  # or Prolific pays the whole reward too
NOT_OWED = "no"

# What a server-side credit leaves as the person's status at SONA.
CREDITED, CREDIT_FAILED = "CREDITED", "CREDIT FAILED"

PAID_STATUSES = ("APPROVED", "PARTIALLY APPROVED", "SCREENED OUT", CREDITED)


@dataclass(frozen=True)
class Payment:
    person: Participant
    recruiter_id: str
    at_prolific: bool
    advice: str

    def status_in(self, study: Study) -> str:
        """The person's status, as the payment list of `study` gives it."""
        return status_of(self.person) if self.person.study_id == study.id else "pilot"

    @property
    def code(self) -> str:
        """Our own code, if the person has been shown it or may have been."""
        shown = self.person.finished_at or self.advice in (PAY_FOR_SCREENING, PAID_BY_BONUS)
        return self.person.code if shown else ""


def list_payments(
    session: Session, study: Study, erased_ids: Mapping[int, str] | None = None
) -> list[Payment]:
    """Advice for everyone, the study's pilots first. `erased_ids` are those that an export has just
    shown, by participant.
    """
    definition, people = definition_of(study), list_participants(session, study)
    export_loaded = any(p.recruiter_status not in (None, CREDITED, CREDIT_FAILED) for p in people)
    pilots = pilots_of(session, study)
    payments = [p for pilot in pilots for p in list_payments(session, pilot, erased_ids)]
    bonuses = _read_bonuses(session, main_study_of(session, study) or study)
    for person in people:
        recruiter = definition.recruiter_named(person.recruiter)
        at_prolific = bool(recruiter and recruiter.is_prolific)
        advice = NOT_OWED
        if study.source == "survey":
            advice = _advise(person, recruiter, at_prolific and export_loaded)
        if at_prolific and bonuses is not None and person.turned_away == "screened_out":
            advice = _advise_on_screening(person, bonuses.get(person.id)) or advice
        recruiter_id = person.recruiter_id or (erased_ids or {}).get(person.id, "")
        payments.append(Payment(person, recruiter_id, at_prolific, advice))
    return payments


def _read_bonuses(session: Session, study: Study) -> dict[int, str] | None:
    """`sent` or `unclear`, by participant's row. None if the study is not paid from here."""
    links = session.scalars(select(ProlificStudy.id).filter_by(study_id=study.id)).all()
    if not links:
        return None
    payments = select(BonusPayment).where(BonusPayment.prolific_study_id.in_(links))
    return {
        int(row): state
        for state in ("unclear", "sent")  # the later one stands
        for payment in session.scalars(payments.filter_by(state=state))
        for row in payment.earlier
    }


def _advise_on_screening(person: Participant, bonus: str | None) -> str | None:
    """Where Prolific does not pay a screen-out itself, a bonus does, and a return does not."""
    there = person.recruiter_status
    if there in PAID_STATUSES:
        return None
    if bonus == "sent":
        return PAID_BY_BONUS if there == "AWAITING REVIEW" else PAID
    if bonus == "unclear":
        return "check: their bonus is unclear"
    return "check: screened out and returned, with no bonus" if there == "RETURNED" else None


def _advise(person: Participant, recruiter: Recruiter | None, should_be_listed: bool) -> str:
    there = person.recruiter_status
    earned = _find_earned(person, recruiter)
    if there == "RETURNED":
        return NOT_OWED
    if earned == NOT_OWED:
        return "check: submitted without finishing" if there in CLAIMS_COMPLETION else NOT_OWED
    if there in PAID_STATUSES:
        return PAID
    if there == CREDIT_FAILED:
        return "check: SONA granted no credit"
    if there == "AWAITING REVIEW" or not should_be_listed or earned.startswith("check"):
        return earned
    if there is None:
        return "check: not in Prolific's export"
    # Prolific approves only what awaits review.
    done = "finished" if person.finished_at else "screened out"
    what = {"ACTIVE": "not yet submitted", "TIMED-OUT": "timed out"}.get(there, there.lower())
    return f"check: {done} but {what}"


def _find_earned(person: Participant, recruiter: Recruiter | None) -> str:
    """By our own record. Exclusion, withdrawal and erasure cancel no debt."""
    if person.finished_at:
        return PAY
    if person.task_ended_at and not person.withdrawal:
        return "check: did the task but not the last questions"
    if person.cut_off and not person.withdrawal:
        return "check: cut off by closing"
    if person.turned_away == "screened_out" and recruiter:
        paid = recruiter.is_prolific or "screened_out" in recruiter.exits
        return PAY_FOR_SCREENING if paid else NOT_OWED
    if person.turned_away and recruiter and recruiter.is_prolific:
        return "check: failed the sound check"
    return NOT_OWED


def payment_rows(session: Session, study: Study) -> Rows:
    """Private. It keeps the withdrawn, and the erased who were owed."""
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
            label_of(payment.person),
            payment.person.recruiter,
            spreadsheet_safe(payment.recruiter_id),
            payment.code,
            payment.status_in(study),
            spreadsheet_safe(payment.person.recruiter_status or ""),
            payment.advice,
        ]
        for payment in list_payments(session, study)
        if payment.person.withdrawal != "erased" or payment.advice != NOT_OWED
    ]
    return Rows(columns, rows)
