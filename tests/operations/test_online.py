"""The ways online: Caddy with its own authority, a platform, a local network. All on loopback."""

import json
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
from dataclasses import replace

import httpx
import psutil
import pytest
import segno

from tests.actors import Researcher, open_study
from tests.needs import ROOT, needs_linux, on_sqlite
from tests.postgres import free_port
from tests.remote import wait_until
from tests.server import WORDLIKENESS, Server, environment_for
from wordlikeness import create_app
from wordlikeness.db.kept_backups import list_backups
from wordlikeness.models.errors import UserError
from wordlikeness.participants.entry import new_link
from wordlikeness.server.https import read_domain, write_caddyfile
from wordlikeness.settings import PLATFORM_VARIABLES, Settings, default_host

needs_caddy = pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")


@needs_caddy
@needs_linux
@on_sqlite
def test_a_domain_gives_https_and_logs_nobody(session, settings):
    open_study(session, texts={"consent": "The phonology lab invites you."})
    port, link = free_port(), new_link()
    site = f"https://localhost:{port}"
    command = [WORDLIKENESS, "serve", "--port", "{port}", "--domain", f"localhost:{port}"]
    authority = settings.data_folder / "https/caddy/pki/authorities/local/root.crt"

    def check(url, **environment):
        environment = os.environ | environment_for(settings) | environment
        return subprocess.run(
            [WORDLIKENESS, "check", url], env=environment, capture_output=True, text=True
        )

    with Server(settings, command) as server:
        wait_until(lambda: list_backups(settings) and f"{site}/join/" in server.log)
        [caddy] = [p for p in psutil.Process(server.process.pid).children() if p.name() == "caddy"]
        listening = [c.laddr for c in caddy.net_connections("tcp") if c.status == "LISTEN"]
        assert listening == [("127.0.0.1", port)]  # no admin endpoint, no port 80

        trusting = check(f"{site}/s/words", SSL_CERT_FILE=str(authority))
        assert trusting.returncode == 0, trusting.stdout
        assert re.search(r"passed +Test answer", trusting.stdout)
        elsewhere = {"DATABASE_URL": f"sqlite:///{settings.data_folder / 'elsewhere.sqlite'}"}
        partly = check(f"{site}/s/words", SSL_CERT_FILE=str(authority), **elsewhere)
        assert partly.returncode == 3 and "not checked" in partly.stdout
        doubting = check(site)
        assert doubting.returncode == 1 and re.search(r"FAILED +HTTPS", doubting.stdout)

        trust = ssl.create_default_context(cafile=authority)
        from_own_address = httpx.HTTPTransport(verify=trust, local_address="127.0.0.77")
        with httpx.Client(base_url=site, transport=from_own_address, timeout=60) as person:
            forged = {"X-Forwarded-Prefix": "/forged"}
            admitted = person.post(
                "/s/words", data={"consent": "yes", "link": link}, headers=forged
            )
            assert admitted.headers["Location"] == f"/p/{link}"
            assert "Secure" in admitted.headers["Set-Cookie"]

            server.process.terminate()
            wait_until(lambda: not server.processes())

            # Left alone, Caddy would log this request whole.
            folder = settings.data_folder / "https"
            alone = subprocess.Popen(
                ["caddy", "run", "--config", folder / "Caddyfile"],
                env=os.environ | {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)},
                stderr=subprocess.PIPE,
                text=True,
            )
            try:
                wait_until(lambda: is_listening(port))
                assert person.get(f"/p/{link}").status_code == 502
            finally:
                alone.send_signal(signal.SIGTERM)
                logs = server.log + alone.communicate()[1]
    assert link not in logs and "127.0.0.77" not in logs and "Traceback" not in logs


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@needs_caddy
def test_caddy_can_read_the_file_for_a_public_name(tmp_path):
    """`adapt` only translates the file, so no authority is asked."""
    file = tmp_path / "Caddyfile"
    file.write_text(write_caddyfile(read_domain(" https://Lab.Example.org/ "), "127.0.0.1:8000"))
    config = json.loads(subprocess.check_output(["caddy", "adapt", "--config", file]))
    [server] = config["apps"]["http"]["servers"].values()
    assert config["admin"]["disabled"] and server["listen"] == [":443"]
    assert server["routes"][0]["match"] == [{"host": ["lab.example.org"]}]
    assert "automatic_https" not in server and "tls" not in config["apps"]


@pytest.mark.parametrize("typed", ["", "lab", "10.0.0.1", "a.org/words", "a.org {\n}", "a.org:0"])
def test_what_is_no_host_name_is_refused(typed):
    with pytest.raises(UserError, match="--domain"):
        read_domain(typed)


@pytest.mark.parametrize("variable", PLATFORM_VARIABLES)
def test_a_platforms_disk_is_refused_unless_it_is_kept(variable, monkeypatch, tmp_path):
    monkeypatch.setenv("WORDLIKENESS_DATA", str(tmp_path / "data"))
    monkeypatch.setenv(variable, "yes")
    assert default_host() == "0.0.0.0"
    for url in ("", f"sqlite:///{tmp_path}/other.sqlite"):
        monkeypatch.setenv("DATABASE_URL", url)
        with pytest.raises(UserError, match="wiped"):
            create_app()
    assert not [*tmp_path.iterdir()]
    monkeypatch.setenv("WORDLIKENESS_DISK", "kept")
    assert create_app().test_client().get("/healthz").status_code == 200


def test_the_images_command_serves_from_postgresql_only(settings):
    recipe = (ROOT / "docs/examples/Dockerfile").read_text()
    variables = [
        each for each in re.findall(r"WORDLIKENESS_\w+=\S+", recipe) if "/data" not in each
    ]
    arguments = json.loads(re.search(r"CMD (.*)", recipe)[1].replace("0.0.0.0", "127.0.0.1"))[1:]
    server = Server(settings, ["env", "PORT={port}", *variables, WORDLIKENESS, *arguments])
    if settings.database_url:
        with server:
            assert httpx.get(f"{server.url}/sign-in", timeout=60).status_code == 200
    else:
        with pytest.raises(RuntimeError, match="This disk is wiped"):
            server.start()


@on_sqlite
def test_the_qr_code_has_the_local_networks_address(app, session, settings):
    open_study(session)
    researcher = Researcher(create_app(replace(settings, public_url="http://192.168.1.5:8000")))
    link = "http://192.168.1.5:8000/s/words"
    assert link in researcher.get("/admin/studies/words/progress").text
    image = researcher.get("/admin/studies/words/in-person").page.select_one("main img")
    assert image["src"] == segno.make_qr(link, error="m").svg_data_uri(scale=8, light="white")


def test_the_public_address_must_be_one(monkeypatch):
    monkeypatch.setenv("WORDLIKENESS_URL", "lab.example.org")
    with pytest.raises(UserError, match="https://"):
        Settings.from_environment()
