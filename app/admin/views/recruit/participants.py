"""Who took part and where each stands; excluding, including and erasing."""

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import trials_of
from wordlikeness.db.tables import Participant, Study
from wordlikeness.models.errors import UserError
from wordlikeness.participants import standing
from wordlikeness.participants.answers import responses_of
from wordlikeness.participants.lifecycle import overrule
from wordlikeness.participants.progress import everyone
from wordlikeness.participants.rules import count_failed_checks
from wordlikeness.recruiting.payment import list_payments
from wordlikeness.studies import erasure
from wordlikeness.web.database import db

pages = Blueprint("participants", __name__, url_prefix="/studies/<slug>/participants")

NUMBER = "/<int(max=999999999):number>"


@pages.get("")
def index(study: Study) -> ResponseReturnValue:
    return render_template(
        "admin/recruit/participants.html",
        participants=everyone(db(), study),
        standing=standing,
        failed_checks=count_failed_checks(db(), study),
    )


@pages.get(NUMBER)
def show(study: Study, number: int) -> ResponseReturnValue:
    person = _participant(study, number)
    shown = person.list_number is not None and not person.withdrawal
    return render_template(
        "admin/recruit/participant.html",
        person=person,
        standing=standing,
        advice=next(p.advice for p in list_payments(db(), study) if p.person is person),
        failed_checks=count_failed_checks(db(), study).get(person.id),
        trials=trials_of(db(), study, person.list_number or 0) if shown else [],
        responses=responses_of(db(), person),
    )


@pages.post(f"{NUMBER}/exclude")
def exclude(study: Study, number: int) -> ResponseReturnValue:
    person = _participant(study, number)
    reason = " ".join(request.form.get("reason", "").replace("\0", "").split())[:300]
    overrule(db(), person, "exclude", reason)
    return _report(person)


@pages.post(f"{NUMBER}/include")
def include(study: Study, number: int) -> ResponseReturnValue:
    person = _participant(study, number)
    overrule(db(), person, "include" if person.broken_rule else None)
    return _report(person)


@pages.post(f"{NUMBER}/apply-rules")
def apply_rules(study: Study, number: int) -> ResponseReturnValue:
    person = _participant(study, number)
    overrule(db(), person, None)
    return _report(person)


@pages.post(f"{NUMBER}/erase")
def erase(study: Study, number: int) -> ResponseReturnValue:
    person = _participant(study, number)
    if "sure" not in request.form:
        raise UserError("Tick the box to confirm: erasing cannot be undone.")
    erasure.erase_participant(db(), person)
    return _report(person)


@pages.post("/surplus")
def surplus(study: Study) -> ResponseReturnValue:
    with writing(db()):
        study.include_surplus = request.form.get("analysed") == "yes"
    now = "now enter" if study.include_surplus else "stay out of"
    return redirect_with_message(f"Surplus participants {now} the analysis.", url_for(".index"))


def _participant(study: Study, number: int) -> Participant:
    found = select(Participant).filter_by(study_id=study.id, number=number)
    return db().scalar(found) or abort(404, "There is no such participant.")


def _report(person: Participant) -> ResponseReturnValue:
    return redirect_with_message(
        f"{standing.label_of(person)} is now {standing.status_of(person)}.", url_for(".index")
    )
