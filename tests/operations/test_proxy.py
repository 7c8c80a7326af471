"""The manual's recipe for HTTPS under a sub-path, with a real nginx and a real browser."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.actors import PASSWORD
from tests.browsing import press
from tests.needs import ROOT, on_sqlite
from tests.postgres import free_port
from tests.remote import wait_until
from tests.server import WORDLIKENESS, Server

MANUAL = (ROOT / "docs/deployment.md").read_text()
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@contextmanager
def proxy(folder, upstream):
    port = free_port()
    certificate = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=lab -out lab.pem -keyout lab.key"
    )
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    block = re.search(r"(?s)```nginx\n(.*?)```", MANUAL)[1].replace("/etc/ssl", str(folder))
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{upstream}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    Path(folder, "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{{temporary}{block}}}"
    )
    process = subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"])

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(listening, 30)
        yield f"https://127.0.0.1:{port}/words"
    finally:
        process.kill()
        process.wait()


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
@on_sqlite
def test_a_study_runs_behind_the_documented_proxy(settings, tmp_path, new_page):
    command = re.search(r"ExecStart=\S+ (.*)", MANUAL)[1].replace("8000", "{port}").split()
    settings = replace(settings, proxies=int(re.search(r"WORDLIKENESS_PROXIES=(\d)", MANUAL)[1]))
    with Server(settings, [WORDLIKENESS, *command]) as server, proxy(tmp_path, server.port) as site:
        page, answered = new_page(ignore_https_errors=True), []
        page.on("response", lambda response: answered.append((response.url, response.status)))
        page.goto(server.first_link.replace(server.url, site))
        page.get_by_label("Name or email address").fill("first")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Create the account")
        page.get_by_role("button", name="Set it up").first.click()
        press(page, "Open the study")
        expect(page.locator("a.link")).to_have_text(f"{site}/s/daland2011-pairs")
        page.locator("a.link").click()
        press(page, "I agree to take part")
        page.locator("[value=native]").check()
        press(page, "Continue")
        press(page, "Start")
        page.locator("[name=trial-1]").first.click()
        expect(page.locator(".saving")).to_have_text("Your answers are saved.")
        cookies = page.context.cookies()
        assert len(cookies) == 2 and all(
            c["secure"] and c["path"].startswith("/words") for c in cookies
        )
        assert all(url.startswith(f"{site}/") and status < 400 for url, status in answered)
        assert "/p/" not in server.log
