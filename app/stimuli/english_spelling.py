"""A plain English spelling for a non-word in ARPABET. It is a suggestion, to be read over."""

from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.vowels import ARPABET_CONSONANTS

CONSONANTS = {"DH": "th", "DX": "t", "HH": "h", "JH": "j"}  # the others are their own letters
SHORT = {"AA": "o", "AE": "a", "AH": "u", "EH": "e", "IH": "i"}
LONG = {"AO": "aw", "AW": "ou", "AY": "igh", "ER": "ur", "EY": "ai", "IY": "ee", "OW": "oa"}
LONG |= {"OY": "oi", "UH": "oo", "UW": "oo"}
AT_THE_END = {"AA": "ah", "AH": "a", "AW": "ow", "EY": "ay", "OW": "o", "OY": "oy"}
UNSTRESSED = {"AH": "a", "ER": "er", "IY": "i", "OW": "o", "UW": "u"}
BEFORE_R = {"AA": "a", "AO": "o", "EH": "ai", "IH": "ee"}
DOUBLED = {"CH": "tch", "JH": "dg", "K": "ck"} | {c: 2 * c.lower() for c in "BDFGLMNPSTZ"}
DOUBLED_AT_THE_END = {"CH", "F", "JH", "K", "L", "S", "Z"}


def spell_english(word: Word) -> str | None:
    """None unless every segment is ARPABET."""
    sounds = [segment.rstrip("012") for segment in word]
    if not set(sounds) <= ARPABET_CONSONANTS | SHORT.keys() | LONG.keys():
        return None
    spelling, after_short_stress = "", False
    for segment, sound, following in zip(word, sounds, [*sounds[1:], ""], strict=True):
        if sound in ARPABET_CONSONANTS:
            spelling += _spell_consonant(sound, following, after_short_stress)
        else:
            spelling += _spell_vowel(sound, following, stressed=not segment.endswith("0"))
        after_short_stress = sound in SHORT and not segment.endswith("0")
    return spelling


def _spell_vowel(sound: str, following: str, stressed: bool) -> str:
    if not following and sound == "IY" and not stressed:
        return "y"
    if not following and sound in AT_THE_END:
        return AT_THE_END[sound]
    if not stressed and sound in UNSTRESSED:
        return UNSTRESSED[sound]
    if following == "R" and sound in BEFORE_R:
        return BEFORE_R[sound]
    return (SHORT | LONG)[sound]


def _spell_consonant(sound: str, following: str, after_short_stress: bool) -> str:
    if sound == "NG" and following in ("G", "K"):
        return "n"
    if sound in ("JH", "V") and not following:
        return "ve" if sound == "V" else "dge" if after_short_stress else "ge"
    may_double = following not in ARPABET_CONSONANTS if following else sound in DOUBLED_AT_THE_END
    if after_short_stress and may_double and sound in DOUBLED:
        return DOUBLED[sound]
    if sound == "S" and not following:
        return "ss"
    return CONSONANTS.get(sound, sound.lower())
