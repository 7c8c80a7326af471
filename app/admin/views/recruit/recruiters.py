"""The services that send participants, and whom to pay."""

from functools import partial

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_study
from wordlikeness.admin.forms.recruit import (
    OpenLinkForm,
    ProlificExportForm,
    RecruiterForm,
    RemovalForm,
)
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.admin.uploads import posted_file
from wordlikeness.db.tables import Study
from wordlikeness.models.errors import UserError
from wordlikeness.participants import standing
from wordlikeness.participants.progress import list_participants
from wordlikeness.readers.prolific import read_submissions
from wordlikeness.recruiting import payment, presets
from wordlikeness.recruiting.prolific import apply_export
from wordlikeness.studies.editing import change_study
from wordlikeness.web.database import db

pages = Blueprint("recruiters", __name__, url_prefix="/studies/<slug>/recruiters")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    form, report = ProlificExportForm(), None
    if form.validate_on_submit():
        with form.errors_shown(form.export):
            report = apply_export(db(), study, read_submissions(*posted_file("export")))
    payments = payment.list_payments(db(), study, report.erased_ids if report else None)
    return render_template(
        "admin/recruit/recruiters.html",
        make_recruiter_link=presets.make_recruiter_link,
        standing=standing,
        payments=[p for p in payments if p.advice != payment.NOT_OWED or p.person.recruiter_status],
        approvals=[
            p.recruiter_id
            for p in payments
            if p.at_prolific and p.recruiter_id and p.advice == payment.PAY
        ],
        form=form,
        report=report,
    )


@pages.route("/edit", methods=["GET", "POST"])
def edit(study: Study) -> ResponseReturnValue:
    form = partial(RecruiterForm, known_as=request.args.get("name", ""))
    return edit_study(study, form, "recruit/recruiter", "Saved. Give the service the link below.")


@pages.post("/remove")
def remove(study: Study) -> ResponseReturnValue:
    name = RemovalForm().name.data
    if any(person.recruiter == name for person in list_participants(db(), study)):
        raise UserError(f"People have come from {name}, and need it to get back there.")
    others = [each for each in g.definition.recruiters if each.name != name]
    change_study(db(), study, recruiters=others, open_link=g.definition.open_link or not others)
    remark = "" if others else " The open link is on."
    return redirect_with_message(f"{name} is removed.{remark}", url_for(".index"))


@pages.post("/open-link")
def open_link(study: Study) -> ResponseReturnValue:
    allowed = OpenLinkForm().allowed.data
    change_study(db(), study, open_link=allowed)
    return redirect_with_message(
        f"The open link is {'on' if allowed else 'off'}.", url_for(".index")
    )
