"""Researchers' lexicons: stored as the files that were uploaded, and read when they are needed."""

import hashlib
import json
import threading
from collections.abc import Sequence
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.csv_text import Rows
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Researcher, StoredLexicon, Study
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology import features
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.english import english
from wordlikeness.models.phonology.language import Language
from wordlikeness.readers.chart import read_chart
from wordlikeness.readers.language import File, read_language


def store_lexicon(
    session: Session,
    owner: Researcher,
    name: str,
    lexicon: File | None,
    chart: File | None,
    options: dict[str, Any],
    orthography: File | None = None,
) -> StoredLexicon:
    """It never changes afterwards. `options` are those of `read_language`."""
    language = read_language(lexicon, chart, orthography_file=orthography, **options)
    given = filter(None, (lexicon, chart, orthography))
    files = [(hashlib.sha256(file[0]).hexdigest(), file[1]) for file in given]
    stored = StoredLexicon(
        owner_id=owner.id,
        name=name or language.lexicon.name,
        lexicon_file=lexicon[0] if lexicon else b"",
        chart_file=chart and chart[0],
        chart_name=chart and chart[1],
        orthography_file=orthography and orthography[0],
        orthography_name=orthography and orthography[1],
        options=options,
        fingerprint=hashlib.sha256(json.dumps([name, files, options]).encode()).hexdigest(),
    )
    with writing(session):
        session.add(stored)
    return stored


def store_ready_language(session: Session, owner: Researcher, code: str) -> StoredLexicon:
    return store_lexicon(session, owner, "", None, None, {"language": code})


def ready_code_of(stored: StoredLexicon) -> str:
    """Its language's code, if it is a ready language with no file of the researcher's."""
    is_plain = stored.options.keys() == {"language"} and not stored.chart_name
    return str(stored.options["language"]) if is_plain else ""


def store_with_chart(
    session: Session, owner: Researcher, stored: StoredLexicon, name: str, chart: File
) -> StoredLexicon:
    """A copy of the lexicon, with another chart."""
    lexicon, _, orthography = _files_of(stored)
    options = {"sheet": "1"} | stored.options | {"chart_sheet": None}
    options["chart_source"] = _credit_chart(language_of(stored), chart)
    return store_lexicon(session, owner, name, lexicon, chart, options, orthography)


def _credit_chart(before: Language, corrected: File) -> str:
    """An automatic chart keeps its credit, unless most of its features are gone."""
    if not before.chart or not any(features.SOURCE in sentence for sentence in before.sources):
        return ""
    kept = set(before.chart.features) & set(read_chart(*corrected).features)
    if 2 * len(kept) <= len(before.chart.features):
        return ""
    return f"The segments' features are those of {features.SOURCE}, as corrected by a researcher."


def lexicons_of(session: Session, researcher: Researcher) -> Sequence[StoredLexicon]:
    own = select(StoredLexicon).where(StoredLexicon.owner_id == researcher.id)
    return session.scalars(own.order_by(StoredLexicon.id)).all()


def delete_lexicon(session: Session, stored: StoredLexicon) -> None:
    with writing(session):
        if users := session.scalars(select(Study.slug).where(Study.lexicon_id == stored.id)).all():
            raise UserError(f"This lexicon is in use. Choose another for {', '.join(users)} first.")
        session.delete(stored)


def tabulate_chart(chart: FeatureChart) -> Rows:
    return Rows(["segment", *chart.features], [[s, *values] for s, values in chart.rows.items()])


def tabulate_words(language: Language) -> Rows:
    """In a form that can be corrected, and uploaded again."""
    lexicon = language.lexicon
    rows = [[e.word, " ".join(e.segments), e.count, e.frequency] for e in lexicon.entries]
    width = 4 if lexicon.has_frequencies else 3
    columns = ["word", "transcription", "count", "frequency"][:width]
    if language.is_transcribed_automatically:
        return Rows([*columns, "origin"], [[*row[:width], "automatic"] for row in rows])
    return Rows(columns, [row[:width] for row in rows])


def language_of(stored: StoredLexicon | None) -> Language:
    """None stands for the bundled English lexicon."""
    return english() if stored is None else _read_stored(stored)


@cached(LRUCache(2), key=lambda stored: stored.fingerprint, condition=threading.Condition())
def _read_stored(stored: StoredLexicon) -> Language:
    lexicon, chart, orthography = _files_of(stored)
    # A lexicon that was stored with no sheet named is its file's first.
    options: dict[str, Any] = {"sheet": "1"} | stored.options
    return read_language(lexicon, chart, orthography_file=orthography, **options, strict=False)


def _files_of(stored: StoredLexicon) -> list[File | None]:
    named = [
        (stored.lexicon_file, stored.name),
        (stored.chart_file, stored.chart_name),
        (stored.orthography_file, stored.orthography_name),
    ]
    return [(content, name or "") if content else None for content, name in named]


def language_key(stored: StoredLexicon | None) -> str:
    """What a job knows a language by. A ready one's words may change with an upgrade."""
    if stored is None or stored.options.get("language"):
        words = language_of(stored).lexicon.fingerprint
        return f"{stored.fingerprint if stored else 'english'} {words}"
    return stored.fingerprint


def language_with_key(session: Session, key: str) -> Language:
    stored = session.scalar(select(StoredLexicon).filter_by(fingerprint=key.split()[0]).limit(1))
    if stored is None and key != language_key(None):
        raise UserError("The lexicon has been deleted.")
    language = language_of(stored)
    session.rollback()  # training is long, and needs no connection
    return language
