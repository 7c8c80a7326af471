"""A lexicon in IPA with no spaces between its segments."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from wordlikeness.models.phonology.ipa import common_spelling, guess_affricates, split_ipa
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.vowels import STRESS_MARKS, looks_like_vowel
from wordlikeness.readers.notation import count_letters

# Where nothing shows IPA, these show spelling: few languages need c, q or x and no other symbol.
_SPELLED = re.compile("[A-Zcqx]|[stpk]h|ng")
_ONLY_IN_IPA = re.compile("[\u0250-\u02ff\u0329\u032f\u0361\u035cŋθ]")


def is_unspaced(words: Sequence[Word]) -> bool:
    """Two letters may be one segment, as in a list of onsets, if other entries have spaces."""
    most = 2 if any(word[1:] for word in words) else 1
    long = sum(len(word) == 1 and count_letters(word[0]) > most for word in words)
    return 2 * long > len(words)


def looks_spelled(texts: Sequence[str]) -> bool:
    return not any(map(_ONLY_IN_IPA.search, texts)) and (
        any(map(_SPELLED.search, texts)) or not "".join(texts).isascii()
    )


def split_unspaced(words: Sequence[Word], known: Collection[str]) -> tuple[list[Word], str]:
    """The words in segments, and a sentence on it. `known` segments stay whole."""
    texts = [" ".join(word) for word in words]
    units = set(map(common_spelling, known)) if known else guess_affricates(texts)
    split = [split_ipa(text, units) for text in texts]
    stressed = [after for word in split for mark, after in pairwise(word) if mark in STRESS_MARKS]
    if stressed and all(map(looks_like_vowel, set(stressed))):  # the marks stand on the vowels
        split = [tuple(re.sub("([ˈˌ]) ", r"\1", " ".join(word)).split()) for word in split]
    example = next((word for word in split if word[2:]), split[0])
    note = f"The transcriptions have no spaces, and were read as IPA: “{' '.join(example)}”."
    if joined := sorted({s for word in split for s in word if len(split_ipa(s.lstrip("ˈˌ"))) > 1}):
        note += f" Each of these is one segment: {' '.join(joined)}."
    return split, f"{note} Tie bars or spaces decide otherwise."
