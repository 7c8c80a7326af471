"""The menu of lexicons that several forms have."""

from flask import g
from sqlalchemy import select

from wordlikeness.db.tables import StoredLexicon
from wordlikeness.models.errors import UserError
from wordlikeness.web.database import db


def lexicon_options(current: StoredLexicon | None = None) -> dict[str, str]:
    return {"": "English (bundled)"} | {
        key: found.name for key, found in _lexicons(current).items()
    }


def lexicon_with_id(key: str, current: StoredLexicon | None = None) -> StoredLexicon | None:
    """One of `lexicon_options`. None stands for the bundled lexicon."""
    available = _lexicons(current)
    if key and key not in available:
        raise UserError("That lexicon is no longer here. Choose another.")
    return available.get(key)


def _lexicons(current: StoredLexicon | None) -> dict[str, StoredLexicon]:
    """The researcher's own, and the one that a shared study already has."""
    own = select(StoredLexicon).filter_by(owner_id=g.researcher.id).order_by(StoredLexicon.id)
    return {str(found.id): found for found in (*db().scalars(own), current) if found}
