"""Connecting to SQLite or PostgreSQL, and the one way to write to either."""

import math
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DisconnectionError, OperationalError
from sqlalchemy.orm import Session
from sqlalchemy.pool import ConnectionPoolEntry

from wordlikeness.db.tables import Base
from wordlikeness.db.turnstile import next_in_turn
from wordlikeness.models.errors import UserError
from wordlikeness.settings import Settings

WAIT_SECONDS = 10  # for a lock or a connection; after that the caller is told to try again
TRUSTED_SECONDS = 0.2  # a connection that was used so lately is taken to be alive

# SQLite has one writer at a time and makes the others poll. Threads queue here instead.
_sqlite_writer = threading.Lock()


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.data_folder / "wordlikeness.sqlite"))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise UserError("DATABASE_URL must be postgresql://USER@HOST/NAME or sqlite:///FILE.")


def connect(settings: Settings) -> Engine:
    url = database_url(settings)
    # Hidden parameters keep personal links and answers out of logged errors.
    options: dict[str, Any] = {"hide_parameters": True, "pool_timeout": WAIT_SECONDS}
    if url.drivername != "sqlite":
        try:
            # Reading sees one moment of the database, as it does on SQLite.
            options["isolation_level"] = "REPEATABLE READ"
            # A prepared statement keeps the plan that suited a pilot's few rows: to read them all.
            options["connect_args"] = {"prepare_threshold": None}
            engine = create_engine(url, pool_size=10, max_overflow=5, **options)
        except ModuleNotFoundError as error:
            raise UserError('PostgreSQL needs a driver: pip install "psycopg[binary]"') from error
        _check_idle_connections(engine)
        return engine
    try:
        settings.data_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"The data folder cannot be made: {error}") from error
    engine = create_engine(
        url, pool_size=16, max_overflow=32, connect_args={"timeout": WAIT_SECONDS}, **options
    )
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _check_idle_connections(engine: Engine) -> None:
    """Replace a connection that was lost while idle. `pool_pre_ping` would ask before every use."""

    @event.listens_for(engine, "checkin")
    def note_use(_connection: object, record: ConnectionPoolEntry) -> None:
        record.info["used_at"] = time.monotonic()

    @event.listens_for(engine, "checkout")
    def check(connection: Any, record: ConnectionPoolEntry, _proxy: object) -> None:
        if time.monotonic() - record.info.get("used_at", math.inf) > TRUSTED_SECONDS:
            try:
                engine.dialect.do_ping(connection)
            except engine.dialect.loaded_dbapi.Error as error:
                raise DisconnectionError from error


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `_begin_sqlite` opens the transactions
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A plain BEGIN that reads and then writes fails if anyone else wrote in between.
    if not connection.get_execution_options().get("writing"):
        connection.exec_driver_sql("BEGIN")
        return
    with next_in_turn(Path(connection.engine.url.database or "").parent):
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"


@contextmanager
def writing(session: Session) -> Iterator[None]:
    """A transaction that may write: committed on leaving, undone on an error. It nests.

    Rows read before it are read afresh inside it. Keep it short: on SQLite, answers wait for it.
    """
    if session.info.get("writing"):
        yield
        return
    if session.new or session.deleted or session.dirty:
        raise RuntimeError("a row was changed outside `writing`")
    session.rollback()
    on_sqlite = is_sqlite(session)
    if on_sqlite and not _sqlite_writer.acquire(timeout=WAIT_SECONDS):
        raise OperationalError(None, None, sqlite3.OperationalError("database is locked"))
    try:
        session.info["writing"] = True
        # On PostgreSQL, a writer that has waited for a lock must see what it waited for.
        options = {"writing": True} if on_sqlite else {"isolation_level": "READ COMMITTED"}
        session.connection(execution_options=options)
        yield
        session.commit()
    except BaseException:
        session.rollback()
        raise
    finally:
        session.info["writing"] = False
        if on_sqlite:
            _sqlite_writer.release()
    if session.info.pop("flush_log", False):
        flush_log(session)


def lock(session: Session, row: Base) -> None:
    """Read a row afresh and keep other writers off it. Lock a study before its participants."""
    session.flush()
    # Without `of`, a row that was loaded with a join would lock the joined row too.
    session.refresh(row, with_for_update={"key_share": True, "of": type(row)})


def upsert(session: Session, table: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return sqlite.insert(table) if is_sqlite(session) else postgresql.insert(table)


def flush_log(session: Session) -> None:
    """After erasing, empty SQLite's write-ahead log, which still holds the rows as they were."""
    engine = session.get_bind()
    if session.info.get("writing"):
        session.info["flush_log"] = True  # once the erasure is committed
    elif isinstance(engine, Engine) and is_sqlite(session):
        session.rollback()
        with closing(engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
