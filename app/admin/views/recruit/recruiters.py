"""The services that send participants, and whom to pay."""

from functools import partial

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_study
from wordlikeness.admin.forms.base import NameForm
from wordlikeness.admin.forms.prolific import ApprovalForm, BonusForm, BonusPaymentForm
from wordlikeness.admin.forms.recruit import OpenLinkForm, ProlificExportForm, RecruiterForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.admin.uploads import posted_file
from wordlikeness.db.stored_studies import definition_of, main_study_of
from wordlikeness.db.tables import Study
from wordlikeness.participants import standing
from wordlikeness.participants.exits import is_server_side
from wordlikeness.readers.prolific import read_submissions
from wordlikeness.recruiting import payment, presets, sona
from wordlikeness.recruiting.prolific import paying
from wordlikeness.recruiting.prolific.export import apply_export
from wordlikeness.recruiting.prolific.money import read_money, write_units
from wordlikeness.recruiting.prolific.statuses import find_link, require_link
from wordlikeness.recruiting.removal import remove_recruiter
from wordlikeness.studies.editing import change_study
from wordlikeness.web.database import db

pages = Blueprint("recruiters", __name__, url_prefix="/studies/<slug>/recruiters")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    if main := main_study_of(db(), study):
        message = f"A pilot's participants are paid here, with those of {main.slug}."
        return redirect_with_message(message, url_for(".index", slug=main.slug))
    form, report = ProlificExportForm(), None
    if form.validate_on_submit():
        with form.errors_shown(form.export):
            report = apply_export(db(), study, read_submissions(*posted_file("export")))
    payments = payment.list_payments(db(), study, report.erased_ids if report else None)
    return render_template(
        "admin/recruit/recruiters.html",
        make_recruiter_link=presets.make_recruiter_link,
        preset_names=list(presets.PRESETS),
        is_server_side=is_server_side,
        at_prolific=find_link(db(), study),
        bonuses=paying.list_bonuses(db(), study),
        is_overdue=paying.is_overdue,
        credit_problems=sona.list_credit_problems(db(), study),
        standing=standing,
        payments=[p for p in payments if p.advice != payment.NOT_OWED or p.person.recruiter_status],
        approvals=[
            p.recruiter_id
            for p in payments
            if p.at_prolific and p.recruiter_id and p.advice == payment.PAY
        ],
        late=[standing.label_of(p.person) for p in payments if p.advice == payment.FINISHED_LATE],
        write_units=write_units,
        form=form,
        report=report,
    )


@pages.route("/edit", methods=["GET", "POST"])
def edit(study: Study) -> ResponseReturnValue:
    form = partial(RecruiterForm, known_as=request.args.get("name", ""))
    return edit_study(study, form, "recruit/recruiter", "Saved. Give the service the link below.")


@pages.post("/remove")
def remove(study: Study) -> ResponseReturnValue:
    name = NameForm().name.data
    remove_recruiter(db(), study, name)
    remark = "" if definition_of(study).recruiters else " The open link is on."
    return _go_back(f"{name} is removed.{remark}")


@pages.post("/open-link")
def open_link(study: Study) -> ResponseReturnValue:
    allowed = OpenLinkForm().allowed.data
    change_study(db(), study, open_link=allowed)
    return _go_back(f"The open link is {'on' if allowed else 'off'}.")


@pages.route("/approve", methods=["GET", "POST"])
def approve(study: Study) -> ResponseReturnValue:
    form = ApprovalForm()
    if form.validate_on_submit():
        count = paying.approve(db(), g.researcher, study, set(form.submissions.data.split()))
        sent = f"Sent to Prolific for approval: {count}. They show as paid within a few minutes."
        return _go_back(sent if count else "None of them awaits approval any more.")
    approvals = paying.list_approvals(db(), g.researcher, study)
    link = require_link(db(), study)
    return render_template("admin/recruit/approval.html", approvals=approvals, link=link)


@pages.route("/bonus", methods=["GET", "POST"])
def bonus(study: Study) -> ResponseReturnValue:
    form, quote = BonusForm(), None
    if form.validate_on_submit():
        with form.errors_shown():
            whom = (form.group.data, form.names, form.further.data)
            quote = paying.quote_bonus(
                db(), g.researcher, study, read_money(form.amount.data), *whom
            )
    link = require_link(db(), study)
    return render_template("admin/recruit/bonus.html", form=form, quote=quote, link=link)


@pages.post("/bonus/pay")
@once
def pay_bonus(study: Study) -> ResponseReturnValue:
    paying.pay_bonus(db(), g.researcher, study, BonusPaymentForm().payment.data)
    return _go_back("The bonuses are sent. Prolific pays them within minutes.")


@pages.post("/bonus/check")
def check_bonus(study: Study) -> ResponseReturnValue:
    form = BonusPaymentForm()
    state = paying.check_bonus(db(), g.researcher, study, form.payment.data, form.give_up.data)
    messages = {
        "sent": "Prolific has paid those bonuses.",
        "not sent": "Those bonuses count as not sent, so you can pay them anew.",
    }
    return _go_back(messages.get(state, "Prolific does not list those bonuses. Check again later."))


@pages.post("/credits")
def retry_credits(study: Study) -> ResponseReturnValue:
    count = sona.retry_credits(db(), study)
    return _go_back(f"Credits to be asked for again within a minute: {count}.")


def _go_back(message: str) -> ResponseReturnValue:
    return redirect_with_message(message, url_for(".index"))
