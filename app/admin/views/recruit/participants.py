"""Who took part and where each stands; excluding, including and erasing."""

from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from wordlikeness.admin.forms.base import ErasureForm
from wordlikeness.admin.forms.recruit import ExclusionForm, SurplusForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.stored_studies import trials_of
from wordlikeness.db.tables import Participant, Study
from wordlikeness.participants import standing
from wordlikeness.participants.answers import read_responses
from wordlikeness.participants.lifecycle import overrule
from wordlikeness.participants.progress import list_participants
from wordlikeness.participants.rules import count_failed_checks
from wordlikeness.recruiting.payment import list_payments
from wordlikeness.studies.erasure import erase_participant
from wordlikeness.studies.manage import set_surplus_analysed
from wordlikeness.web.database import db

pages = Blueprint("participants", __name__, url_prefix="/studies/<slug>/participants")

NUMBER = "/<id:number>"


@pages.get("")
def index(study: Study) -> ResponseReturnValue:
    failed = count_failed_checks(db(), study)
    return render_template(
        "admin/recruit/participants.html",
        participants=list_participants(db(), study),
        standing=standing,
        count_failures=lambda person: None if person.withdrawal else failed.get(person.id),
        measure_minutes=_measure_minutes,
    )


@pages.get(NUMBER)
def show(
    study: Study,
    number: int,
    exclusion: ExclusionForm | None = None,
    erasure: ErasureForm | None = None,
) -> ResponseReturnValue:
    person = _load_participant(study, number)
    shown = person.list_number is not None and not person.withdrawal
    return render_template(
        "admin/recruit/participant.html",
        person=person,
        exclusion=exclusion or ExclusionForm(formdata=None),
        erasure=erasure or ErasureForm(formdata=None),
        standing=standing,
        advice=next(p.advice for p in list_payments(db(), study) if p.person is person),
        failed_checks=count_failed_checks(db(), study).get(person.id),
        trials=trials_of(db(), study, person.list_number or 0) if shown else [],
        responses=read_responses(db(), person),
    )


@pages.post(f"{NUMBER}/exclude")
def exclude(study: Study, number: int) -> ResponseReturnValue:
    person, form = _load_participant(study, number), ExclusionForm()
    if not form.validate():
        return show(study, number, exclusion=form)
    overrule(db(), person, "exclude", form.reason.data or "")
    return _report_status(person)


@pages.post(f"{NUMBER}/include")
def include(study: Study, number: int) -> ResponseReturnValue:
    person = _load_participant(study, number)
    overrule(db(), person, "include" if person.broken_rule else None)
    return _report_status(person)


@pages.post(f"{NUMBER}/apply-rules")
def apply_rules(study: Study, number: int) -> ResponseReturnValue:
    person = _load_participant(study, number)
    overrule(db(), person, None)
    return _report_status(person)


@pages.post(f"{NUMBER}/erase")
def erase(study: Study, number: int) -> ResponseReturnValue:
    person, form = _load_participant(study, number), ErasureForm()
    if not form.validate():
        return show(study, number, erasure=form)
    erase_participant(db(), person)
    return _report_status(person)


@pages.post("/surplus")
def surplus(study: Study) -> ResponseReturnValue:
    set_surplus_analysed(db(), study, SurplusForm().analysed.data)
    now = "now enter" if study.include_surplus else "stay out of"
    return redirect_with_message(f"Surplus participants {now} the analysis.", url_for(".index"))


def _load_participant(study: Study, number: int) -> Participant:
    found = select(Participant).filter_by(study_id=study.id, number=number)
    return db().scalar(found) or abort(404, "There is no such participant.")


def _measure_minutes(person: Participant) -> float | None:
    seconds = standing.seconds_taken(person)
    return None if seconds is None else seconds / 60


def _report_status(person: Participant) -> ResponseReturnValue:
    """`?back=` is the query of the table's page on which the button was pressed."""
    query = urlencode(parse_qsl(request.args.get("back", "")))
    message = f"{standing.label_of(person)} is now {standing.status_of(person)}."
    return redirect_with_message(message, f"{url_for('.index')}?{query}".removesuffix("?"))
