"""The backups in the data folder: made by themselves, rotated, and deleted when they are old."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout
from sqlalchemy import LargeBinary, exists, func, select, text
from sqlalchemy.orm import Session

from wordlikeness.db.backup import UNFINISHED, back_up, check_backup
from wordlikeness.db.engine import database_url, is_sqlite
from wordlikeness.db.migrate import NOT_COPIED
from wordlikeness.db.tables import Base, Study, now
from wordlikeness.models.errors import UserError
from wordlikeness.settings import Settings

EVERY = timedelta(minutes=15)
LATEST_KEPT = 8
DAYS_KEPT = 14  # the last automatic backup of each
LIFETIME = timedelta(days=30)  # of every kind, so that what is erased does not live on
SPARE_BYTES = 200_000_000
LOCK_SECONDS = 60

# A change in these is either worth no backup, or shows in the row of a participant or a study.
_NOT_WATCHED = {*NOT_COPIED, "job", "job_request", "sent_form", "sign_in_attempt"}
_NOT_WATCHED |= {"response", "trial"}
_NAME = re.compile(
    r"(?:.+\.)?(automatic|manual|uploaded|before-restore|before-upgrade)"
    r"-(\d{8}-\d{6})(?:-(\w+))?(?:\.sqlite)?"
)


@dataclass(frozen=True)
class KeptBackup:
    path: Path
    kind: str
    made_at: datetime
    current_at: datetime  # when the database was last found unchanged since
    state: str  # for an automatic or manual one, `_digest_state` when it was made
    size: int


def list_backups(settings: Settings) -> list[KeptBackup]:
    """Newest first."""
    folders = {settings.data_folder, _folder(settings)}
    paths = {path for folder in folders for path in folder.glob("*")}
    url = database_url(settings)
    if url.drivername == "sqlite":  # the copy before an upgrade is beside the database
        database = Path(url.database or "").resolve()
        paths |= set(database.parent.glob(f"{database.name}.before-upgrade-*"))
    found = []
    for path in paths:
        if parts := _NAME.fullmatch(path.name):
            with suppress(FileNotFoundError):  # rotated away this moment
                stat = path.stat()
                made_at = datetime.strptime(parts[2], "%Y%m%d-%H%M%S")
                touched = _from_timestamp(stat.st_mtime)
                found.append(KeptBackup(path, parts[1], made_at, touched, parts[3], stat.st_size))
    return sorted(found, key=lambda backup: (backup.made_at, backup.current_at), reverse=True)


def find_latest_backup(settings: Settings) -> KeptBackup | None:
    """The newest that was made in order to hold the present state."""
    made = (each for each in list_backups(settings) if each.kind in ("automatic", "manual"))
    return next(made, None)


def keep_backups(session: Session, settings: Settings) -> None:
    """From the opening of a study on, back up whatever has changed, and delete the old."""
    latest = find_latest_backup(settings)
    opened = exists().where(Study.source == "survey", Study.state != "draft")
    if latest is None and not session.scalar(select(opened)):
        _delete_expired(settings, spared=None)
    elif latest is None or now() - latest.current_at >= EVERY:
        with _lock_folder(settings):
            if find_latest_backup(settings) == latest:  # or another server has seen to it
                _renew(session, settings, latest)


def back_up_now(session: Session, settings: Settings) -> str:
    """Make a backup whether or not one is due, and say what it holds."""
    with _lock_folder(settings):
        return _make_backup(session, settings, "manual", _digest_state(session))


def add_backup(settings: Settings, file: IO[bytes], name: str) -> str:
    """Keep an uploaded backup with the others, and return its name there."""
    with _lock_folder(settings):
        _require_room(settings, file.seek(0, 2))
        file.seek(0)
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=_folder(settings)) as folder:
            received = Path(folder, "received")
            with received.open("wb") as target:
                shutil.copyfileobj(file, target)
            check_backup(received, name)
            received.chmod(0o600)
            kept = _folder(settings) / f"uploaded-{now():%Y%m%d-%H%M%S-%f}.sqlite"
            return received.replace(kept).name


def choose_surplus(backups: list[KeptBackup]) -> list[KeptBackup]:
    """The automatic ones, given newest first, that are neither recent nor a recent day's last."""
    automatic = [each for each in backups if each.kind == "automatic"]
    last_of_day = {each.made_at.date(): each for each in reversed(automatic)}
    daily = [last_of_day[day] for day in sorted(last_of_day)[-DAYS_KEPT:]]
    return [each for each in automatic[LATEST_KEPT:] if each not in daily]


def _renew(session: Session, settings: Settings, latest: KeptBackup | None) -> None:
    state = _digest_state(session)
    unchanged = latest if latest and latest.state == state else None
    try:
        if unchanged:
            unchanged.path.touch()
        else:
            _make_backup(session, settings, "automatic", state)
            _delete(choose_surplus(list_backups(settings)))
    finally:
        # One that equals the database holds nothing that has been erased, however old it is.
        _delete_expired(settings, spared=unchanged.path if unchanged else None)


def _make_backup(session: Session, settings: Settings, kind: str, state: str) -> str:
    sqlite_size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    query = sqlite_size if is_sqlite(session) else "SELECT pg_database_size(current_database())"
    size, engine = session.scalar(text(query)), session.connection().engine
    session.rollback()
    _require_room(settings, size)
    name = f"{kind}-{now():%Y%m%d-%H%M%S}-{state}.sqlite"
    if (_folder(settings) / name).exists():
        raise UserError("That backup was made a moment ago.")
    return back_up(engine, _folder(settings) / name)


def _require_room(settings: Settings, size: int) -> None:
    """Answers come before backups: the oldest automatic ones go, but never the newest."""
    needed = 2 * size + SPARE_BYTES  # while it is built, a backup is there twice
    free = shutil.disk_usage(_folder(settings)).free
    older = [each for each in list_backups(settings) if each.kind == "automatic"][1:]
    if free + sum(each.size for each in older) < needed:
        raise UserError(
            f"No backup was made: it needs {needed // 10**6:,} MB free in {_folder(settings)}, "
            f"and there are {free // 10**6:,}. Make room on that disk."
        )
    while free < needed:
        oldest = older.pop()
        _delete([oldest])
        free += oldest.size


def _delete_expired(settings: Settings, spared: Path | None) -> None:
    if not (backups := list_backups(settings)):
        return
    # Copies that are here from before this rule get their full time from now.
    since = _folder(settings) / "kept-since"
    if not since.exists():
        since.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        since.touch()
    limit = now() - LIFETIME + EVERY  # the next look would be too late
    if _from_timestamp(since.stat().st_mtime) < limit:
        _delete([each for each in backups if each.made_at < limit and each.path != spared])


def _delete(backups: list[KeptBackup]) -> None:
    for backup in backups:
        with suppress(PermissionError):  # Windows, during a download; the next round has it
            backup.path.unlink(missing_ok=True)


def _digest_state(session: Session) -> str:
    digest = hashlib.sha256()
    for table in Base.metadata.sorted_tables:
        if table.name not in _NOT_WATCHED:
            columns = [func.length(c) if isinstance(c.type, LargeBinary) else c for c in table.c]
            for row in session.execute(select(*columns).order_by(*table.primary_key)):
                digest.update(repr((table.name, *row)).encode())
    return digest.hexdigest()[:12]


@contextmanager
def _lock_folder(settings: Settings) -> Iterator[None]:
    """One writer in the folder at a time, among all the processes that share it."""
    folder = _folder(settings)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "lock", timeout=LOCK_SECONDS):
            for leftover in folder.glob(f"{UNFINISHED}*"):  # of a process that was killed
                shutil.rmtree(leftover, ignore_errors=True)
            yield
    except Timeout as error:
        raise UserError("Another backup is being made. Try again in a minute.") from error
    except OSError as error:
        raise UserError(f"Backups cannot be written to {folder}: {error.strerror}.") from error


def _folder(settings: Settings) -> Path:
    return settings.data_folder / "backups"


def _from_timestamp(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)
