"""Vowels and stress as the spelling of segments shows them, for use where no chart does."""

import unicodedata
from collections.abc import Collection

ARPABET_VOWELS = frozenset(
    {"AA", "AE", "AH", "AO", "AW", "AX", "AXR", "AY", "EH", "ER", "EY", "IH", "IX", "IY"}
    | {"OW", "OY", "UH", "UW", "UX"}
)
ARPABET_CONSONANTS = frozenset(
    {*"BDFGKLMNPQRSTVWYZ", "CH", "DH", "DX", "HH", "JH", "NG", "SH", "TH", "WH", "ZH"}
)
IPA_VOWELS = frozenset("iyɨʉɯuɪʏʊeøɘɵɤoəɚɛœɜɝɞʌɔæɐaɶɑɒᵻᵿı")
IPA_CONSONANTS = frozenset(
    "pbtdʈɖcɟkgɡqɢʔmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɭʎʟɫʍwɥʜʢʡɕʑɺɧʘǀǃǂǁɓɗʄɠʛʦʣʧʤʨʥ"
)
SYLLABIC_MARKS = frozenset("\u0329\u030d")
NON_SYLLABIC_MARKS = frozenset("\u032f\u0311")
STRESS_MARKS = frozenset("ˈˌ")


def recognise_vowels(segments: Collection[str]) -> frozenset[str] | None:
    """The vowels among `segments`; None unless all are ARPABET or all are IPA.

    Recognising some vowels and missing others would misplace syllables without a sign.
    """
    if _is_arpabet(segments):
        return frozenset(s for s in segments if _arpabet_base(s) in ARPABET_VOWELS)
    if all(_ipa_letters(segment) for segment in segments):
        return frozenset(filter(_is_ipa_vowel, segments))
    return None


def recognise_stress(vowels: Collection[str]) -> frozenset[str]:
    """The vowels with primary or secondary stress: ARPABET's 1 and 2, or IPA's ˈ and ˌ."""
    return frozenset(
        vowel
        for vowel in vowels
        if STRESS_MARKS & set(vowel)
        or (_arpabet_base(vowel) in ARPABET_VOWELS and vowel.endswith(("1", "2")))
    )


def _arpabet_base(segment: str) -> str:
    return segment.upper().rstrip("012")


def _is_arpabet(segments: Collection[str]) -> bool:
    return {_arpabet_base(s) for s in segments} <= ARPABET_VOWELS | ARPABET_CONSONANTS and (
        # In lower case and with no ARPABET vowel, `y` is more likely IPA's vowel.
        any(s.isupper() or _arpabet_base(s) in ARPABET_VOWELS for s in segments)
    )


def _ipa_letters(segment: str) -> list[str]:
    return [
        letter
        for letter in unicodedata.normalize("NFD", segment)
        if letter in IPA_VOWELS or letter in IPA_CONSONANTS
    ]


def _is_ipa_vowel(segment: str) -> bool:
    marks = set(unicodedata.normalize("NFD", segment))
    if marks & SYLLABIC_MARKS:
        return True
    # A diphthong such as aɪ̯ has one vowel letter more than it has non-syllabic marks.
    vowel_letters = sum(letter in IPA_VOWELS for letter in _ipa_letters(segment))
    return vowel_letters > len(marks & NON_SYLLABIC_MARKS)
