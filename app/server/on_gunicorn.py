"""Serving with gunicorn, which needs a POSIX system."""

import logging
import os
import sys
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from wordlikeness.application import create_app
from wordlikeness.models.errors import UserError
from wordlikeness.server.startup import finish_starting, join_address, prepare_database
from wordlikeness.settings import default_host
from wordlikeness.web.security import Redactor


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


def _prepare(server: Any) -> None:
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
