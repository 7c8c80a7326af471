"""Telling which of a user's words are in spelling, and transcribing those."""

from collections.abc import Sequence

from wordlikeness.design.definition import Item
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.languages.catalogue import ENGLISH, find_language
from wordlikeness.models.phonology.languages.extra import MissingExtra
from wordlikeness.models.phonology.orthography import Orthography
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.item_columns import HEADINGS
from wordlikeness.readers.notation import SAMPLE, looks_transcribed
from wordlikeness.readers.table import Table

SPELLING_HEADINGS = ("spelling", "orthography", "ortho")


def spelling_of(item: Item) -> str:
    """Its text, unless that is a sentence around it; else a column of spellings, or its name."""
    if len(item.text.split()) == 1:
        return item.text
    attributes = {fold_heading(name): value for name, value in item.attributes.items()}
    headings = SPELLING_HEADINGS if item.name.isalpha() else HEADINGS["item"]
    spelled = (attributes.get(heading) for heading in headings if heading != "name")
    return next(filter(None, spelled), item.name)


def holds_spelling(table: Table, column: str, orthography: Orthography) -> bool:
    """Many alphabets have letters from IPA, so what the orthography can read is spelling."""
    if fold_heading(column) in map(fold_heading, HEADINGS["transcription"]):
        return False
    cells = [cell for cell in table.cells(column)[:SAMPLE] if cell]
    transcribed = [
        cell
        for cell in cells
        if looks_transcribed(cell) and (" " in cell or not try_transcribing(cell, orthography))
    ]
    return 2 * len(transcribed) < len(cells)


def try_transcribing(spelling: str, orthography: Orthography) -> str:
    """Segments between spaces; nothing if it cannot be read."""
    try:
        return " ".join(orthography.transcribe(spelling))
    except UserError:
        return ""


def load_english_orthography() -> Orthography | None:
    """None without the extra."""
    try:
        return find_language(ENGLISH).orthography
    except MissingExtra:
        return None


def describe_english_guesses(spellings: Sequence[str]) -> str:
    """A sentence for someone who gave spellings where transcriptions are needed, or nothing."""
    english = load_english_orthography()
    guesses = {s: try_transcribing(s, english) for s in spellings[:3]} if english else {}
    if not (english and all(guesses.values())):
        return ""
    listed = ", ".join(f"{guess} for {spelling}" for spelling, guess in guesses.items())
    return f"If they are English, {english.source} suggests {listed}."
