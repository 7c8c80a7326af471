import time
from datetime import timedelta

import pytest

from tests.actors import Person, Researcher, open_study, run_jobs
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Job, JobRequest
from wordlikeness.jobs import queue
from wordlikeness.jobs.run import Run, run_jobs_now
from wordlikeness.jobs.worker import SLOW_FUNCTIONS
from wordlikeness.modelling.training import train_job
from wordlikeness.models.errors import UserError
from wordlikeness.results.rehearsals import rehearsal_job

calls = []


def double(session, arguments, progress):
    calls.append(arguments)
    if arguments["number"] < 0:
        raise UserError("Too small.")
    return {"number": 2 * arguments["number"]}


def endless(session, arguments, progress):
    queue.cancel_request(session, session.query(JobRequest).one())
    for _ in range(600):
        progress(0.5, "Working")
        time.sleep(0.05)
    calls.append("never stopped")


@pytest.fixture
def study(session):
    calls.clear()
    return open_study(session)


def ask(session, study, number, purpose="doubling", **options):
    return queue.request_job(session, study, purpose, double, {"number": number}, **options)


def test_a_result_is_computed_once_for_each_input(app, session, study):
    for number in (2, 2, 3, 2):
        request = ask(session, study, number)
        run_jobs(app)
        Run(app.extensions["engine"], request.key).execute()  # as if two workers had seen it
        session.rollback()
        assert (request.state, request.result) == ("done", {"number": 2 * number})
    assert len(calls) == 2


def test_a_failure_keeps_its_message_and_can_be_run_again(session, study):
    request = ask(session, study, -1)
    for attempt in (1, 2):
        run_jobs_now(session, [request])
        assert (request.state, request.job.message, len(calls)) == ("failed", "Too small.", attempt)


def test_cancelling_stops_a_running_job(app, session, study):
    request = queue.request_job(session, study, "", endless, {})
    run_jobs(app)
    session.rollback()
    assert request.state == "cancelled" and not calls and queue.next_job(session) is None


def test_a_rehearsal_has_a_process_that_takes_no_training(session, study):
    training = queue.request_job(session, study, "training", train_job, {}, slow=True).key
    rehearsal = queue.request_job(session, study, "rehearsal", rehearsal_job, {}, slow=True).key
    turns = [queue.next_job(session, pattern) for pattern in SLOW_FUNCTIONS]
    assert turns == [training, training, rehearsal, None]
    quick = ask(session, study, 1).key
    assert {queue.next_job(session, pattern) for pattern in SLOW_FUNCTIONS} == {quick}


def withdraw(session, arguments, progress):
    with writing(session):
        queue.forget_results(session, arguments["study"])
    return {}


def test_a_job_that_is_removed_as_it_runs_holds_up_no_other(session, study):
    gone = queue.request_job(session, study, "", withdraw, {"study": study.id}, uses_answers=True)
    run_jobs_now(session, [gone, other := ask(session, study, 2)])
    assert other.result == {"number": 4}


def interrupted(session, arguments, progress):
    raise KeyboardInterrupt


def test_ctrl_c_in_a_command_puts_the_job_back_and_counts_as_no_attempt(session, study):
    request = queue.request_job(session, study, "", interrupted, {})
    with pytest.raises(KeyboardInterrupt):
        run_jobs_now(session, [request])
    session.rollback()
    assert (request.state, request.job.attempts) == ("waiting", 0)


def test_a_job_for_abandoned_settings_never_runs(app, session, study):
    ask(session, study, 1)
    ask(session, study, 2)
    run_jobs(app)
    ask(session, study, 3)
    queue.withdraw_requests(session, study)
    run_jobs(app)
    assert calls == [{"number": 2}]


def test_cancel_stops_all_of_a_studys_long_jobs_and_nobody_elses(app, session, study):
    first, second = (ask(session, study, n, str(n), slow=True) for n in (1, 2))
    others = ask(session, open_study(session, slug="other"), 1, slow=True)
    queue.cancel_request(session, first)
    assert (first.state, second.state, others.state) == ("cancelled", "cancelled", "waiting")
    run_jobs(app)
    assert calls == [{"number": 1}]
    queue.renew_request(session, first)
    run_jobs(app)
    assert calls == [{"number": 1}, {"number": 2}]


def test_another_account_can_neither_watch_nor_cancel(app, session, researcher, study):
    request, stranger = ask(session, study, 1), Researcher(app, "second")
    token = stranger.page.select_one("[name=csrf_token]")["value"]
    stranger.post(f"/admin/jobs/{request.id}/cancel", {"csrf_token": token})
    assert stranger.get(f"/admin/jobs/{request.id}").status == 404
    assert researcher.get(f"/admin/jobs/{request.id}").response.json["state"] == "waiting"


@pytest.mark.parametrize(("attempts", "state"), [(1, "done"), (3, "failed")])
def test_a_silent_job_is_taken_up_again_or_failed(app, session, study, attempts, state):
    job = ask(session, study, 1).job
    with writing(session):
        job.state, job.attempts = "running", attempts
    queue.recover_jobs(session)
    assert job.state == "running"
    with writing(session):
        job.heartbeat_at -= timedelta(minutes=1)
    queue.recover_jobs(session)
    run_jobs(app)
    assert job.state == state


def test_old_results_go_unless_they_are_requested(session, study):
    ask(session, study, 1)
    latest = ask(session, study, 2)
    with writing(session):
        for job in session.query(Job):
            job.heartbeat_at -= timedelta(days=31)
    queue.forget_unrequested_jobs(session)
    assert session.query(Job).one() is latest.job


def test_a_withdrawal_removes_the_results_that_rest_on_answers(app, session, study):
    person = Person(app).start().finish()
    ask(session, study, 1, "own", uses_answers=True)
    other = ask(session, study, 2)
    person.post(f"{person.link}/withdraw", {})
    session.rollback()
    assert session.query(Job).one() is other.job
