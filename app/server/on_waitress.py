"""Serving with waitress: one process with threads, which is all that Windows needs."""

import logging
import socket
import sys

from waitress.server import create_server

from wordlikeness.application import create_app
from wordlikeness.models.errors import UserError
from wordlikeness.server.startup import (
    finish_starting,
    join_address,
    prepare_database,
    tune_interpreter,
)
from wordlikeness.web.security import Redactor


def run(hosts: list[str], port: int) -> None:
    """Serve until stopped."""
    logging.getLogger("waitress").addFilter(Redactor())
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short wait
    prepare_database()
    listeners = [_listen(host, port) for host in hosts]
    server = create_server(
        create_app(),
        sockets=listeners,
        threads=16,  # waitress reads a whole request before it takes a thread
        connection_limit=450,  # on Windows, select() watches at most 512 sockets
        asyncore_use_poll=sys.platform != "win32",
        channel_timeout=30,
        cleanup_interval=10,
        clear_untrusted_proxy_headers=False,  # WORDLIKENESS_PROXIES alone decides
    )
    finish_starting(listeners, f"http://{join_address(*listeners[0].getsockname()[:2])}")
    tune_interpreter()
    server.run()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {join_address(host, port)}: {error.strerror}. Try another --port."
        ) from error
