"""The ways to install and start that the README gives."""

import re
import shutil
import subprocess
import sys
import tomllib
import urllib.request
from pathlib import Path

import click

from tests.needs import ROOT
from tests.operations.slow_job import request_slow_job
from tests.remote import RemotePerson, wait_until
from tests.server import Server, environment_for
from wordlikeness.settings import Settings


def copy_what_the_container_is_given(folder):
    rules = (ROOT / "docs/examples/Dockerfile.dockerignore").read_text()
    folder.mkdir()
    for name in re.findall(r"(?m)^!(.+)", rules):
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)
    return folder


def test_the_wheel_serves_outside_the_checkout(tmp_path):
    def run(*command, **options):
        subprocess.run(command, check=True, cwd=tmp_path, capture_output=True, **options)

    source = copy_what_the_container_is_given(tmp_path / "source")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source)
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    [wheel] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "pip", "--python", "venv/bin/python", "install", "--no-deps", wheel)
    # The dependencies are borrowed. A folder named in a .pth file brings no .pth files of its own,
    # so the checkout stays out of reach.
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(str(Path(click.__file__).parent.parent))

    assert (packages / "wordlikeness/docs/tutorial.md").is_file()
    assert (packages / "wordlikeness/docs/examples/Dockerfile").is_file()

    program, settings = tmp_path / "venv/bin/wordlikeness", Settings(tmp_path / "data")
    environment = environment_for(settings)
    run(
        program, "study", "create", "words", "--from", "daland2011-pairs", "--open", env=environment
    )
    (tmp_path / "items.csv").write_text("item,transcription\nblick,B L IH1 K\n")
    run(program, "predict", "items.csv", "--model", "bigram:syl")
    with Server(settings, [program, "serve", "--port", "{port}"], tmp_path) as server:
        visitor = RemotePerson(server.port)
        assert visitor.request("/s/words") == visitor.request("/static/survey/page.js") == 200
        assert urllib.request.urlopen(server.first_link).status == 200


def test_gunicorn_alone_serves_and_runs_jobs(app, session, settings, tmp_path):
    command = [Path(sys.executable).with_name("gunicorn"), "--bind=127.0.0.1:{port}", "wsgi:app"]
    (tmp_path / "release").touch()
    with Server(settings, command, ROOT) as server:
        assert server.first_link.startswith(server.url)
        job = request_slow_job(session, tmp_path)
        wait_until(lambda: session.rollback() or job.state == "done")


def test_requirements_pin_every_dependency():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pinned = (ROOT / "requirements.txt").read_text()
    assert "://" not in pinned
    assert {re.split("[>=]", name)[0] for name in wanted} <= set(
        re.findall(r"(?m)^(.+?)==", pinned)
    )
