"""Researchers' lexicons: stored as the files that were uploaded, and read when they are needed."""

import hashlib
import json
import threading
from collections.abc import Sequence
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Researcher, StoredLexicon, Study
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.english import english
from wordlikeness.models.phonology.language import Language
from wordlikeness.readers.language import File, read_language


def store_lexicon(
    session: Session,
    owner: Researcher,
    name: str,
    lexicon: File,
    chart: File | None,
    options: dict[str, Any],
) -> StoredLexicon:
    """It never changes afterwards. `options` are those of `read_language`."""
    read_language(lexicon, chart, **options)
    files = [(hashlib.sha256(file[0]).hexdigest(), file[1]) for file in (lexicon, chart) if file]
    stored = StoredLexicon(
        owner_id=owner.id,
        name=name or lexicon[1],
        lexicon_file=lexicon[0],
        chart_file=chart and chart[0],
        chart_name=chart and chart[1],
        options=options,
        fingerprint=hashlib.sha256(json.dumps([name, files, options]).encode()).hexdigest(),
    )
    with writing(session):
        session.add(stored)
    return stored


def lexicons_of(session: Session, researcher: Researcher) -> Sequence[StoredLexicon]:
    own = select(StoredLexicon).where(StoredLexicon.owner_id == researcher.id)
    return session.scalars(own.order_by(StoredLexicon.id)).all()


def delete_lexicon(session: Session, stored: StoredLexicon) -> None:
    with writing(session):
        if users := session.scalars(select(Study.slug).where(Study.lexicon_id == stored.id)).all():
            raise UserError(f"This lexicon is in use. Choose another for {', '.join(users)} first.")
        session.delete(stored)


def language_of(stored: StoredLexicon | None) -> Language:
    """None stands for the bundled English lexicon."""
    return english() if stored is None else _read(stored)


@cached(LRUCache(2), key=lambda stored: stored.fingerprint, condition=threading.Condition())
def _read(stored: StoredLexicon) -> Language:
    chart = (stored.chart_file, stored.chart_name or "") if stored.chart_file else None
    # A lexicon that was stored with no sheet named is its file's first.
    options: dict[str, Any] = {"sheet": "1"} | stored.options
    return read_language((stored.lexicon_file, stored.name), chart, **options, strict=False)


def language_key(stored: StoredLexicon | None) -> str:
    """What a job knows a language by."""
    return stored.fingerprint if stored else f"english {english().lexicon.fingerprint}"


def language_with_key(session: Session, key: str) -> Language:
    stored = session.scalar(select(StoredLexicon).where(StoredLexicon.fingerprint == key).limit(1))
    if stored is None and key != language_key(None):
        raise UserError("The lexicon has been deleted.")
    language = language_of(stored)
    session.rollback()  # training is long, and needs no connection
    return language
