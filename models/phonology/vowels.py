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
        return frozenset(filter(is_ipa_vowel, segments))
    return None


def recognise_stress(vowels: Collection[str]) -> frozenset[str]:
    """The vowels with primary or secondary stress: those with 1 or 2, or with IPA's ˈ or ˌ."""
    endings = {vowel[-1] if vowel[-1].isdigit() else "0" for vowel in vowels}
    # Digits are tones if they go beyond 2, leave no vowel unstressed, or stand beside ˈ.
    marked = not STRESS_MARKS.isdisjoint("".join(vowels))
    digits_are_stress = endings <= set("012") and "0" in endings and not marked
    return frozenset(
        vowel
        for vowel in vowels
        if STRESS_MARKS & set(vowel)
        or (
            (digits_are_stress or _arpabet_base(vowel) in ARPABET_VOWELS)
            and vowel.endswith(("1", "2"))
        )
    )


def looks_like_vowel(segment: str) -> bool:
    """In ARPABET, IPA or an alphabet near them."""
    return _arpabet_base(segment) in ARPABET_VOWELS or is_ipa_vowel(segment.lower())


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


def is_ipa_vowel(segment: str) -> bool:
    marks = set(unicodedata.normalize("NFD", segment))
    if marks & SYLLABIC_MARKS:
        return True
    letters = _ipa_letters(segment)
    if letters and letters[0] in IPA_CONSONANTS - set("jwɥɰ"):
        return False  # such as ni, the Polish spelling of ɲ
    # A diphthong such as aɪ̯ has one vowel letter more than it has non-syllabic marks.
    vowel_letters = sum(letter in IPA_VOWELS for letter in letters)
    return vowel_letters > len(marks & NON_SYLLABIC_MARKS)
