"""Watching, cancelling and restarting a job."""

from flask import Blueprint, abort, g, redirect
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from wordlikeness.admin.replies import next_url
from wordlikeness.db.stored_studies import studies_of
from wordlikeness.db.tables import Calculation, JobRequest, Study
from wordlikeness.jobs.queue import cancel_request, recover_jobs, renew_request
from wordlikeness.web.database import db

pages = Blueprint("jobs", __name__, url_prefix="/jobs/<id:request_id>")


@pages.get("")
def state(request_id: int) -> ResponseReturnValue:
    recover_jobs(db())  # in case no worker is left to notice a silent job
    found = _find_own_request(request_id) or abort(404)
    return {"state": found.state, "progress": found.job.progress, "message": found.job.message}


@pages.post("/<any(cancel, restart):action>")
def change(request_id: int, action: str) -> ResponseReturnValue:
    if found := _find_own_request(
        request_id
    ):  # if not, the page was out of date, and is shown anew
        (cancel_request if action == "cancel" else renew_request)(db(), found)
    return redirect(next_url(), 303)


def _find_own_request(request_id: int) -> JobRequest | None:
    studies = studies_of(g.researcher).with_only_columns(Study.id)
    calculations = select(Calculation.id).filter_by(owner_id=g.researcher.id)
    own = JobRequest.study_id.in_(studies) | JobRequest.calculation_id.in_(calculations)
    return db().scalar(select(JobRequest).where(JobRequest.id == request_id, own))
