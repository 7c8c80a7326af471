"""Backups. One is a SQLite file whichever database it came from, and restores into either.

It is one moment of everything but sign-ins, tokens and the files of unfinished uploads.
"""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, LargeBinary, Table, func, select, text
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from wordlikeness.db.engine import database_url, flush_log, is_sqlite, writing
from wordlikeness.db.migrate import NOT_COPIED, open_database
from wordlikeness.db.tables import Base, Researcher, Response, StoredLexicon, Study, now
from wordlikeness.models.errors import UserError
from wordlikeness.settings import Settings

UNFINISHED = "unfinished-backup-"  # begins the name of the folder in which one is built


def back_up(engine: Engine, target: Path) -> str:
    """Copy one moment of a database that may be in use, and say what the copy holds."""
    if target.exists():
        raise UserError(f"{target} exists already. Choose a new name for the backup.")
    try:
        # Built beside the target and renamed, so that a file of that name is always whole.
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=target.parent) as folder:
            settings = Settings(Path(folder))
            with _open_session(settings) as copy, engine.connect() as source, copy.begin():
                _copy_tables(source, copy.connection())
                summary = _summarise(copy)
            built = Path(database_url(settings).database or "")
            with closing(sqlite3.connect(built)) as file:
                file.execute("PRAGMA journal_mode=DELETE")  # one file, readable anywhere
            built.chmod(0o600)
            built.rename(target)
    except (OSError, DatabaseError) as error:
        raise UserError(
            f"The backup could not be written: {getattr(error, 'orig', error)}"
        ) from error
    return summary


def restore(session: Session, backup: Path, replace: bool, safe_folder: Path) -> str:
    """Make the database hold what the backup does: all of it, or no change at all."""
    check_backup(backup)
    with tempfile.TemporaryDirectory() as folder:
        # An earlier release's backup is migrated as a copy, so that the file stays as it is.
        settings = Settings(Path(folder))
        shutil.copyfile(backup, database_url(settings).database or "")
        with _open_session(settings) as source, writing(session):
            note = ""
            lock_all_tables(session)
            if _is_in_use(session):
                if not replace:
                    raise UserError(
                        f"The database is in use ({_summarise(session)}). "
                        "Add --replace to put the backup in its place."
                    )
                safe_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                kept = safe_folder / f"before-restore-{now():%Y%m%d-%H%M%S-%f}.sqlite"
                back_up(session.connection().engine, kept)
                note = f"; what was there before is in {kept}"
                if lost := count_missing_answers(session, backup):
                    note += f", with the answers that the backup lacks: {lost:,}"
            for table in reversed(Base.metadata.sorted_tables):
                session.execute(table.delete())
            _copy_tables(source.connection(), session.connection())
            session.expunge_all()
            flush_log(session)
            return _summarise(session) + note


def lock_all_tables(session: Session) -> None:
    """Keep every other writer out until `writing` ends, as SQLite does by itself."""
    if not is_sqlite(session):
        names = ", ".join(Base.metadata.tables)
        session.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))


def count_missing_answers(session: Session, backup: Path) -> int:
    """How many of the database's answers the backup lacks, or has otherwise. Previews aside."""
    # Plain SQL that every release's schema understands. A link is one person in any database.
    answers = (
        "SELECT link, trial_number, answer FROM response "
        "JOIN participant ON participant.id = participant_id WHERE participant.number IS NOT NULL"
    )
    with _open_read_only(backup) as file:
        backed_up = set(file.execute(answers))
    return sum(tuple(row) not in backed_up for row in session.execute(text(answers)))


def check_backup(backup: Path, name: str = "") -> None:
    """Refuse a file that cannot be restored. `name` is what the user knows it by."""
    try:
        with _open_read_only(backup) as file:
            whole = file.execute("PRAGMA quick_check").fetchone() == ("ok",)
            whole &= bool(file.execute("SELECT count(*) FROM alembic_version").fetchone()[0])
            file.execute("SELECT 1 FROM study, participant, response LIMIT 0")
    except sqlite3.DatabaseError:
        whole = False
    if not whole:
        raise UserError(f"{name or backup} is not a Wordlikeness backup, or is damaged.")
    log = backup.with_name(f"{backup.name}-wal")
    if log.exists() and log.stat().st_size:
        raise UserError(
            f"{backup} is a working database, and its latest answers are in {log.name}. "
            "Make a backup of it with `wordlikeness backup`, and restore that."
        )


def _open_read_only(backup: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{backup.resolve().as_uri()}?immutable=1", uri=True))


@contextmanager
def _open_session(settings: Settings) -> Iterator[Session]:
    engine = open_database(settings)
    try:
        with Session(engine) as session:
            yield session
    finally:
        engine.dispose()


def _copy_tables(source: Connection, target: Connection) -> None:
    for table in Base.metadata.sorted_tables:
        if table.name in NOT_COPIED:
            continue
        rows = source.execute(table.select().execution_options(yield_per=_batch_size(table)))
        for batch in rows.mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in batch])
        numbered = table.autoincrement_column
        if target.dialect.name == "postgresql" and numbered is not None:
            counter = func.pg_get_serial_sequence(table.name, numbered.name)
            target.execute(select(func.setval(counter, func.max(numbered))))


def _batch_size(table: Table) -> int:
    holds_files = any(isinstance(column.type, LargeBinary) for column in table.c)
    return 1 if holds_files or table.name in ("study", "job") else 5000


def _is_in_use(session: Session) -> bool:
    accounts = select(Researcher.id).where(Researcher.name.is_not(None))
    found = (accounts, select(Study.id), select(StoredLexicon.id))
    return any(session.scalar(rows.limit(1)) is not None for rows in found)


def _summarise(session: Session) -> str:
    counts = {"accounts": Researcher.name, "studies": Study.id, "responses": Response.answer}
    return ", ".join(
        f"{name}: {session.scalar(select(func.count(column))):,}" for name, column in counts.items()
    )
