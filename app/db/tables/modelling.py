"""Lexicons, and the calculator's words."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from wordlikeness.db.tables.base import Base, now, part_of


class StoredLexicon(Base):
    """A researcher's lexicon and feature chart, as the files that were uploaded."""

    __tablename__ = "lexicon"
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("researcher.id"))
    name: Mapped[str]
    lexicon_file: Mapped[bytes] = mapped_column(deferred=True)  # empty for a ready language
    chart_name: Mapped[str | None]
    chart_file: Mapped[bytes | None] = mapped_column(deferred=True)
    orthography_name: Mapped[str | None]
    orthography_file: Mapped[bytes | None] = mapped_column(deferred=True)
    options: Mapped[dict[str, Any]] = mapped_column(default=dict)  # how to read them
    fingerprint: Mapped[str]  # of the files and the options
    created_at: Mapped[datetime] = mapped_column(default=now)


class Calculation(Base):
    """Words that a researcher gave the calculator."""

    __tablename__ = "calculation"
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = part_of("researcher")
    name: Mapped[str]
    items: Mapped[list[dict[str, Any]]] = mapped_column(JSON, deferred=True)
    lexicon_id: Mapped[int | None] = part_of("lexicon")  # None: English
    model_options: Mapped[dict[str, Any]] = mapped_column(default=dict)
    recipe: Mapped[dict[str, Any] | None] = mapped_column(JSON, deferred=True)  # of the workshop
    notes: Mapped[str | None]  # on how the words were read
    created_at: Mapped[datetime] = mapped_column(default=now)

    lexicon: Mapped[StoredLexicon | None] = relationship()
