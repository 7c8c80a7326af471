"""Researchers' accounts. One kind of one-time link creates the first, invites others and resets."""

import hashlib
import secrets
import threading
from datetime import timedelta
from functools import cache

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.tables import Researcher, SignIn, SignInAttempt, now
from wordlikeness.models.errors import UserError

LINK_LIFETIME = timedelta(days=7)
SIGN_IN_LIFETIME = timedelta(days=14)
MIN_PASSWORD_LENGTH = 10
MAX_NAME_LENGTH = 100
MAX_ATTEMPTS = 10
ATTEMPT_WINDOW = timedelta(minutes=15)

# A password hash takes a core and 32 MB, so a burst of sign-ins must not run them all at once.
_hashing = threading.Semaphore(2)


class TooManyAttempts(UserError):
    pass


def first_researcher(session: Session) -> Researcher:
    """Exists before anyone has signed up, so that a study made by command has an owner."""
    with writing(session):
        researcher = session.scalar(select(Researcher).order_by(Researcher.id).limit(1))
        if researcher is None:
            researcher = Researcher()
            session.add(researcher)
            session.flush()
    return researcher


def is_first(session: Session, researcher: Researcher) -> bool:
    """The first account looks after the server."""
    return researcher.id == session.scalar(select(func.min(Researcher.id)))


def has_any(session: Session) -> bool:
    """Whether anyone has set an account up."""
    named = select(Researcher.id).where(Researcher.name.is_not(None))
    return session.scalar(named.limit(1)) is not None


def first_account_link(session: Session) -> str | None:
    """A fresh link's token, as long as the first account has not been set up."""
    researcher = first_researcher(session)
    return None if researcher.password_hash else new_link(session, researcher)


def new_link(session: Session, researcher: Researcher) -> str:
    token = secrets.token_urlsafe(24)
    with writing(session):
        session.add(researcher)
        researcher.link_hash = _digest(token)
        researcher.link_expires_at = now() + LINK_LIFETIME
    return token


def researcher_with_link(session: Session, token: str) -> Researcher | None:
    return session.scalar(
        select(Researcher).where(
            Researcher.link_hash == _digest(token), Researcher.link_expires_at > now()
        )
    )


def researcher_named(session: Session, name: str) -> Researcher | None:
    if not name.isprintable():  # PostgreSQL refuses to look for a NUL
        return None
    return session.scalar(select(Researcher).where(Researcher.name == _plain(name)))


def known_researcher(session: Session, name: str) -> Researcher:
    if researcher := researcher_named(session, name):
        return researcher
    raise UserError(f"No account here is called “{name}”.")


def use_link(session: Session, token: str, name: str, password: str) -> Researcher:
    if not 0 < len(_plain(name)) <= MAX_NAME_LENGTH or not name.isprintable():
        raise UserError(f"Choose a name of up to {MAX_NAME_LENGTH} characters.")
    password_hash = _hashed(password)
    with writing(session):
        if researcher := researcher_with_link(session, token):
            lock(session, researcher)
        if researcher is None or researcher.link_hash is None:
            raise UserError("This link has been used or has expired.")
        if researcher_named(session, name) not in (None, researcher):
            raise UserError("Another account has that name.")
        researcher.name = _plain(name)
        _set_password(session, researcher, password_hash)
    return researcher


def change_password(session: Session, researcher: Researcher, current: str, new: str) -> None:
    check_password(session, researcher.name or "", current)
    password_hash = _hashed(new)
    with writing(session):
        _set_password(session, researcher, password_hash)


def check_password(session: Session, name: str, password: str) -> Researcher:
    """The researcher with this name and password. Unknown names are treated like known ones."""
    attempts = SignInAttempt.name_hash == _digest(_plain(name))
    # The attempt is recorded first, so that guesses made side by side all count.
    with writing(session):
        session.execute(delete(SignInAttempt).where(SignInAttempt.at < now() - ATTEMPT_WINDOW))
        if session.execute(select(func.count()).where(attempts)).scalar_one() >= MAX_ATTEMPTS:
            raise TooManyAttempts("Too many wrong passwords. Try again in 15 minutes.")
        session.add(SignInAttempt(name_hash=_digest(_plain(name))))
    researcher = researcher_named(session, name)
    stored = researcher.password_hash if researcher else None
    session.rollback()  # hold no connection while waiting to hash
    with _hashing:
        matches = check_password_hash(stored or _hash_of_nobody(), password)
    if researcher is None or not matches:
        raise UserError("That name and password do not match.")
    with writing(session):
        session.execute(delete(SignInAttempt).where(attempts))
    return researcher


def start_sign_in(session: Session, researcher: Researcher) -> str:
    """The key that a browser's cookie keeps."""
    key, expiry = secrets.token_urlsafe(24), now() + SIGN_IN_LIFETIME
    with writing(session):
        session.execute(delete(SignIn).where(SignIn.expires_at < now()))
        session.add(SignIn(key_hash=_digest(key), researcher_id=researcher.id, expires_at=expiry))
    return key


def signed_in_researcher(session: Session, key: str) -> Researcher | None:
    current = (SignIn.key_hash == _digest(key)) & (SignIn.expires_at > now())
    return session.scalar(select(Researcher).join(SignIn).where(current))


def end_sign_in(session: Session, key: str) -> None:
    with writing(session):
        session.execute(delete(SignIn).filter_by(key_hash=_digest(key)))


def _set_password(session: Session, researcher: Researcher, password_hash: str) -> None:
    researcher.password_hash = password_hash
    session.execute(delete(SignIn).filter_by(researcher_id=researcher.id))
    researcher.link_hash = researcher.link_expires_at = None
    name_hash = _digest(researcher.name or "")
    session.execute(delete(SignInAttempt).where(SignInAttempt.name_hash == name_hash))


def _hashed(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise UserError(f"Choose a password of at least {MIN_PASSWORD_LENGTH} characters.")
    with _hashing:
        return generate_password_hash(password)


@cache
def _hash_of_nobody() -> str:
    return generate_password_hash(secrets.token_hex())


def _plain(name: str) -> str:
    return name.strip().lower()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
