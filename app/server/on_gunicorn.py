"""Serving with gunicorn, which needs a POSIX system."""

import logging
import os
import resource
import sys
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from wordlikeness.application import create_app
from wordlikeness.models.errors import UserError
from wordlikeness.server.startup import (
    finish_starting,
    join_address,
    prepare_database,
    tune_interpreter,
)
from wordlikeness.settings import default_host
from wordlikeness.survey.crowding import note_arrival
from wordlikeness.web.security import Redactor

MOST_OPEN_FILES = 10_240  # macOS allows no more
FILES_BESIDE_CONNECTIONS = 500


def run(hosts: list[str], port: int) -> None:
    """Serve until stopped."""
    bind = [join_address(host, port) for host in hosts]

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in {**GUNICORN_SETTINGS, "bind": bind}.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return create_app()

    Server().run()


def _count_allowed_files() -> int:
    ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    return MOST_OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(ceiling, MOST_OPEN_FILES)


def _prepare(server: Any) -> None:
    files, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= files < _count_allowed_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (_count_allowed_files(), ceiling))
    logging.getLogger("gunicorn.error").addFilter(Redactor())
    try:
        prepare_database()
    except UserError as error:
        sys.exit(f"Error: {error}")


def _when_ready(server: Any) -> None:
    finish_starting([listener.sock for listener in server.LISTENERS], str(server.LISTENERS[0]))


GUNICORN_SETTINGS: dict[str, Any] = {
    "bind": f"{default_host()}:{os.environ.get('PORT') or 8000}",
    # An idle or slow connection holds a thread, so there are many. They start only when needed,
    # and `survey.crowding` bounds how many do real work.
    "worker_class": "gthread",
    "workers": 2,
    "threads": 250,
    # Everyone at work keeps a connection. Near this number gunicorn closes each after its reply,
    # serving nobody until the browser has closed too; at this number it accepts no more.
    "worker_connections": max(750, _count_allowed_files() - FILES_BESIDE_CONNECTIONS),
    "keepalive": 10,  # longer than a trial takes
    "graceful_timeout": 5,
    "loglevel": "warning",
    "forwarded_allow_ips": "",  # WORDLIKENESS_PROXIES alone decides whose headers are believed
    "control_socket_disable": True,
    "on_starting": _prepare,
    "when_ready": _when_ready,
    "post_worker_init": lambda _worker: tune_interpreter(),
    "pre_request": lambda _worker, _request: note_arrival(),
}
