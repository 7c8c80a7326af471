"""What happens at the start, whichever web server runs."""

import gc
import os
import socket
import subprocess
import sys
import threading
import time

from sqlalchemy.orm import Session

from wordlikeness.accounts import first_account_link
from wordlikeness.db.migrate import open_database
from wordlikeness.settings import Settings, wants_pretraining
from wordlikeness.web.security import secret_key


def prepare_database() -> None:
    """Migrate and make the secret key once, before anything is served."""
    settings = Settings.from_environment()
    settings.require_lasting_disk()
    engine = open_database(settings)
    secret_key(engine)
    engine.dispose()  # a connection must not cross a fork
    # Nor must the decoders of an upgrade that converted recordings. Their threads stay behind, and
    # a worker that came to free one would wait for them for ever.
    gc.collect()


def tune_interpreter() -> None:
    """For a process that serves requests, once the application is loaded."""
    # After each word with the database or a browser, a thread waits this long for one that only
    # computes, such as a dashboard's page. Python's own 5 ms would add up to 100 for an answer.
    sys.setswitchinterval(0.001)
    # A full search for garbage stops every thread for 0.1 s or more, most of it on the libraries.
    gc.freeze()
    gc.set_threshold(20_000)


def finish_starting(listeners: list[socket.socket], address: str) -> None:
    """Say where the server is, and start the work in the background."""
    for listener in listeners:
        _notice_vanished_clients(listener)
    _announce(address.replace("0.0.0.0", "127.0.0.1"))
    threading.Thread(target=_keep_job_worker_running, daemon=True).start()
    if wants_pretraining():
        threading.Thread(target=_run_beside, args=["pretraining"], daemon=True).start()


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _notice_vanished_clients(listener: socket.socket) -> None:
    """Without this, a phone that loses its signal mid-request would hold a thread for ever."""
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if sys.platform == "linux" and listener.family != socket.AF_UNIX:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 60)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 10)


def _announce(address: str) -> None:
    settings = Settings.from_environment()
    # Over plain HTTP a password should not cross the network, so the researcher stays local.
    if settings.public_url.startswith("https:"):
        address = settings.public_url
    lines = [f"Wordlikeness is running at {address}"]
    if settings.public_url not in ("", address):
        lines.append(f"Participants reach it at {settings.public_url}")
    if not settings.database_url:
        lines.append(f"Its data is in {settings.data_folder}")
    engine = open_database(settings)
    with Session(engine) as session:
        if token := first_account_link(session):
            lines += [
                "Create the first account with this one-time link:",
                f"{address}/join/{token}",
            ]
    engine.dispose()
    print("", *lines, "", sep="\n  ", file=sys.stderr, flush=True)


def _keep_job_worker_running() -> None:
    while True:
        _run_beside("chores")
        time.sleep(2)


def _run_beside(module: str) -> None:
    # It watches this process's id, and ends when this process does.
    command = [sys.executable, "-m", f"wordlikeness.server.{module}", str(os.getpid())]
    subprocess.run(command, check=False)
