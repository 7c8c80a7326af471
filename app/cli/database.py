"""The database, for the commands that need one."""

import click
from sqlalchemy.orm import Session

from wordlikeness.db.migrate import open_database
from wordlikeness.settings import Settings


def open_session() -> Session:
    """Creates or migrates the database. The session ends with the command."""
    engine = open_database(Settings.from_environment())
    context = click.get_current_context()
    context.call_on_close(engine.dispose)
    return context.with_resource(Session(engine))
