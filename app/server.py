"""Running gunicorn, with the job worker beside it."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.accounts import first_account_link
from wordlikeness.db.migrate import open_database
from wordlikeness.models.errors import UserError
from wordlikeness.settings import Settings
from wordlikeness.web.security import Redactor, secret_key


def _prepare(server: Any) -> None:
    """Migrate and make the secret key once, before any worker starts."""
    logging.getLogger("gunicorn.error").addFilter(Redactor())
    try:
        engine = open_database(Settings.from_environment())
    except UserError as error:
        sys.exit(f"Error: {error}")
    secret_key(engine)
    engine.dispose()  # a connection must not cross a fork


def _when_ready(server: Any) -> None:
    for listener in server.LISTENERS:
        _notice_vanished_clients(listener.sock)
    _announce(server)
    threading.Thread(target=_keep_job_worker_running, daemon=True).start()


def _notice_vanished_clients(listener: socket.socket) -> None:
    """Without this, a phone that loses its signal mid-request would hold a thread for ever."""
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if sys.platform == "linux" and listener.family != socket.AF_UNIX:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 60)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 10)


def _announce(server: Any) -> None:
    settings = Settings.from_environment()
    address = str(server.LISTENERS[0]).replace("0.0.0.0", "127.0.0.1")
    lines = [f"Wordlikeness is running at {address}"]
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
    # The worker watches this process's id, and ends when this process does.
    while True:
        subprocess.run(
            [sys.executable, "-m", "wordlikeness.jobs.worker", str(os.getpid())], check=False
        )
        time.sleep(2)


GUNICORN_SETTINGS: dict[str, Any] = {
    "bind": "127.0.0.1:8000",
    # An idle or slow connection holds a thread, so there are many. They start only when needed,
    # and the database's pool bounds how many do real work.
    "worker_class": "gthread",
    "workers": 2,
    "threads": 250,
    "worker_connections": 750,
    "keepalive": 10,  # longer than a trial takes
    "graceful_timeout": 5,
    "loglevel": "warning",
    "forwarded_allow_ips": "",  # WORDLIKENESS_PROXIES alone decides whose headers are believed
    "control_socket_disable": True,
    "on_starting": _prepare,
    "when_ready": _when_ready,
}
