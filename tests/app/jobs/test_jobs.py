import time
from datetime import timedelta

import pytest

from tests.actors import Person, open_study, run_jobs
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Job
from wordlikeness.jobs.run import Run
from wordlikeness.models.errors import UserError
from wordlikeness.participants.standing import withdraw

calls = []


def double(session, arguments, progress):
    calls.append(arguments)
    if arguments["number"] < 0:
        raise UserError("Too small.")
    return {"number": 2 * arguments["number"]}


def endless(session, arguments, progress):
    job = session.query(Job).one()
    with writing(session):
        job.state, job.run = "cancelled", None
    for _ in range(600):
        progress(0.5, "Working")
        time.sleep(0.05)
    calls.append("never stopped")


@pytest.fixture
def queue(app):
    calls.clear()
    return app.extensions["jobs"]


def test_a_result_is_computed_once_for_each_input(app, session, queue):
    for number in (2, 2, 3, 2):
        job = queue.ensure(session, double, {"number": number})
        run_jobs(app)
        Run(app.extensions["engine"], job.key).execute()  # as if the queue had sent it twice
        session.rollback()
        assert (job.state, job.result) == ("done", {"number": 2 * number})
    assert len(calls) == 2


def test_a_failure_keeps_its_message_and_can_be_run_again(app, session, queue):
    job = queue.ensure(session, double, {"number": -1})
    run_jobs(app)
    session.rollback()
    assert (job.state, job.message) == ("failed", "Too small.")
    queue.restart(session, job)
    run_jobs(app)
    assert len(calls) == 2


def test_cancelling_stops_a_running_job(app, session, queue):
    job = queue.ensure(session, endless, {})
    run_jobs(app)
    session.rollback()
    assert job.state == "cancelled" and not calls


@pytest.mark.parametrize(("attempts", "state"), [(1, "done"), (3, "failed")])
def test_a_silent_job_is_taken_up_again_or_failed(app, session, queue, attempts, state):
    job = queue.ensure(session, double, {"number": 1})
    assert queue.receive() == job.key
    with writing(session):
        job.state, job.attempts = "running", attempts
    queue.recover(session)
    assert job.state == "running"
    with writing(session):
        job.heartbeat_at -= timedelta(minutes=1)
    queue.recover(session)
    run_jobs(app)
    assert job.state == state


def test_a_withdrawal_removes_the_results_that_rest_on_answers(app, session, queue):
    study = open_study(session)
    person = Person(app).start().finish()
    own = queue.ensure(session, double, {"number": 1}, study.id).key
    other = queue.ensure(session, double, {"number": 2}).key
    withdraw(session, person.row(session), "withdrew")
    assert session.get(Job, own) is None and session.get(Job, other)
