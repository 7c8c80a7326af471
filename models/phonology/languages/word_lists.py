"""A lexicon of a language's commonest words: built once from wordfreq, then kept in a folder.

It leaves out words with foreign letters, no vowel or a segment found in under five words, words
that are as common in English, and likely abbreviations.
"""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from wordlikeness.models import __version__
from wordlikeness.models.phonology.languages.catalogue import ReadyLanguage, wordfreq_version
from wordlikeness.models.phonology.languages.extra import import_extra
from wordlikeness.models.phonology.languages.rules import is_vowel
from wordlikeness.models.phonology.lexicon import Entry, Word
from wordlikeness.models.phonology.orthography import Orthography, UnknownLetters, Unreadable

SIZE = 20_000
CORPUS_SIZE = 17_900_000  # frequencies are on the bundled English lexicon's scale
RAREST_SEGMENT = 5  # words
LONGEST_ABBREVIATION = 4  # letters
# wordfreq lists words in bands of a centibel. Below one in ten million, many are typing errors.
BANDS_OF_REAL_WORDS = 700

_NO_WORD = re.compile(r"\d|(.)\1\1")


class CommonWords(NamedTuple):
    entries: list[Entry]
    left_out: dict[str, list[str]]  # spellings by reason, the commonest first


def load_common_words(
    language: ReadyLanguage, orthography: Orthography, cache_folder: Path | None
) -> CommonWords:
    """A folder that cannot be written, or a damaged file in it, costs only the time to build."""
    if cache_folder is None:
        return build_common_words(language, orthography)
    recipe = [__version__, wordfreq_version(), asdict(language), orthography.source]
    key = hashlib.sha256(json.dumps([*recipe, orthography.letters]).encode()).hexdigest()
    path = cache_folder / "lexicons" / f"{language.code}-{key[:16]}.json"
    with suppress(OSError, ValueError, TypeError):
        rows, left_out = json.loads(path.read_bytes())
        return CommonWords([Entry(w, tuple(s), n, f) for w, s, n, f in rows], dict(left_out))
    words = build_common_words(language, orthography)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        # Renaming is atomic, so another process reads the whole file or none.
        unfinished = path.with_suffix(f".{uuid4().hex}.part")
        unfinished.write_text(json.dumps(words, ensure_ascii=False), encoding="utf-8")
        unfinished.replace(path)
    return words


def build_common_words(language: ReadyLanguage, orthography: Orthography) -> CommonWords:
    """The list is of running text in small letters, so it has foreign words and abbreviations."""
    wordfreq = import_extra("wordfreq")
    english = wordfreq.get_frequency_dict("en", "small")
    listed = wordfreq.get_frequency_dict(language.word_list or language.code, "small")
    entries: list[Entry] = []
    left_out: dict[str, list[str]] = {}
    for spelling in sorted(listed, key=lambda spelling: (-listed[spelling], spelling)):
        if len(entries) == SIZE:
            break
        word, reason = _read(spelling, language, orthography)
        if not reason and english.get(spelling, 0) >= listed[spelling]:
            reason = "as common in English"
        if reason:
            left_out.setdefault(reason, []).append(spelling)
        else:
            frequency = round(listed[spelling] * CORPUS_SIZE)
            entries.append(Entry(_restore_spelling(spelling), word, 1, frequency))
    odd = dict(_find_odd_words(entries, listed))
    for spelling, reason in odd.items():
        left_out.setdefault(reason, []).append(spelling)
    return CommonWords([entry for entry in entries if entry.word not in odd], left_out)


def is_listed(spelling: str, word_list: str) -> bool:
    """Whether it occurs in running text, however it is capitalised or marked for stress."""
    folded = import_extra("wordfreq.preprocess").preprocess_text(spelling, word_list)
    # Normalising has joined to its letter any acute accent that is part of the spelling.
    return folded.replace("\u0301", "") in _load_spellings(word_list)


@lru_cache(maxsize=2)
def _load_spellings(word_list: str) -> frozenset[str]:
    """Read past wordfreq's own cache, which would keep up to 700,000 words of each language."""
    wordfreq = import_extra("wordfreq")
    bands = wordfreq.read_cBpack(wordfreq.available_languages("best")[word_list])
    return frozenset(spelling for band in bands[:BANDS_OF_REAL_WORDS] for spelling in band)


def _read(spelling: str, language: ReadyLanguage, orthography: Orthography) -> tuple[Word, str]:
    """Its segments, or else the reason to leave it out."""
    if _NO_WORD.search(spelling):
        return (), "with a digit or a tripled letter"
    if any(letters in spelling for letters in language.foreign):
        return (), "with foreign letters"
    try:
        word = orthography.transcribe(spelling)
    except UnknownLetters:
        return (), "with foreign letters"
    except Unreadable:
        return (), "unreadable"
    return word, "" if any(map(is_vowel, word)) else "with no vowel"


def _restore_spelling(spelling: str) -> str:
    """wordfreq folds the Greek final sigma."""
    return re.sub("σ$", "ς", unicodedata.normalize("NFC", spelling))


def _find_odd_words(entries: list[Entry], listed: Iterable[str]) -> Iterator[tuple[str, str]]:
    """An abbreviation is short, is the stem of nothing, and has a cluster that long words lack."""
    sizes = range(LONGEST_ABBREVIATION + 1)
    stems = {word[:size] for word in listed if word.isalpha() for size in sizes if word[size:]}
    uses = Counter(s.lstrip("ˈ") for entry in entries for s in set(entry.segments))
    longer = [entry for entry in entries if len(entry.word) > LONGEST_ABBREVIATION]
    usual = {edge for entry in longer for edge in _edges(entry.segments)}
    for entry in entries:
        if any(uses[segment.lstrip("ˈ")] < RAREST_SEGMENT for segment in entry.segments):
            yield entry.word, "with a very rare segment"
        elif entry.word not in stems and any(
            len(edge) > 2 and edge not in usual for edge in _edges(entry.segments)
        ):
            yield entry.word, "like abbreviations"


def _edges(word: Word) -> tuple[Word, Word]:
    """The consonants at each end, with # beside them."""
    vowels = [place for place, segment in enumerate(word) if is_vowel(segment)]
    return ("#", *word[: vowels[0]]), (*word[vowels[-1] + 1 :], "#")
