"""Watching, cancelling and restarting a job."""

from flask import Blueprint, abort, g, redirect
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import job_queue, next_url
from wordlikeness.db.stored_studies import studies_of
from wordlikeness.db.tables import Job, Study
from wordlikeness.web.database import db

pages = Blueprint("jobs", __name__, url_prefix="/jobs/<string(length=64):key>")


@pages.get("")
def state(key: str) -> ResponseReturnValue:
    job_queue().recover(db())  # in case no worker is left to notice a silent job
    job = _job(key)
    return {"state": job.state, "progress": job.progress, "message": job.message}


@pages.post("/cancel")
def cancel(key: str) -> ResponseReturnValue:
    job_queue().cancel(db(), _job(key))
    return redirect(next_url(), 303)


@pages.post("/restart")
def restart(key: str) -> ResponseReturnValue:
    job_queue().restart(db(), _job(key))
    return redirect(next_url(), 303)


def _job(key: str) -> Job:
    job = (db().get(Job, key) if key.isalnum() else None) or abort(404)
    if job.study_id and not db().scalar(studies_of(g.researcher).where(Study.id == job.study_id)):
        abort(404)
    return job
