"""What Windows needs, as far as another system can show it."""

import mimetypes
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.actors import open_study
from tests.needs import ROOT, needs_linux, on_sqlite
from tests.operations.slow_job import request_slow_job
from tests.remote import RemotePerson, wait_until
from tests.server import Server
from wordlikeness import create_app
from wordlikeness.db.kept_backups import list_backups
from wordlikeness.participants.entry import new_link
from wordlikeness.settings import Settings

WITHOUT_POSIX = """
import os, sys
import psutil  # which has a back end for each system
sys.modules.update(dict.fromkeys(["gunicorn", "fcntl", "pwd", "grp", "resource", "termios"]))
del os.fork, os.getppid
from wordlikeness.cli import main
main()
"""


@needs_linux
@on_sqlite
def test_waitress_serves_saves_runs_jobs_and_leaves_nothing_behind(session, settings, tmp_path):
    open_study(session)
    (tmp_path / "release").touch()
    command = [sys.executable, "-c", WITHOUT_POSIX, "serve", "--server=waitress", "--port={port}"]
    with Server(Settings(settings.data_folder, proxies=1), command, ROOT) as server:
        person = RemotePerson(server.port)
        assert person.consent() == person.start() == 303
        assert [person.send(number, "4") for number in range(1, 5)] == [204] * 4
        assert person.request(person.path) == 200 and b'id="code"' in person.body
        assert person.request(f"/p/{new_link()}") == 404
        assert person.request(server.first_link.removeprefix(server.url)) == 200
        person.request("/", headers={"X-Forwarded-Prefix": "/lab"})
        assert person.response.getheader("Location") == "/lab/admin/"

        job = request_slow_job(session, tmp_path)
        wait_until(lambda: session.rollback() or job.state == "done")
        wait_until(lambda: list_backups(settings))
        server.process.kill()  # as closing its window does
        wait_until(lambda: not server.processes())
    assert "Traceback" not in server.log and "/p/" not in server.log


@needs_linux
@on_sqlite
def test_no_open_file_is_renamed_or_deleted(session, command, tmp_path, monkeypatch):
    def strict(function):
        def call(path, *arguments, **options):
            held = [Path(file.path) for file in psutil.Process().open_files()]
            assert not [file for file in held if file.is_relative_to(path)]
            return function(path, *arguments, **options)

        return call

    open_study(session)
    for module, name in [(os, "rename"), (os, "replace"), (shutil, "rmtree")]:
        monkeypatch.setattr(module, name, strict(getattr(module, name)))
    backup = tmp_path / "copy"
    assert command("backup", backup).exit_code == 0
    assert command("restore", backup, "--replace").exit_code == 0
    with closing(sqlite3.connect(backup)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer release" in command("restore", backup, "--replace").stderr


@pytest.mark.parametrize(("name", "kind"), [("admin.js", "javascript"), ("admin.css", "css")])
def test_the_registrys_media_types_are_overruled(tmp_path, name, kind):
    mimetypes.add_type("text/plain", Path(name).suffix)
    with create_app(Settings(tmp_path)).test_client().get(f"/static/{name}") as response:
        assert response.mimetype == f"text/{kind}"
