"""`wordlikeness account`."""

import click

from wordlikeness import accounts
from wordlikeness.cli.database import open_session
from wordlikeness.cli.streams import print_result, say
from wordlikeness.db.tables import Researcher


@click.group()
def account() -> None:
    """Make one-time links for researchers' accounts."""


@account.command()
@click.argument("name")
def reset(name: str) -> None:
    """Print a link at which the researcher NAME chooses a new password."""
    session = open_session()
    _print_link(accounts.new_link(session, accounts.known_researcher(session, name)))


@account.command()
def invite() -> None:
    """Print a link that creates an account."""
    session = open_session()
    _print_link(accounts.first_account_link(session) or accounts.new_link(session, Researcher()))


def _print_link(token: str) -> None:
    say("Put the server's address before this path. It works once, within a week.")
    print_result(f"/join/{token}\n")
