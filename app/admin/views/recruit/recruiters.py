"""The services that send participants, and whom to pay."""

from typing import get_args

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import problems_shown, redirect_with_message
from wordlikeness.admin.uploads import posted_file
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import Ending
from wordlikeness.models.errors import UserError
from wordlikeness.participants.progress import everyone
from wordlikeness.participants.standing import label_of, status_of
from wordlikeness.readers.prolific import read_statuses
from wordlikeness.recruiting import payment, presets
from wordlikeness.studies.editing import change_study
from wordlikeness.web.database import db

pages = Blueprint("recruiters", __name__, url_prefix="/studies/<slug>/recruiters")


@pages.get("")
def index(study: Study, strangers: list[str] | None = None) -> ResponseReturnValue:
    return render_template(
        "admin/recruit/recruiters.html",
        link_for=presets.link_for,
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
            fields = presets.recruiter_fields(
                name or form["name"], form.get("parameter", ""), exits
            )
            change_study(db(), study, recruiters=list((by_name | {name: fields}).values()))
            return redirect_with_message(
                "Saved. Give the service the link below.", url_for(".index")
            )
    return render_template("admin/recruit/recruiter.html", name=name, recruiter=by_name.get(name))


@pages.post("/remove")
def remove(study: Study) -> ResponseReturnValue:
    name = request.form["name"]
    if any(person.recruiter == name for person in everyone(db(), study)):
        raise UserError(f"People have come from {name}, and need it to get back there.")
    change_study(db(), study, recruiters=[r for r in g.definition.recruiters if r.name != name])
    return redirect_with_message(f"{name} is removed.", url_for(".index"))


@pages.post("/open-link")
def open_link(study: Study) -> ResponseReturnValue:
    allowed = request.form["allowed"] == "yes"
    change_study(db(), study, open_link=allowed)
    return redirect_with_message(
        f"The open link is {'on' if allowed else 'off'}.", url_for(".index")
    )


@pages.post("")
def prolific_export(study: Study) -> ResponseReturnValue:
    strangers = None
    with problems_shown():
        strangers = payment.apply_statuses(db(), study, read_statuses(*posted_file("export")))
    return index(study, strangers)
