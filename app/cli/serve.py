"""`wordlikeness serve`."""

import click
from flask import Flask
from gunicorn.app.base import BaseApplication

from wordlikeness import create_app
from wordlikeness.server import GUNICORN_SETTINGS


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
def serve(host: str, port: int) -> None:
    """Run the web server and the job worker."""
    bind = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in {**GUNICORN_SETTINGS, "bind": bind}.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return create_app()

    Server().run()
