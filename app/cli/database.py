"""The database, for the commands that need one."""

import click
from sqlalchemy.orm import Session

from wordlikeness.accounts import first_researcher, known_researcher
from wordlikeness.db.migrate import open_database
from wordlikeness.db.tables import Researcher
from wordlikeness.settings import Settings

owner_option = click.option("--owner", help="A researcher's name. By default, the first account.")


def find_owner(session: Session, name: str | None) -> Researcher:
    return known_researcher(session, name) if name else first_researcher(session)


def open_session() -> Session:
    """Creates or migrates the database. The session ends with the command."""
    engine = open_database(Settings.from_environment())
    context = click.get_current_context()
    context.call_on_close(engine.dispose)
    return context.with_resource(Session(engine))
