"""`wordlikeness serve`."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec

import click

from wordlikeness.api.progress import end_progress_line
from wordlikeness.cli.streams import say
from wordlikeness.models.errors import UserError
from wordlikeness.server.https import https_in_front, read_domain
from wordlikeness.server.local_network import find_local_addresses
from wordlikeness.server.startup import join_address, prepare_database
from wordlikeness.settings import Settings, default_host

LOOPBACK = "127.0.0.1"


@click.command()
@click.option("--host", help=f"The address to listen on.  [default: {LOOPBACK}]")
@click.option(
    "--port", default=8000, show_default=True, envvar="PORT", type=click.IntRange(0, 65535)
)
@click.option("--domain", help="Serve HTTPS under this host name, through Caddy.")
@click.option("--local-network", is_flag=True, help="Let phones on this network join, by HTTP.")
@click.option(
    "--server",
    type=click.Choice(["gunicorn", "waitress"]),
    default="waitress" if sys.platform == "win32" else "gunicorn",
    show_default=True,
    help="The web server.",
)
def serve(
    host: str | None, port: int, domain: str | None, local_network: bool, server: str
) -> None:
    """Run the web server and the job worker."""
    end_progress_line()
    if not find_spec(server):
        raise UserError(f"That server is not installed: pip install {server}")
    if domain is not None and (local_network or host):
        raise UserError("--domain goes with neither --local-network nor --host.")
    if port == 0 and (domain or local_network):
        raise UserError("--domain and --local-network need a --port other than 0.")
    run = import_module(f"wordlikeness.server.on_{server}").run
    # Settings go into the environment, where the server's other processes read them.
    if domain is not None:
        site = read_domain(domain)
        os.environ.update(WORDLIKENESS_URL=f"https://{site}", WORDLIKENESS_PROXIES="1")
        prepare_database()
        folder = Settings.from_environment().data_folder / "https"
        with https_in_front(site, join_address(LOOPBACK, port), folder):
            run([LOOPBACK], port)
    elif local_network:
        address = _choose_local_address(host)
        os.environ.update(WORDLIKENESS_URL=f"http://{join_address(address, port)}")
        run(list(dict.fromkeys([LOOPBACK, address])), port)
    else:
        run([host or default_host()], port)


def _choose_local_address(host: str | None) -> str:
    if host and host not in ("0.0.0.0", "::"):
        return host
    address, *others = find_local_addresses()
    if others:
        say(f"If the phones are on another network, add --host {' or --host '.join(others)}.")
    return address
