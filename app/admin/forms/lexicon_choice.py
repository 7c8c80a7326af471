"""The menu of lexicons and ready languages that several forms have."""

from typing import Any

from flask import g
from wtforms import SelectField

from wordlikeness.admin.forms.fields import choices_from
from wordlikeness.db.tables import StoredLexicon
from wordlikeness.modelling.lexicons import lexicons_of, ready_code_of, store_ready_language
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.languages.catalogue import ENGLISH, list_languages
from wordlikeness.web.database import db

READY = "language:"


def lexicon_field(label: str = "Lexicon", **more: Any) -> Any:
    return SelectField(label, choices=lambda: choices_from(lexicon_options()), default="", **more)


def lexicon_options(current: StoredLexicon | None = None) -> dict[str, str]:
    own = {key: found.name for key, found in _lexicons(current).items() if key.isdecimal()}
    ready = {READY + code: name for code, name in language_options().items()}
    return {"": "English (bundled)"} | own | ready


def language_options() -> dict[str, str]:
    return {found.code: found.name for found in list_languages() if found.code != ENGLISH}


def option_for(stored: StoredLexicon | None) -> str:
    """Its key among `lexicon_options`."""
    if stored is None:
        return ""
    return READY + code if (code := ready_code_of(stored)) else str(stored.id)


def choose_lexicon(key: str, current: StoredLexicon | None = None) -> StoredLexicon | None:
    """One of `lexicon_options`. None stands for the bundled lexicon.

    A ready language joins the researcher's lexicons when it is first chosen.
    """
    if key not in lexicon_options(current):
        raise UserError("That lexicon is no longer here. Choose another.")
    found = _lexicons(current).get(key)
    if found is None and key:
        return store_ready_language(db(), g.researcher, key.removeprefix(READY))
    return found


def _lexicons(current: StoredLexicon | None) -> dict[str, StoredLexicon]:
    """The researcher's own, and the one that a shared study already has."""
    own = lexicons_of(db(), g.researcher)
    return {option_for(found): found for found in (*own, current) if found}
