"""Opening the database: create it, or bring its schema up to date."""

import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, text
from sqlalchemy.exc import DatabaseError

from wordlikeness.db.engine import connect
from wordlikeness.db.tables import now
from wordlikeness.models.errors import UserError
from wordlikeness.settings import Settings, shipped_folder

MIGRATIONS = shipped_folder("migrations")
_MIGRATION_LOCK = 2011  # any number, as long as every host uses the same

# Files from unfinished forms may name people, a restored sign-in would undo a Sign out, and
# whoever holds a backup must not be able to spend a colleague's money.
NOT_COPIED = ("upload", "sign_in", "prolific_token")


def open_database(settings: Settings) -> Engine:
    engine = connect(settings)
    try:
        migrate(engine)
    except DatabaseError as error:
        engine.dispose()  # Windows cannot delete or replace a file that is open
        raise UserError(f"The database cannot be opened: {error.orig}") from error
    except UserError:
        engine.dispose()
        raise
    return engine


def alembic_config(connection: Connection | None, scripts: Path = MIGRATIONS) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


def migrate(engine: Engine, scripts: Path = MIGRATIONS) -> None:
    """All or nothing, and safe when several processes start at once."""
    directory = ScriptDirectory.from_config(alembic_config(None, scripts))
    with engine.connect() as connection:
        revision = MigrationContext.configure(connection).get_current_revision()
    if revision == directory.get_current_head():
        return
    if revision not in (None, *(script.revision for script in directory.walk_revisions())):
        raise UserError(
            "This database was written by a newer release of Wordlikeness, and has been left "
            "as it is. Upgrade Wordlikeness to open it."
        )
    if engine.dialect.name == "sqlite":
        _migrate_sqlite(engine, scripts, revision)
        return
    with engine.execution_options(isolation_level="READ COMMITTED").begin() as connection:
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        command.upgrade(alembic_config(connection, scripts), "head")


def _migrate_sqlite(engine: Engine, scripts: Path, revision: str | None) -> None:
    with engine.connect().execution_options(writing=True) as connection:
        driver = connection.connection.driver_connection
        assert isinstance(driver, sqlite3.Connection)
        if revision is not None:
            _copy_file(driver, Path(f"{engine.url.database}.before-upgrade-{now():%Y%m%d-%H%M%S}"))
        # SQLite alters a table by dropping it, which with foreign keys on deletes its children.
        driver.execute("PRAGMA foreign_keys=OFF")
        try:
            with connection.begin():
                command.upgrade(alembic_config(connection, scripts), "head")
                if driver.execute("PRAGMA foreign_key_check").fetchone():
                    raise RuntimeError("the migration would leave rows without their parents")
        finally:
            driver.execute("PRAGMA foreign_keys=ON")


def _copy_file(database: sqlite3.Connection, target: Path) -> None:
    """A backup in the old schema. It can be downloaded, so it leaves out what the others do."""
    with closing(sqlite3.connect(target, isolation_level=None)) as copy:
        database.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
        copy.execute("PRAGMA secure_delete=ON")
        for (table,) in copy.execute("SELECT name FROM sqlite_master").fetchall():
            if table in NOT_COPIED:
                copy.execute(f"DELETE FROM {table}")
    target.chmod(0o600)
