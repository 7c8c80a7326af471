"""Matching transcriptions with a language's inventory. Nothing is dropped or guessed silently."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wordlikeness.design.definition import Item, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.ipa import TONE_MARKS, attach_tones, common_spelling, split_ipa
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import MAX_WORD_LENGTH, Word
from wordlikeness.models.phonology.vowels import ARPABET_VOWELS, STRESS_MARKS, looks_like_vowel
from wordlikeness.readers.english_ipa import NOTATIONS, guess_notation, has_plain_vowel, to_arpabet
from wordlikeness.readers.marks import BOUNDARIES, split_segments, without_stress_marks
from wordlikeness.readers.notation import ARPABET_SYMBOLS, is_arpabet
from wordlikeness.readers.spelling import spelling_of

# For each segment to replace, one or more others between spaces.
SegmentMap = Mapping[str, str]
MAX_UNKNOWN_SHOWN = 100

_STRESS_UNUSED = "The lexicon has no stress, so the items' is not used."
_SIMILAR_SOUND = str.maketrans("ɫɾɹʀʁɑɐɒɛɔɪʊʏœıγφ?", "lrrrraaaeoiuyøɯɣɸʔ")


class Unknown(NamedTuple):
    segment: str
    word: str
    look_alike: str  # empty if there is none


class Readings(NamedTuple):
    words: list[Word]
    notes: list[str]  # on what was taken for what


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
        same = common_spelling(text)
        similar = common_spelling(same.lower()).translate(_SIMILAR_SOUND)
        bare = "".join(c for c in similar if unicodedata.category(c) in ("Ll", "Lo"))
        return [same, same.lower(), similar, bare or similar]

    known = {other: forms(other) for other in sorted(inventory, key=lambda s: (len(s), s))}
    for step, form in enumerate(forms(segment)):
        if found := next((other for other in known if known[other][step] == form), ""):
            return found
    return ""


class SomeUntranscribed(UserError):
    """The items have a column of transcriptions, with empty cells."""


def _refuse_untranscribed(lacking: Sequence[Item], total: int) -> UserError:
    need = "The models need each item's transcription"
    if len(lacking) == total:
        return UserError(
            f"{need}, and all {total:,} items lack one. "
            "Give the items a column called transcription."
        )
    first = f"“{lacking[0].name}”"
    if len(lacking) == 1:
        return SomeUntranscribed(f"{need}, and {first} has none. Fill it in, or remove the item.")
    return SomeUntranscribed(
        f"{need}, and {len(lacking):,} of the {total:,} items lack one, such as {first}. "
        "Fill them in, or remove those items."
    )


def map_segments(segments: Iterable[str], mapping: SegmentMap) -> Word:
    return tuple(new for old in segments for new in mapping.get(old, old).split())


def words_of(items: Sequence[Item], language: Language, mapping: SegmentMap) -> list[Word]:
    """Each item's segments, in the language's own symbols."""
    return read_transcriptions(items, language, mapping).words


def read_transcriptions(items: Sequence[Item], language: Language, mapping: SegmentMap) -> Readings:
    """Each item's segments in the language's own symbols, and sentences on how they were read.

    An item with no transcription is read from its spelling, if the language has an orthography.
    """
    lacking = [item for item in items if not item.transcription.strip()]
    if lacking and language.orthography is None:
        raise _refuse_untranscribed(lacking, len(items))
    known = frozenset(language.segments)
    reader = _Transcriber(language, mapping, guess_notation(i.transcription for i in items))
    automatic = reader.transcribe([spelling_of(item) for item in lacking])
    words = [
        reader.read(nfc(item.transcription.strip() or automatic[spelling_of(item)]))
        for item in items
    ]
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
    unused = sorted({segment for word in words for segment in word} - reader.used)
    notes = [f"In no word of the lexicon: {' '.join(unused)}."] if unused else []
    return Readings(words, [*dict.fromkeys(reader.notes), *notes])


class _Transcriber:
    def __init__(self, language: Language, mapping: SegmentMap, notation: str) -> None:
        self.language, self.mapping, self.notation = language, mapping, notation
        self.known, self.used = frozenset(language.segments), frozenset(language.lexicon.segments)
        self.in_arpabet = {segment.rstrip("012") for segment in self.known} <= ARPABET_SYMBOLS
        self.has_digits = any(segment.endswith("1") for segment in self.known)
        # The lexicon's spelling wins over one that only the chart has.
        by_use = sorted(self.known, key=lambda segment: (segment in self.used, segment))
        self.spellings = {common_spelling(segment): segment for segment in by_use}
        self.units = {spelling.strip("ˈˌ" + TONE_MARKS) for spelling in self.spellings}
        self.notes: list[str] = []

    def transcribe(self, spellings: Sequence[str]) -> dict[str, str]:
        """Each spelling's segments, between spaces."""
        orthography = self.language.orthography
        if not (orthography and spellings):
            return {}
        self.notes.append(
            f"Items with no transcription ({len(spellings):,}) were transcribed automatically "
            f"from their spelling, by {orthography.source}."
        )
        words = orthography.transcribe_all(spellings)
        return dict(zip(spellings, map(" ".join, words), strict=True))

    def read(self, text: str) -> Word:
        word = self._read_segments(text)
        if self.language.orthography and self.language.stressed:
            stressed = self.language.orthography.add_stress(word)
            return stressed if self.known.issuperset(stressed) else word
        return word

    def _read_segments(self, text: str) -> Word:
        word = split_segments(text, self.known)
        if len(word) == 1 and word[0] not in self.known:
            dotted = tuple(filter(None, word[0].split(".")))
            if is_arpabet(word[0]) or not self.in_arpabet:
                word = dotted
            if not self.in_arpabet and " " not in text:
                word = tuple(segment for part in word for segment in self._split(part))
        word = map_segments(word, self.mapping)
        if self.used.issuperset(word):
            return word
        # Coda marks go: the models syllabify for themselves.
        word = tuple(s if s in self.known else s.removesuffix("Coda") or s for s in word)
        if self.in_arpabet:
            return self._stress_lone_vowel(map_segments(self._in_arpabet(word), self.mapping))
        toned = attach_tones(self._without_marks(word), self.known)
        return tuple(map(self._as_in_lexicon, toned))

    def _split(self, text: str) -> Word:
        """IPA with no spaces, by the longest segments that the language has."""
        return (
            (text,) if text in self.known or text in self.mapping else split_ipa(text, self.units)
        )

    def _in_arpabet(self, word: Word) -> Word:
        text = " ".join(word)
        if is_arpabet(text):
            symbols = [s.upper() for s in text.replace(".", " ").split()]
            if not self.has_digits and any(s[-1].isdigit() for s in symbols):
                self.notes.append(_STRESS_UNUSED)
                return tuple(symbol.rstrip("012") for symbol in symbols)
            return tuple(symbols)
        if text.isascii() and (text.isupper() or any(map(str.isdigit, text))):
            return tuple(segment for segment in word if segment not in BOUNDARIES)
        if has_plain_vowel(text):
            note = (
                f"The IPA was read as {self.notation.title()}, with {NOTATIONS[self.notation]}. "
                "Choose the notation, or write ɛ or eɪ, and æ or ɑ."
            )
            self.notes.append(note)
        return to_arpabet(text, self.has_digits, self.notation)

    def _stress_lone_vowel(self, word: Word) -> Word:
        """Dictionaries mark no stress in a monosyllable."""
        vowels = [segment for segment in word if segment.rstrip("012") in ARPABET_VOWELS]
        if len(vowels) != 1 or vowels[0] in self.known or f"{vowels[0]}1" not in self.known:
            return word
        self.notes.append("A word of one syllable with no mark of stress was taken as stressed.")
        return tuple(f"{segment}1" if segment in vowels else segment for segment in word)

    def _without_marks(self, word: Word) -> Iterator[str]:
        """Boundaries go. A stress mark goes to the next vowel, if the lexicon has such vowels."""
        mark = ""
        for segment in word:
            if segment not in self.known:
                if segment in BOUNDARIES:
                    continue
                segment = segment.strip(".") or segment
                if segment[0] in STRESS_MARKS and segment not in self.known:
                    mark, segment = segment[0], without_stress_marks(segment)
                    if not self.language.stressed:
                        self.notes.append(_STRESS_UNUSED)
            if mark and self.language.stressed and segment and looks_like_vowel(segment):
                mark, segment = "", mark + segment
            if segment:
                yield segment

    def _as_in_lexicon(self, segment: str) -> str:
        if segment in self.used:
            return segment
        same = self.spellings.get(common_spelling(segment), segment)
        if same == segment or (segment in self.known and same not in self.used):
            return segment
        self.notes.append(
            f"The items' {segment} and the lexicon's {same} were taken as one segment."
        )
        return same
