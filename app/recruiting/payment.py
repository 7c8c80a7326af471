"""Whom to pay."""

from collections import Counter
from collections.abc import Mapping, Sequence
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
FINISHED_LATE = "check: finished but timed out"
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
    bonuses: int = 0  # the sum sent, in cents or pence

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
    sent = [bonus for bonus in bonuses or () if bonus.state == "sent"]
    sums, made_up = _sum_bonuses(sent), _find_made_up(people, sent)
    states = {int(row): bonus.state for bonus in [*(bonuses or ()), *sent] for row in bonus.earlier}
    for person in people:
        recruiter = definition.recruiter_named(person.recruiter)
        at_prolific = bool(recruiter and recruiter.is_prolific)
        advice = NOT_OWED
        if study.source == "survey":
            advice = _advise(person, recruiter, at_prolific and export_loaded)
        if at_prolific and bonuses is not None and person.turned_away == "screened_out":
            advice = _advise_on_screening(person, states.get(person.id)) or advice
        if advice == FINISHED_LATE and person.id in made_up:
            advice = PAID
        recruiter_id = person.recruiter_id or (erased_ids or {}).get(person.id, "")
        payments.append(Payment(person, recruiter_id, at_prolific, advice, sums[person.id]))
    return payments


def count_awaiting_approval(session: Session, study: Study) -> int:
    """Those who are owed the reward and whose submission nobody has reviewed."""
    return sum(
        (payment.advice, payment.person.recruiter_status) == (PAY, "AWAITING REVIEW")
        for payment in list_payments(session, study)
    )


def _read_bonuses(session: Session, study: Study) -> Sequence[BonusPayment] | None:
    """Those that were, or may have been, sent. None if the study is not paid from here."""
    links = session.scalars(select(ProlificStudy.id).filter_by(study_id=study.id)).all()
    if not links:
        return None
    payments = select(BonusPayment).where(BonusPayment.prolific_study_id.in_(links))
    return session.scalars(payments.where(BonusPayment.state.in_(("sent", "unclear")))).all()


def _sum_bonuses(sent: Sequence[BonusPayment]) -> Counter[int]:
    """By participant's row."""
    sums: Counter[int] = Counter()
    for bonus in sent:
        sums.update({int(row): bonus.each for row in bonus.earlier})
    return sums


def _find_made_up(people: Sequence[Participant], sent: Sequence[BonusPayment]) -> set[int]:
    """The rows of those who timed out and had the reward as a bonus.

    A bonus that also went to others was on top of the reward, however large it was.
    """
    late = {str(person.id) for person in people if person.recruiter_status == "TIMED-OUT"}
    own = [bonus for bonus in sent if bonus.earlier.keys() <= late]
    sums = _sum_bonuses(own)
    rewards = {int(row): bonus.prolific_study.reward for bonus in own for row in bonus.earlier}
    return {row for row, reward in rewards.items() if sums[row] >= reward}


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
    payments = list_payments(session, study)
    has_bonuses = any(payment.bonuses for payment in payments)
    rows = [
        [
            label_of(payment.person),
            payment.person.recruiter,
            spreadsheet_safe(payment.recruiter_id),
            payment.code,
            payment.status_in(study),
            spreadsheet_safe(payment.person.recruiter_status or ""),
            payment.advice,
            *([f"{payment.bonuses / 100:.2f}"] if has_bonuses else []),
        ]
        for payment in payments
        if payment.person.withdrawal != "erased" or payment.advice != NOT_OWED
    ]
    return Rows([*columns, "bonuses"] if has_bonuses else columns, rows)
