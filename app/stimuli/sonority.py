"""How sonorous each consonant is, on a named scale or on one that the researcher writes."""

import unicodedata
from itertools import pairwise

from wordlikeness.design.definition import nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word

MANNERS = ("stop", "fricative", "nasal", "lateral", "rhotic", "glide")
SCALES = {
    "paper": ((0, 0, 1, 2, 3, 3), "obstruent < nasal < l < r and glides, as in the paper's table"),
    "liquids": ((0, 0, 1, 2, 2, 3), "obstruent < nasal < liquid < glide"),
    "fine": ((0, 1, 2, 3, 4, 5), "stop < fricative < nasal < l < r < glide"),
}
_ARPABET = ("P T K B D G CH JH", "F V TH DH S Z SH ZH HH", "M N NG", "L", "R", "W Y")
_IPA = ("pbtdʈɖcɟkgɡqɢʔʦʣʧʤʨʥ", "ɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦɕʑɬɮ", "mɱnɳɲŋɴ", "lɭʎʟɫ", "rɾɹʀɽɻ", "wjɥɰʋ")


def sonority_ranks(language: Language, scale: str) -> dict[str, int]:
    """`scale` is one of `SCALES`, or segments in rising steps, as in `p t k < f s < m n < l`."""
    if "<" in scale:
        steps = nfc(scale).split("<")
        own = {segment: n for n, step in enumerate(steps) for segment in step.split()}
        if unknown := sorted(own.keys() - set(language.segments)):
            raise UserError(f"The sonority scale has unknown segments: {' '.join(unknown[:20])}.")
        return own
    if scale not in SCALES:
        raise UserError(
            f"The sonority scale must be {', '.join(SCALES)}, or segments with < between steps."
        )
    values = dict(zip(MANNERS, SCALES[scale][0], strict=True))
    return {s: values[manner] for s in language.segments if (manner := _find_manner(s, language))}


def sonority_rise(onset: Word, sonority: dict[str, int]) -> int | None:
    """From the first consonant to the second; in a longer cluster, the smallest such step."""
    if len(onset) < 2 or not set(onset) <= sonority.keys():
        return None
    return min(sonority[second] - sonority[first] for first, second in pairwise(onset))


def _find_manner(segment: str, language: Language) -> str | None:
    """By the chart's features if it has them, and otherwise by the spelling."""
    letter = unicodedata.normalize("NFD", segment)[0]
    by_spelling = (
        manner
        for manner, arpabet, ipa in zip(MANNERS, _ARPABET, _IPA, strict=True)
        if segment in arpabet.split() or letter in ipa
    )
    spelled = next(by_spelling, None)
    chart = language.chart
    if not chart or not chart.marked("sonorant", "son"):
        return spelled

    def has(*names: str) -> bool:
        return segment in (chart.marked(*names) or ())

    if not has("sonorant", "son"):
        return "fricative" if has("continuant", "cont") else "stop"
    if has("nasal", "nas"):
        return "nasal"
    if has("lateral", "lat"):
        return "lateral"
    if spelled in ("nasal", "lateral", "rhotic", "glide"):
        return spelled
    return "rhotic" if has("consonantal", "cons") else "glide"
