"""`wl.languages` and `wl.transcribe`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from wordlikeness.api.messages import with_notes
from wordlikeness.api.reading import Reader, ReadingOptions
from wordlikeness.api.sources import Source
from wordlikeness.csv_text import Rows, frame_of
from wordlikeness.models.phonology.languages.catalogue import COLUMNS, ENGLISH, list_languages

if TYPE_CHECKING:
    import pandas as pd


def languages() -> pd.DataFrame:
    """List what `language=` takes, with each language's sources and licences.

    >>> wl.languages().set_index("code").loc["tr", "name"]
    'Turkish'
    """
    return frame_of(language_rows())


def language_rows() -> Rows:
    return Rows(COLUMNS, [language.row for language in list_languages()])


@with_notes
def transcribe(items: Source, **reading: Unpack[ReadingOptions]) -> pd.DataFrame:
    """Transcribe spelled items, for you to check: `item`, `transcription` and `origin`.

    items    a frame, a file's path, or a list of spellings; a frame's index is kept
    reading  `language` (by default English), or `lexicon` and `orthography`

    >>> wl.transcribe(["çıpak"], language="tr")
        item transcription     origin
    0  çıpak    tʃ ɯ p a k  automatic
    """
    return frame_of(*transcription_rows(items, **reading))


def transcription_rows(
    items: Source, **reading: Unpack[ReadingOptions]
) -> tuple[Rows, pd.Index | None]:
    if reading.get("lexicon") is None and not reading.get("language"):
        reading["language"] = ENGLISH
    read = Reader(**reading).read(items, show_readings=False)
    columns = {"item": read.names, **read.transcriptions}
    return Rows(list(columns), list(zip(*columns.values(), strict=True))), read.labels
