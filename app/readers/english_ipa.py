"""English in IPA, as dictionaries and textbooks write it, for a lexicon in ARPABET."""

import re
import unicodedata
from collections.abc import Iterable

from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.vowels import ARPABET_VOWELS

# The two traditions differ in what a plain e and a plain a stand for.
NOTATIONS = {
    "american": "e as in bait, a as in father",
    "british": "e as in bet, a as in bat",
}
_PLAIN_VOWELS = {"american": {"e": "eɪ", "a": "ɑ"}, "british": {"e": "ɛ", "a": "æ"}}

_NO_VOWEL_NEXT = "(?! ?[iɪeɛæaɑɒɔoʊuʌəɜɝɚɐ])"
# Patterns and their ARPABET. The first that matches wins. A space does not part a diphthong.
_SOUNDS = {
    "ɑɪ|ʌɪ|a ?[ɪj]|ai|ɑj": "AY",
    f"[aæɑ]ʊ|a ?[ʊw]|au|[æɑ]w{_NO_VOWEL_NEXT}": "AW",
    "[ɔo] ?[ɪj]|[ɔo]i": "OY",
    f"e ?[ɪj]|ei|eː|ɛɪ|ɛj{_NO_VOWEL_NEXT}": "EY",
    f"[oə] ?ʊ|o ?w|ou|əw{_NO_VOWEL_NEXT}": "OW",
    "ɜː?(?: ?r)?|[ɝɚ]ː?r?|əː(?: ?r)?|[əʌ] ?r|r\u0329": "ER",
    "ɪə(?: ?r)?": "IH R",
    "(?:[eɛ]ə|ɛː)(?: ?r)?|e ?r": "EH R",
    "ʊə(?: ?r)?": "UH R",
    "(?:oː? ?|ɔə)r": "AO R",
    f"iː?j|i j{_NO_VOWEL_NEXT}|ɪj{_NO_VOWEL_NEXT}|i": "IY",
    f"uː?w|u w{_NO_VOWEL_NEXT}|ʊw{_NO_VOWEL_NEXT}|[uʉ]": "UW",
    "aː|a ?(?=r" + _NO_VOWEL_NEXT + ")|[ɑɒ]": "AA",
    "[ɪɨᵻ]": "IH", "ɛ": "EH", "æ": "AE", "ɔ": "AO", "o": "OW", "[ʊᵿ]": "UH", "[ʌəɐ]": "AH",
    "tʃ|ʧ": "CH", "dʒ|ʤ": "JH", "θ": "TH", "ð": "DH", "ʃ": "SH", "ʒ": "ZH", "h": "HH", "ŋ": "NG",
    "[ɡg]": "G", "j": "Y", "ʍ": "W",
} | {letter: letter.upper() for letter in "pbtdkfvszmnwlr"}  # fmt: skip
_SYMBOLS = list(_SOUNDS.values())
_SOUND = re.compile("|".join([*(f"({sound})" for sound in _SOUNDS), r"[A-Z]+[012]?", r"[^\s.ː]"]))
_STRESS = {"ˈ": "1", "ˌ": "2"}
# Ties, aspiration, off-glides, voicing and the like distinguish no words of English.
_DETAILS = "\u0361\u035c\u032f\u0311ʰˠˑ\u0303\u031a\u0325\u030a\u032c\u032a\u0320\u0306()‿"
_VARIANTS = str.maketrans(
    {"ɹ": "r", "ɻ": "r", "ʳ": "r", "˞": "r", "ɫ": "l", "ᵊ": "ə", "ǝ": "ə", "ε": "ɛ", ":": "ː"}
    | {"'": "ˈ", "’": "ˈ", "ʼ": "ˈ", "·": ".", "-": ".", "\u030d": "\u0329"}
    | dict.fromkeys(_DETAILS, "")
)


def to_arpabet(transcription: str, stress: bool, notation: str = "american") -> Word:
    """A stress mark belongs to the next vowel; with none in the word, vowels get no digit.

    A full stop keeps any two sounds apart, and a space two consonants: `t ʃ` is T SH. A sound
    that English lacks stays as it is, to be reported.
    """
    matches = _SOUND.finditer(spell_out_vowels(transcription, notation))
    sounds = [
        s for m in matches for s in (_SYMBOLS[m.lastindex - 1] if m.lastindex else m[0]).split()
    ]
    digits = stress and not _STRESS.keys().isdisjoint(sounds)
    word, level = [], "0"
    for sound in sounds:
        if sound in _STRESS:
            level = _STRESS[sound]
        elif sound in ARPABET_VOWELS:
            word.append(sound + level if digits else sound)
            level = "0"
        else:
            word.append(sound)
    return tuple(word)


def spell_out_vowels(transcription: str, notation: str) -> str:
    """With a plain e or a written so that both traditions read it alike."""
    if not has_plain_vowel(transcription):
        return _simplify(transcription)
    plain = _PLAIN_VOWELS[notation]
    return _SOUND.sub(lambda sound: plain.get(sound[0], sound[0]), _simplify(transcription))


def has_plain_vowel(transcription: str) -> bool:
    return any(sound[0] in ("e", "a") for sound in _SOUND.finditer(_simplify(transcription)))


def guess_notation(transcriptions: Iterable[str]) -> str:
    """Whoever writes eɪ, ɒ, əʊ or length marks, and never ɛ, means the vowel of bet by e."""
    text = _simplify("\n".join(transcriptions))
    british = re.search("e[ɪj]|ɒ|əʊ|ː", text) and "ɛ" not in text
    both = "æ" in text and re.search("a(?! ?[ɪʊjwiuːr])", text)  # then a is not the vowel of bat
    return "british" if british and not both else "american"


def _simplify(transcription: str) -> str:
    text = unicodedata.normalize("NFD", transcription)
    text = re.sub("(.)\u0301", r"ˈ\1", re.sub("(.)\u0300", r"ˌ\1", text))  # accents for stress
    text = text.translate(_VARIANTS)
    if "˞" in transcription:
        text = text.replace("rr", "r")
    # ARPABET writes a syllabic consonant as a schwa and the consonant.
    text = re.sub("([lmnŋ])\u0329", r"ə\1", text)
    return re.sub(r"\.([^\W\diɪeɛæaɑɒɔoʊuʌəɜɝɚɐ]?)([lmn])$", r".\1ə\2", text)
