"""HTTPS for `serve --domain`: Caddy in front of the web server, with automatic certificates."""

import os
import re
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from wordlikeness.models.errors import UserError

DOMAIN = re.compile(r"(?:https://)?([a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::(\d{1,5}))?/?")
START_SECONDS = 60

CADDYFILE = """\
{{
	admin off
	skip_install_trust
	{trial_options}
	# Caddy's other logs hold participants' IP addresses and personal links.
	log {{
		format console
		include tls.obtain tls.renew tls.issuance
	}}
}}

https://{domain} {{
	{trial_binding}
	reverse_proxy {upstream} {{
		header_up -X-Forwarded-Prefix
		# Shorter than the web server's, which would otherwise hang up under an answer.
		transport http {{
			keepalive 5s
		}}
	}}
}}
"""


class Domain(NamedTuple):
    name: str
    port: int = 443

    def __str__(self) -> str:
        return self.name if self.port == 443 else f"{self.name}:{self.port}"


def read_domain(text: str) -> Domain:
    """A host name as typed or pasted, perhaps with a port."""
    found = DOMAIN.fullmatch(text.strip().lower())
    if not found or not 0 < int(found[2] or 443) <= 65535:
        raise UserError(f"--domain needs a host name such as lab.example.org, not “{text}”.")
    if found[1] != "localhost" and not re.search(r"\.[a-z][^.]*$", found[1]):
        raise UserError(
            f"Browsers would trust no certificate for “{found[1]}”. Give --domain a full host name "
            "that points to this machine, or use --local-network."
        )
    return Domain(found[1], int(found[2] or 443))


def write_caddyfile(domain: Domain, upstream: str) -> str:
    """`localhost` is a trial: on loopback alone, with a certificate of Caddy's own making."""
    trial = domain.name.rpartition(".")[2] == "localhost"
    return CADDYFILE.format(
        domain=domain,
        upstream=upstream,
        trial_options="local_certs\n\tauto_https disable_redirects" if trial else "",
        trial_binding="bind 127.0.0.1" if trial else "",
    )


@contextmanager
def https_in_front(domain: Domain, upstream: str, folder: Path) -> Iterator[None]:
    """Run Caddy for as long as the block lasts. It keeps its certificates in `folder`."""
    program = shutil.which("caddy")
    if not program:
        raise UserError("--domain needs the web server Caddy. On Debian: apt install caddy")
    if _is_listening(domain.port):
        raise UserError(
            f"Another program has port {domain.port}. If it is Caddy's own service, stop it with "
            "`systemctl disable --now caddy`. If it is a web server that you need, put "
            "Wordlikeness behind it as the manual's page on deployment describes."
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    caddyfile = folder / "Caddyfile"
    caddyfile.write_text(write_caddyfile(domain, upstream), encoding="utf-8")
    caddy = _Caddy([program, "run", "--config", str(caddyfile)], folder)
    owner = os.getpid()
    try:
        caddy.wait_for(domain.port)
        threading.Thread(target=caddy.keep_running, daemon=True).start()
        yield
    finally:
        if os.getpid() == owner:  # gunicorn's forked workers leave through here too
            caddy.stop()


class _Caddy:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.stopped = command, threading.Event()
        self.environment = os.environ | dict.fromkeys(
            ("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder)
        )
        self.process = subprocess.Popen(command, env=self.environment)

    def wait_for(self, port: int) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not _is_listening(port):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise UserError(
                    "Caddy could not start; its own message is above. It needs ports 80 and 443. "
                    "If they are in use, stop Caddy's own service: `systemctl disable --now "
                    "caddy`. If permission is denied: `setcap cap_net_bind_service=+ep "
                    f"{self.command[0]}`."
                )
            time.sleep(0.1)

    def keep_running(self) -> None:
        while not self.stopped.wait(2):
            if self.process.poll() is not None:
                self.process = subprocess.Popen(self.command, env=self.environment)

    def stop(self) -> None:
        self.stopped.set()
        self.process.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
