"""The services that send participants, and whom to pay."""

from typing import get_args

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.admin.replies import done, problems_shown
from app.admin.uploads import posted_file
from app.db.request import db
from app.db.tables import Study
from app.design import recruiters
from app.design.definition import Ending
from app.readers.prolific import read_statuses
from app.studies import payment
from app.studies.manage import change_study
from app.studies.progress import everyone
from app.survey.standing import label_of, status_of
from models.errors import UserError

pages = Blueprint("recruiters", __name__, url_prefix="/studies/<slug>/recruiters")


@pages.get("")
def index(study: Study, strangers: list[str] | None = None) -> ResponseReturnValue:
    return render_template(
        "admin/recruiters.html",
        link_for=recruiters.link_for,
        people=[
            (label_of(person), status_of(person), payment.payment_advice(person), person)
            for person in everyone(db(), study)
            if person.finished_at or person.recruiter_status
        ],
        strangers=strangers,
    )


@pages.route("/edit", methods=["GET", "POST"])
def edit(study: Study) -> ResponseReturnValue:
    """A recruiter is known by its name, which therefore cannot change."""
    by_name = {recruiter.name: recruiter for recruiter in g.definition.recruiters}
    name = request.args.get("name", "")
    if request.method == "POST":
        with problems_shown():
            form = request.form
            if not name and form["name"].strip() in by_name:
                raise UserError("This study has a recruiter of that name already.")
            exits = {ending: form.get(ending, "") for ending in get_args(Ending)}
            fields = recruiters.recruiter_fields(
                name or form["name"], form.get("parameter", ""), exits
            )
            change_study(db(), study, recruiters=list((by_name | {name: fields}).values()))
            return done("Saved. Give the service the link below.", url_for(".index"))
    return render_template("admin/recruiter.html", name=name, recruiter=by_name.get(name))


@pages.post("/remove")
def remove(study: Study) -> ResponseReturnValue:
    name = request.form["name"]
    if any(person.recruiter == name for person in everyone(db(), study)):
        raise UserError(f"People have come from {name}, and need it to get back there.")
    change_study(db(), study, recruiters=[r for r in g.definition.recruiters if r.name != name])
    return done(f"{name} is removed.", url_for(".index"))


@pages.post("/open-link")
def open_link(study: Study) -> ResponseReturnValue:
    allowed = request.form["allowed"] == "yes"
    change_study(db(), study, open_link=allowed)
    return done(f"The open link is {'on' if allowed else 'off'}.", url_for(".index"))


@pages.post("")
def prolific_export(study: Study) -> ResponseReturnValue:
    strangers = None
    with problems_shown():
        strangers = payment.apply_statuses(db(), study, read_statuses(*posted_file("export")))
    return index(study, strangers)
