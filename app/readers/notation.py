"""Telling a transcription from a spelling, a label or a sentence, by its looks alone."""

import re
import unicodedata

from wordlikeness.models.phonology.vowels import ARPABET_CONSONANTS, ARPABET_VOWELS

ARPABET_SYMBOLS = ARPABET_CONSONANTS | ARPABET_VOWELS
SAMPLE = 200  # cells that are enough to judge a column by
_ONLY_IN_IPA = re.compile("[\u0250-\u02b8\u02c8\u02cc\u02d0\u0329\u0361\u035c]|^/.+/$|^\\[\\D+\\]$")


def is_arpabet(text: str) -> bool:
    """In capitals, or in any case if it has a vowel of ARPABET."""
    symbols = {s.removesuffix("Coda").upper().rstrip("012") for s in re.findall(r"[^\s./]+", text)}
    return symbols <= ARPABET_SYMBOLS and (text.isupper() or bool(symbols & ARPABET_VOWELS))


def looks_transcribed(cell: str) -> bool:
    """Whether it is plainly segments. A plain word, such as `blik`, could be either."""
    if _ONLY_IN_IPA.search(cell[:200]):
        return not re.search("[A-Z][a-z]{3}|^[a-z]{4,} .* ", cell)  # a title that has IPA in it
    parts = cell[:200].split() if " " in cell else cell[:200].split(".")
    if len(parts) < 2 or any(part[:1].isdigit() for part in parts):
        return False
    if is_arpabet(cell):
        return True
    sizes = [size for part in parts if (size := count_letters(part.removesuffix("Coda")))]
    is_label = len(parts) == 2 and parts[1].isupper() and not parts[0].isupper()  # as in "gr A"
    return len(sizes) > 1 and not is_label and max(sizes) <= 3 and sum(sizes) < 2 * len(sizes)


def count_letters(segment: str) -> int:
    """Diacritics, and marks of length and stress, do not count."""
    return sum(unicodedata.category(c) in ("Ll", "Lu", "Lo") for c in segment)
