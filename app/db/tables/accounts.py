"""Researchers, their sign-ins, and the forms that they are in the middle of."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from wordlikeness.db.tables.base import Base, now, part_of


class Secret(Base):
    __tablename__ = "secret"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Researcher(Base):
    """An account. Until its one-time link has been used it has no name and no password."""

    __tablename__ = "researcher"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str | None] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    link_hash: Mapped[str | None] = mapped_column(unique=True)
    link_expires_at: Mapped[datetime | None]


class SignIn(Base):
    """One browser's sign-in. Its cookie is worth nothing once this row is gone."""

    __tablename__ = "sign_in"

    key_hash: Mapped[str] = mapped_column(primary_key=True)
    researcher_id: Mapped[int] = part_of("researcher")
    expires_at: Mapped[datetime]


class SignInAttempt(Base):
    __tablename__ = "sign_in_attempt"
    id: Mapped[int] = mapped_column(primary_key=True)
    name_hash: Mapped[str] = mapped_column(index=True)
    at: Mapped[datetime] = mapped_column(default=now, index=True)


class Upload(Base):
    """A file kept between two steps of a form."""

    __tablename__ = "upload"
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = part_of("researcher")
    name: Mapped[str]
    content: Mapped[bytes] = mapped_column(deferred=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class SentForm(Base):
    """A form that makes something, and where it led, so that sending it again makes no second."""

    __tablename__ = "sent_form"

    key: Mapped[str] = mapped_column(primary_key=True)
    sent_at: Mapped[datetime] = mapped_column(default=now)
    led_to: Mapped[str | None]  # None while it is being dealt with
    message: Mapped[str] = mapped_column(default="")
