"""English in IPA, for a lexicon in ARPABET."""

import re

from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.vowels import ARPABET_VOWELS

_SPELLINGS = {
    "CH": "tʃ ʧ", "JH": "dʒ ʤ", "TH": "θ", "DH": "ð", "SH": "ʃ", "ZH": "ʒ", "HH": "h", "NG": "ŋ",
    "G": "ɡ g", "R": "ɹ r", "L": "l ɫ", "Y": "j", "IY": "i", "IH": "ɪ", "EY": "eɪ e", "EH": "ɛ",
    "AE": "æ", "AA": "ɑ a", "AO": "ɔ", "OW": "oʊ o əʊ", "UH": "ʊ", "UW": "u", "AH": "ʌ ə",
    "ER": "ɝ ɚ ɜ ɹ̩", "AY": "aɪ", "AW": "aʊ", "OY": "ɔɪ",
} | {letter.upper(): letter for letter in "pbtdkfvszmnw"}  # fmt: skip
ARPABET = {ipa: symbol for symbol, spellings in _SPELLINGS.items() for ipa in spellings.split()}
_STRESS = {"ˈ": "1", "'": "1", "ˌ": "2"}
_SOUND = re.compile("|".join([*sorted(ARPABET, key=len, reverse=True), r"[A-Z]+[012]?", r"[^\s.]"]))
_NOT_DISTINCTIVE = str.maketrans("", "", "ː:\u0361\u035c\u032f")  # length, ties, off-glides


def to_arpabet(transcription: str, stress: bool) -> Word:
    """A stress mark belongs to the next vowel; with none in the word, vowels get no digit.

    Spaces or a full stop keep two sounds apart: `t ʃ` is T SH. A sound that English lacks stays
    as it is, to be reported.
    """
    sounds = _SOUND.findall(transcription.translate(_NOT_DISTINCTIVE))
    digits = stress and not _STRESS.keys().isdisjoint(sounds)
    word, level = [], "0"
    for sound in sounds:
        symbol = ARPABET.get(sound, sound)
        if sound in _STRESS:
            level = _STRESS[sound]
        elif symbol in ARPABET_VOWELS:
            word.append(symbol + level if digits else symbol)
            level = "0"
        else:
            word.append(symbol)
    return tuple(word)
