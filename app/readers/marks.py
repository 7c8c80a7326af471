"""What stands in a transcription besides its segments, and one segment's several spellings."""

import re
import unicodedata
from collections.abc import Collection

from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.vowels import STRESS_MARKS

# Of syllables, morphemes and words. Some alphabets, such as DISC, use these as letters.
BOUNDARIES = frozenset(".-+#|‿·$=")
_TIE = re.compile(" *([\u0361\u035c]) *")
_DEPENDENT = re.compile("[ːˑʰʲʷˠˤʼ˞\u0300-\u036f]+")


def split_segments(text: str, known: Collection[str] = ()) -> Word:
    """At spaces, but not at a tie bar or before a diacritic. Brackets around the whole go."""
    if len(text) > 2 and text[0] + text[-1] in ("//", "[]") and text[0] not in known:
        text = text[1:-1]
    if text.isascii():
        return tuple(text.split())
    segments: list[str] = []
    for part in _TIE.sub(r"\1", text).split():
        if segments and part not in known and _DEPENDENT.fullmatch(part):
            segments[-1] = unicodedata.normalize("NFC", segments[-1] + part)
        else:
            segments.append(part)
    return tuple(segments)


def without_stress_marks(segment: str) -> str:
    return segment.lstrip("".join(STRESS_MARKS))
