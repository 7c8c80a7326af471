"""The default texts in other languages: a gettext catalogue for each, in `locales/`.

English is the source, so it has no catalogue, and it stands in for whatever has none.

To add a language, put its catalogue beside the others. Texts with a number are worded to need no
plural.
"""

from functools import cache
from pathlib import Path
from typing import Literal

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.messages.pofile import read_po
from babel.numbers import format_decimal

CATALOGUES = Path(__file__).parent / "locales"
ENGLISH = "en"
LANGUAGES = (ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.po")))


def find_catalogue(language: str) -> str | None:
    """Which of `LANGUAGES` serves a language code: `pt` for `pt-BR`, `de` for `deu`."""
    primary = _find_primary(language)
    return primary if primary in LANGUAGES else None


def translate(english: str, language: str) -> str:
    return read_catalogue(find_catalogue(language) or ENGLISH).get(english, english)


def list_translations(english: str) -> set[str]:
    """A default text in every language."""
    return {translate(english, language) for language in LANGUAGES}


@cache
def read_catalogue(language: str) -> dict[str, str]:
    """For one of `LANGUAGES`, each translation by its English."""
    if language == ENGLISH:
        return {}
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return {str(each.id): str(each.string) for each in read_po(file) if each.id and each.string}


def find_direction(language: str) -> Literal["ltr", "rtl"]:
    """The way in which a language is written, whether or not it has a catalogue."""
    locale = _find_locale(language)
    return "rtl" if locale and locale.text_direction == "rtl" else "ltr"


def name_language(language: str) -> str:
    """Its English name, or else its code."""
    locale = _find_locale(_find_primary(language))
    return (locale and locale.english_name) or f"“{language}”"


def format_number(number: float, language: str) -> str:
    """With the language's decimal mark. Thousands are not marked, since answers cannot be."""
    locale = _find_locale(language) or ENGLISH
    return format_decimal(number, locale=locale, group_separator=False, decimal_quantization=False)


def _find_primary(language: str) -> str:
    primary = language.partition("-")[0].lower()
    return str(get_global("language_aliases").get(primary, primary)).partition("_")[0]


def _find_locale(language: str) -> Locale | None:
    for code in (language, _find_primary(language)):
        try:
            return Locale.parse(code, sep="-")
        except (ValueError, UnknownLocaleError):
            continue
    return None
