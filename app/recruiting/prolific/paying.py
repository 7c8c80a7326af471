"""Approving submissions and paying bonuses.

Prolific ignores a repeated approval, but pays a repeated bonus again. So a bonus:

1. is recorded as `unclear` before the call that pays it, which is never repeated;
2. says how many bonuses each person has had before, by our record and by Prolific's, and is sent
   only if that is still so;
3. waits while our record may lack a payment that Prolific does not yet list, as after a restore.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.tables import BonusPayment, ProlificStudy, Researcher, Study, now
from wordlikeness.models.errors import UserError
from wordlikeness.participants.standing import label_of
from wordlikeness.recruiting.payment import PAID_STATUSES, PAY, list_payments
from wordlikeness.recruiting.prolific.api import LiveSubmission, Prolific, Refused, Unclear
from wordlikeness.recruiting.prolific.money import write_units
from wordlikeness.recruiting.prolific.statuses import list_links, refresh, require_link
from wordlikeness.recruiting.prolific.tokens import open_api

MAX_APPROVALS, MAX_BONUSES = 1000, 200  # in one call
QUOTE_LASTS = timedelta(minutes=30)
LISTED_WITHIN = timedelta(hours=1)  # Prolific says that a bonus is paid "within minutes"

Group = Literal["finished", "screened_out", "named"]


@dataclass(frozen=True)
class Approval:
    label: str
    submission: LiveSubmission
    reward: int


@dataclass(frozen=True)
class BonusQuote:
    payment: BonusPayment
    labels: list[str]
    had_one: list[str]  # left out, unless a further bonus was asked for
    left_for_later: int


def list_approvals(session: Session, researcher: Researcher, study: Study) -> list[Approval]:
    """Those who finished here and, at this moment, await review there."""
    with open_api(session, researcher, require_link(session, study)) as api:
        submissions = refresh(session, api, study).submissions
    rewards = {link.id: link.reward for link in list_links(session, study)}
    return [
        Approval(label_of(payment.person), submission, rewards[submission.prolific_study])
        for payment in list_payments(session, study)
        if (submission := submissions.get(payment.person.id))
        and (payment.advice, submission.status) == (PAY, "AWAITING REVIEW")
    ]


def approve(session: Session, researcher: Researcher, study: Study, shown: Collection[str]) -> int:
    """Approve those of the submissions that were `shown` which still await it, and count them."""
    due = [each.submission.id for each in list_approvals(session, researcher, study)]
    ids = [each for each in due if each in shown]
    with open_api(session, researcher, require_link(session, study)) as api:
        for start in range(0, len(ids), MAX_APPROVALS):
            batch = {"submission_ids": ids[start : start + MAX_APPROVALS]}
            api.repeat("POST", "/submissions/bulk-approve/", json=batch)
    return len(ids)


def list_bonuses(session: Session, study: Study) -> list[BonusPayment]:
    """Every payment that was attempted, oldest first."""
    attempted = select(BonusPayment).join(ProlificStudy).order_by(BonusPayment.changed_at)
    attempted = attempted.where(ProlificStudy.study_id == study.id, BonusPayment.state != "quoted")
    return list(session.scalars(attempted))


def quote_bonus(
    session: Session,
    researcher: Researcher,
    study: Study,
    each: int,
    group: Group,
    names: Collection[str] = (),
    further: bool = False,
) -> BonusQuote:
    """Have Prolific price a bonus, which pays nothing. `further` applies only to the named."""
    with open_api(session, researcher, require_link(session, study)) as api:
        _require_whole_record(session, study)
        submissions = refresh(session, api, study).submissions
        people = _choose_people(session, study, submissions, group, names)
        recorded, further = _count_recorded(session, study), further and group == "named"
        earlier: dict[int, int] = {}
        had_one, batch_study = [], ""
        for row, label in people.items():
            submission = submissions[row]
            # One payment is for one study at Prolific, and for a limited number of people.
            if len(earlier) == MAX_BONUSES or batch_study not in ("", submission.prolific_study):
                continue
            count = recorded.get(row, 0)
            if further or not count:
                count = max(count, _count_listed(api, submission))
            if count and not further:
                had_one.append(label)
            else:
                earlier[row], batch_study = count, submission.prolific_study
        left = len(people) - len(earlier) - len(had_one)
        if not earlier:
            raise UserError("They have all had a bonus already." if people else "There is nobody.")
        if further and left:
            raise UserError(f"Name at most {MAX_BONUSES} people, all from one study at Prolific.")
        _refuse_unclear(session, study, earlier)
        lines = "\n".join(f"{submissions[row].id},{write_units(each)}" for row in earlier)
        asked = {"study_id": batch_study, "csv_bonuses": lines}
        priced = api.repeat("POST", "/submissions/bonus-payments/", json=asked)
    if round(priced["amount"]) != each * len(earlier):
        raise UserError("Prolific's sum is not the one that was asked for. Nothing was paid.")
    payment = BonusPayment(
        id=priced["id"],
        prolific_study_id=batch_study,
        state="quoted",
        each=each,
        total=math.ceil(round(priced["total_amount"], 4)),
        earlier={str(row): count for row, count in earlier.items()},
    )
    with writing(session):
        session.add(payment)
    return BonusQuote(payment, [people[row] for row in earlier], had_one, left)


def pay_bonus(session: Session, researcher: Researcher, study: Study, payment_id: str) -> None:
    payment = _find_payment(session, study, payment_id)
    with open_api(session, researcher, payment.prolific_study) as api:
        _require_unsent(payment)
        listed = _count_listed_for(session, api, payment)
        with writing(session):
            lock(session, study)
            lock(session, payment)
            _require_unsent(payment)
            _require_whole_record(session, study)
            recorded = _count_recorded(session, study)
            earlier = _earlier_of(payment)
            if any(max(listed[row], recorded.get(row, 0)) != earlier[row] for row in earlier):
                raise UserError(
                    "Some of these people have been sent a bonus since that sum was shown. "
                    "Nothing more was paid."
                )
            payment.state, payment.changed_at = "unclear", now()
        try:
            api.send("POST", f"/bulk-bonus-payments/{payment_id}/pay/")
        except Refused:
            _mark(session, payment, "not sent")
            raise
        except Unclear as error:
            raise UserError(
                f"{error} The bonuses may have been paid all the same, so they will not be sent "
                "again. Check the payment under Recruiters and payment in a few minutes."
            ) from None
    _mark(session, payment, "sent")


def check_bonus(
    session: Session, researcher: Researcher, study: Study, payment_id: str, give_up: bool
) -> str:
    """Settle an unclear payment by Prolific's record, and say how it stands.

    Only the researcher can `give_up` on one, which lets its people be paid anew.
    """
    payment = _find_payment(session, study, payment_id)
    with open_api(session, researcher, payment.prolific_study) as api:
        listed = _count_listed_for(session, api, payment)
    if payment.state == "unclear":
        if any(listed[row] > count for row, count in _earlier_of(payment).items()):
            _mark(session, payment, "sent")
        elif give_up and is_overdue(payment):
            _mark(session, payment, "not sent")
    return payment.state


def is_overdue(payment: BonusPayment) -> bool:
    return payment.state == "unclear" and payment.changed_at < now() - LISTED_WITHIN


def _choose_people(
    session: Session,
    study: Study,
    submissions: dict[int, LiveSubmission],
    group: Group,
    names: Collection[str],
) -> dict[int, str]:
    """Their labels, by row."""
    people = [p.person for p in list_payments(session, study) if p.person.id in submissions]
    if group == "named":
        known = {label_of(person).lower(): person for person in people}
        known |= {submissions[person.id].person.lower(): person for person in people}
        if unknown := [name for name in names if name.lower() not in known]:
            raise UserError(
                f"Not among this study's people at Prolific: {', '.join(unknown[:10])}."
            )
        people = [known[name.lower()] for name in names]
    elif group == "finished":
        unpaid = ("RETURNED", "REJECTED")
        people = [p for p in people if p.finished_at and submissions[p.id].status not in unpaid]
    else:
        people = [p for p in people if p.turned_away == "screened_out"]
        people = [p for p in people if submissions[p.id].status not in PAID_STATUSES]
    return {person.id: label_of(person) for person in people}


def _find_payment(session: Session, study: Study, payment_id: str) -> BonusPayment:
    payment = session.get(BonusPayment, payment_id)
    if payment is None or payment.prolific_study.study_id != study.id:
        raise UserError("That payment is not known here. Nothing was paid.")
    return payment


def _earlier_of(payment: BonusPayment) -> dict[int, int]:
    return {int(row): count for row, count in payment.earlier.items()}


def _count_recorded(session: Session, study: Study) -> dict[int, int]:
    """How many bonuses each person has, or may have, been sent."""
    counts: dict[int, int] = {}
    for payment in list_bonuses(session, study):
        if payment.state != "not sent":
            counts |= {row: count + 1 for row, count in _earlier_of(payment).items()}
    return counts


def _count_listed(api: Prolific, submission: LiveSubmission) -> int:
    return len(api.read(f"/submissions/{submission.id}/").get("bonus_payments") or ())


def _count_listed_for(session: Session, api: Prolific, payment: BonusPayment) -> dict[int, int]:
    submissions = refresh(session, api, payment.prolific_study.study).submissions
    if not _earlier_of(payment).keys() <= submissions.keys():
        raise UserError("Some of these people's IDs have been erased. Nothing was paid.")
    return {row: _count_listed(api, submissions[row]) for row in _earlier_of(payment)}


def _require_unsent(payment: BonusPayment) -> None:
    if payment.state in ("sent", "unclear"):
        raise UserError(
            "These bonuses have been sent to Prolific already, and were not sent again."
        )
    if payment.state == "not sent" or payment.changed_at < now() - QUOTE_LASTS:
        raise UserError("That sum is out of date. Nothing was paid. Ask for it again.")


def _require_whole_record(session: Session, study: Study) -> None:
    for link in list_links(session, study):
        if link.record_from and (wait := link.record_from + LISTED_WITHIN - now()) > timedelta():
            raise UserError(
                "The token or the study was connected only just now, and a bonus that was sent "
                "before that may not be listed at Prolific yet. So that nobody is paid twice, "
                f"bonuses can be paid in {math.ceil(wait.total_seconds() / 60)} min."
            )


def _refuse_unclear(session: Session, study: Study, rows: Collection[int]) -> None:
    for payment in list_bonuses(session, study):
        if payment.state == "unclear" and _earlier_of(payment).keys() & rows:
            raise UserError("An earlier bonus to some of these people is unclear. Check it first.")


def _mark(session: Session, payment: BonusPayment, state: Literal["sent", "not sent"]) -> None:
    with writing(session):
        payment.state = state
