"""What a server says of itself with /healthz, for the checks to read."""

import hashlib

from sqlalchemy.orm import Session

from wordlikeness.db.tables import Secret

ROOT_HEADER = "X-Wordlikeness-Root"  # how it begins its links
DATABASE_HEADER = "X-Wordlikeness-Database"


def identify_database(session: Session) -> str:
    """A mark that two installations do not share. Empty if it has never been served from."""
    key = session.get(Secret, "cookies")
    return mark_secret_key(key.value) if key else ""


def mark_secret_key(key: str) -> str:
    return hashlib.sha256(f"mark {key}".encode()).hexdigest()[:16]
