"""Matching transcriptions with a language's inventory. Nothing is dropped or guessed silently."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from wordlikeness.design.definition import Item, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import MAX_WORD_LENGTH, Word
from wordlikeness.models.phonology.vowels import ARPABET_CONSONANTS, ARPABET_VOWELS
from wordlikeness.readers.english_ipa import to_arpabet

# For each segment to replace, one or more others between spaces.
SegmentMap = Mapping[str, str]
MAX_UNKNOWN_SHOWN = 100

_SAME_SOUND = str.maketrans(
    {"g": "ɡ", ":": "ː", "'": "ʼ", "’": "ʼ", "ε": "ɛ", "ǝ": "ə", "γ": "ɣ", "φ": "ɸ", "?": "ʔ"}
    | {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ", "\u0361": "", "\u035c": ""}
)
_SIMILAR_SOUND = str.maketrans("ɫɾɹʀʁɑɐɒɛɔɪʊʏœı", "lrrrraaaeoiuyøɯ")


class Unknown(NamedTuple):
    segment: str
    word: str
    look_alike: str  # empty if there is none


class UnmappedSegments(UserError):
    def __init__(self, examples: Mapping[str, str], inventory: Collection[str], where: str) -> None:
        self.inventory = sorted(inventory)
        shown = sorted(examples.items())[:MAX_UNKNOWN_SHOWN]
        self.unknown = [Unknown(s, word, look_alike(s, inventory)) for s, word in shown]
        lines = [
            f"{segment} (in {word}){f': perhaps {alike}' if alike else ''}"
            for segment, word, alike in self.unknown
        ]
        if len(examples) > len(shown):
            lines.append(f"and {len(examples) - len(shown):,} more.")
        if any(len(segment) > 3 and not alike for segment, _, alike in self.unknown):
            lines.append("A transcription needs spaces between its segments.")
        super().__init__("\n".join([f"These segments are not in {where}:", *lines]))


def look_alike(segment: str, inventory: Collection[str]) -> str:
    """The known segment that is spelled most like it. It is only ever a suggestion."""

    def forms(text: str) -> list[str]:
        same = unicodedata.normalize("NFD", text).translate(_SAME_SOUND)
        similar = same.lower().translate(_SAME_SOUND).translate(_SIMILAR_SOUND)
        bare = "".join(c for c in similar if unicodedata.category(c) in ("Ll", "Lo"))
        return [same, same.lower(), similar, bare or similar]

    known = {other: forms(other) for other in sorted(inventory, key=lambda s: (len(s), s))}
    for step, form in enumerate(forms(segment)):
        if found := next((other for other in known if known[other][step] == form), ""):
            return found
    return ""


def mapped(segments: Iterable[str], mapping: SegmentMap) -> Word:
    return tuple(new for old in segments for new in mapping.get(old, old).split())


def words_of(items: Sequence[Item], language: Language, mapping: SegmentMap) -> list[Word]:
    """Each item's segments, in the language's own symbols."""
    if lacking := [item.name for item in items if not item.transcription.strip()]:
        which = f", such as “{lacking[0]}”" if len(lacking) < len(items) else ""
        raise UserError(
            f"The models need each item's transcription, and {len(lacking):,} of the "
            f"{len(items):,} items lack one{which}. Give the items a column called transcription."
        )
    known = frozenset(language.segments)
    arpabet = {s.rstrip("012") for s in known} <= ARPABET_VOWELS | ARPABET_CONSONANTS
    words = [_word(nfc(item.transcription), known, arpabet, mapping) for item in items]
    examples: dict[str, str] = {}
    for item, word in zip(items, words, strict=True):
        if not 0 < len(word) <= MAX_WORD_LENGTH:
            raise UserError(f"“{item.name}” needs 1 to {MAX_WORD_LENGTH} segments.")
        for segment in set(word) - known:
            examples.setdefault(segment, item.name)
    unstressed = [s for s in examples if {f"{s}0", f"{s}1"} & known]
    if unstressed and len(unstressed) == len(examples):
        raise UserError(
            f"The lexicon marks stress on every vowel, and “{examples[unstressed[0]]}” does not. "
            "In ARPABET, end each vowel in 1 (primary), 2 (secondary) or 0 (none), as in "
            "B L IH1 K. In IPA, put ˈ before the stressed syllable, as in ˈblɪk."
        )
    if examples:
        source = language.chart or language.lexicon
        others = {s: word for s, word in examples.items() if s not in unstressed}
        raise UnmappedSegments(others, known, source.name or "the inventory")
    return words


def _word(text: str, known: frozenset[str], arpabet: bool, mapping: SegmentMap) -> Word:
    if text[0] + text[-1] in ("//", "[]") and not known & {"/", "["}:
        text = text[1:-1]
    # Syllable breaks and coda marks go: the models syllabify for themselves.
    word = tuple(
        segment if segment in known else segment.removesuffix("Coda") or segment
        for segment in mapped(text.split(), mapping)
        if segment in known or segment != "."
    )
    if not arpabet or set(word) <= known:
        return word
    capitals = tuple(segment.upper() for segment in word)
    bare = {segment.rstrip("012") for segment in capitals}
    if bare & ARPABET_VOWELS or (word == capitals and all(map(str.isascii, word))):
        in_arpabet = bare <= ARPABET_VOWELS | ARPABET_CONSONANTS
        return mapped(capitals if in_arpabet else word, mapping)
    stress = any(segment.endswith("1") for segment in known)
    return mapped(to_arpabet(" ".join(word), stress), mapping)
