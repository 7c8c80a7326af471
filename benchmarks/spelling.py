"""How far each ready language's transcriptions agree with those of two other programs.

Run `pip install epitran`, then this file. It prints the percentage of letters that agree in 500
words of each lexicon, with diacritics, length and near variants such as e and ɛ merged.

A language that eSpeak NG reads is compared with epitran alone. The manual's figures are against
epitran 1.35 and eSpeak NG 1.52.
"""

import random
import re
import unicodedata
from difflib import SequenceMatcher

from epitran.simple import SimpleEpitran

from wordlikeness.models.phonology.ipa import common_spelling
from wordlikeness.models.phonology.languages.catalogue import ENGLISH, list_languages
from wordlikeness.models.phonology.languages.espeak import read_aloud
from wordlikeness.readers.language import read_language

EPITRAN = {
    "ca": "cat-Latn", "cs": "ces-Latn", "de": "deu-Latn", "es": "spa-Latn", "es-ES": "spa-Latn-eu",
    "fi": "fin-Latn", "fil": "tgl-Latn", "fr": "fra-Latn", "hi": "hin-Deva", "hr": "hrv-Latn",
    "hu": "hun-Latn", "id": "ind-Latn", "it": "ita-Latn", "lt": "lit-Latn", "lv": "lav-Latn",
    "ms": "msa-Latn", "nl": "nld-Latn", "pl": "pol-Latn", "pt": "por-Latn", "ro": "ron-Latn",
    "ru": "rus-Cyrl", "sl": "slv-Latn", "sv": "swe-Latn", "ta": "tam-Taml", "tr": "tur-Latn",
    "uk": "ukr-Cyrl",
}  # fmt: skip
VOICES = {"es": "es-419", "es-ES": "es", "pt": "pt-br", "fil": ""}
MERGED = str.maketrans("ɛəæɔɪʊɑɐɒʌœʏɨɯjwɾʁɹʀʋβɦχʂʐɫ", "eeeoiuaaaaøyiiiurrrrvbhxʃʒl")


def broaden(text: str) -> str:
    letters = (c for c in common_spelling(text) if unicodedata.category(c) in ("Ll", "Lo"))
    return re.sub(r"(.)\1", r"\1", "".join(letters).translate(MERGED))


def measure_agreement(ours: list[str], theirs: list[str]) -> int:
    pairs = list(zip(map(broaden, ours), map(broaden, theirs), strict=True))
    shared = sum(b.size for p in pairs for b in SequenceMatcher(None, *p).get_matching_blocks())
    return round(100 * shared / sum(max(map(len, pair)) for pair in pairs))


def main() -> None:
    print("code,epitran,espeak")
    for ready in list_languages():
        entries = random.Random(1).sample(read_language(language=ready.code).lexicon.entries, 500)
        spellings, ours = [e.word for e in entries], ["".join(e.segments) for e in entries]
        if ready.code == ENGLISH:
            guesses = ["".join(ready.orthography.transcribe(word)) for word in spellings]
            pairs = zip(ours, guesses, strict=True)
            same = sum(re.sub(r"\d", "", a) == re.sub(r"\d", "", b) for a, b in pairs)
            print(f"# English: {same / 5:.0f}% of words as in CMUdict, apart from stress")
            continue
        row: list[object] = [ready.code, "", ""]
        if ready.code in EPITRAN:
            other = SimpleEpitran(EPITRAN[ready.code])
            row[1] = measure_agreement(ours, list(map(other.transliterate, spellings)))
        if not ready.voice and (voice := VOICES.get(ready.code, ready.code)):
            row[2] = measure_agreement(ours, [read_aloud(voice, word) for word in spellings])
        print(*row, sep=",")


if __name__ == "__main__":
    main()
