"""Each item's spelling beside its transcription, and who made that: a researcher or a program."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from wordlikeness.analysis.phrases import counted
from wordlikeness.csv_text import Rows
from wordlikeness.design.definition import Item, nfc
from wordlikeness.modelling.setup import Modelling, change_modelling
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.orthography import Orthography
from wordlikeness.readers.segments import words_of
from wordlikeness.readers.spelling import load_english_orthography, spelling_of, try_transcribing

COLUMNS = {
    "item": "The item's name.",
    "spelling": "How it is spelled.",
    "transcription": "The transcription that the models were given.",
    "origin": "given with the item, corrected by a researcher, or automatic.",
    "source": "What made an automatic transcription.",
}


class Transcription(NamedTuple):
    """`origin` is as in `COLUMNS`; or else suggested, which is not scored, or missing."""

    item: str
    spelling: str
    transcription: str
    origin: str
    source: str = ""


def list_transcriptions(modelling: Modelling, items: Sequence[Item]) -> list[Transcription]:
    """With a suggestion for each of these `items` that has no transcription yet."""
    return [_find_transcription(modelling, item) for item in items]


def suggest_transcription(modelling: Modelling, spelling: str) -> str:
    orthography = _find_orthography(modelling)
    return try_transcribing(spelling, orthography) if orthography else ""


def save_transcriptions(modelling: Modelling, typed: Mapping[str, str]) -> None:
    """`typed` is by spelling. An empty text takes a correction back."""
    saved = dict(modelling.options.transcriptions)
    orthography = _find_orthography(modelling)
    for spelling, text in typed.items():
        text = " ".join(nfc(text).split())
        if spelling in saved and text == saved[spelling][0]:
            continue
        saved.pop(spelling, None)
        if text and not (orthography and text == suggest_transcription(modelling, spelling)):
            saved[spelling] = [text, ""]
        elif text and orthography and not modelling.language.orthography:
            saved[spelling] = [text, orthography.source]  # a suggestion, now seen and accepted
    change_modelling(modelling, modelling.lexicon, replace(modelling.options, transcriptions=saved))


def check_transcription(modelling: Modelling, spelling: str, text: str) -> None:
    """Raises a UserError if the models could not score it."""
    if len(text) > 1000:
        raise UserError("This is too long for a word.")
    words_of([Item(name=spelling, transcription=text)], modelling.language, modelling.mapping)


def tabulate_transcriptions(modelling: Modelling) -> Rows:
    """Those that are scored. It has no rows if every item came with its own."""
    try:
        modelling.words  # noqa: B018
    except UserError:
        return Rows(list(COLUMNS), [])
    found = list_transcriptions(modelling, modelling.items)
    made_here = any(row.origin != "given" for row in found)
    return Rows(list(COLUMNS), [list(row) for row in found] if made_here else [])


def describe_sources(modelling: Modelling) -> list[str]:
    """Sentences for the methods paragraph, on all that was made automatically."""
    rows = [Transcription(*row) for row in tabulate_transcriptions(modelling).rows]
    automatic = Counter(row.source for row in rows if row.origin == "automatic")
    sentences = [
        f"The transcriptions of {counted(number, 'item')} were made automatically from their "
        f"spelling, by {source}."
        for source, number in automatic.items()
    ]
    if corrected := sum(row.origin == "corrected" for row in rows):
        sentences.append(f"A researcher gave or corrected those of {counted(corrected, 'item')}.")
    return [*modelling.language.sources, *sentences]


def _find_transcription(modelling: Modelling, item: Item) -> Transcription:
    spelling = spelling_of(item)
    if item.transcription.strip():
        return Transcription(item.name, spelling, item.transcription, "given")
    if saved := modelling.options.transcriptions.get(spelling):
        text, source = saved
        return Transcription(
            item.name, spelling, text, "automatic" if source else "corrected", source
        )
    orthography, text = _find_orthography(modelling), suggest_transcription(modelling, spelling)
    if not (orthography and text):
        return Transcription(item.name, spelling, "", "missing")
    origin = "automatic" if modelling.language.orthography else "suggested"
    return Transcription(item.name, spelling, text, origin, orthography.source)


def _find_orthography(modelling: Modelling) -> Orthography | None:
    """For the bundled lexicon it only suggests, since English spelling leaves so much open."""
    if modelling.lexicon is None:
        return load_english_orthography()
    return modelling.language.orthography
