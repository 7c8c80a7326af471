"""Several processes that share nothing but the database."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
from sqlalchemy import select

from tests.actors import open_study
from tests.needs import ROOT, needs_linux, on_postgresql, on_sqlite
from tests.operations.slow_job import request_slow_job
from tests.remote import RemotePerson, wait_until
from tests.server import Server
from wordlikeness.db.engine import writing
from wordlikeness.db.kept_backups import list_backups
from wordlikeness.db.tables import Participant
from wordlikeness.jobs.queue import SILENCE


def runs_in(folder):
    return (
        list(map(int, (folder / "runs").read_text().split())) if (folder / "runs").exists() else []
    )


def has(session, job, **wanted):
    session.rollback()
    return all(getattr(job, name) == value for name, value in wanted.items())


@on_postgresql
def test_two_servers_hand_no_list_out_twice_and_run_a_job_once(app, session, settings, tmp_path):
    items = [{"name": f"word{number}"} for number in range(80)]
    open_study(session, task="pairs", items=items)
    elsewhere = replace(settings, data_folder=tmp_path / "second-host")
    with Server(settings, cwd=ROOT) as first, Server(elsewhere, cwd=ROOT) as second:
        people = [RemotePerson(server.port) for server in [first, second] * 20]
        with ThreadPoolExecutor(40) as pool:
            assert set(pool.map(RemotePerson.consent, people)) == {303}
            assert set(pool.map(RemotePerson.start, people)) == {303}
        session.rollback()
        assert sorted(session.scalars(select(Participant.list_number))) == list(range(1, 41))

        # A personal link from one server works on the other.
        people[0].connection = people[1].connection
        assert people[0].send(1, "left") == 204

        job = request_slow_job(session, tmp_path)
        wait_until(lambda: has(session, job, progress=0.5))
        (tmp_path / "release").touch()
        wait_until(lambda: has(session, job, state="done"))
        assert runs_in(tmp_path) == [job.result["process"]]
    assert not [*settings.data_folder.glob("*.sqlite"), *elsewhere.data_folder.glob("*.sqlite")]


@on_sqlite
def test_a_job_whose_worker_is_killed_is_taken_up_again(app, session, settings, tmp_path):
    with Server(settings, cwd=ROOT):
        job = request_slow_job(session, tmp_path)
        [victim] = wait_until(lambda: runs_in(tmp_path))
        os.kill(victim, signal.SIGKILL)
        wait_until(lambda: not psutil.pid_exists(victim))
        with writing(session):
            job.heartbeat_at -= SILENCE  # as if that long had passed
        (tmp_path / "release").touch()
        wait_until(lambda: has(session, job, state="done"))
    assert job.attempts == 2 and job.result["process"] != victim


@on_sqlite
@needs_linux
def test_processes_start_for_the_first_job_and_none_outlives_the_server(
    session, settings, tmp_path
):
    open_study(session)
    with Server(settings, cwd=ROOT) as server:
        wait_until(lambda: list_backups(settings))  # the job worker is up
        assert len(server.processes()) <= 4
        request_slow_job(session, tmp_path)
        wait_until(lambda: runs_in(tmp_path) and len(server.processes()) >= 7)
        server.process.terminate()
        wait_until(lambda: not server.processes())
    assert "Traceback" not in server.log


@on_sqlite
def test_a_quick_job_does_not_wait_for_slow_ones(app, session, settings, tmp_path):
    folders = [tmp_path / name for name in ("first", "second", "third", "quick")]
    for folder in folders:
        folder.mkdir()
    (tmp_path / "quick/release").touch()
    slow = [request_slow_job(session, folder, slow=True) for folder in folders[:3]]
    with Server(settings, cwd=ROOT):
        wait_until(
            lambda: has(session, slow[0], progress=0.5) and has(session, slow[1], progress=0.5)
        )
        quick = request_slow_job(session, folders[3])
        wait_until(lambda: has(session, quick, state="done"))
    assert slow[2].state == "waiting"
