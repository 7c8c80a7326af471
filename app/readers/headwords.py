"""Transcribing a dictionary's entries, which hold more than words: affixes, numbers and loans."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wordlikeness.design.parts import quote_names
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.orthography import Orthography, UnknownLetters

MOST_NUMBERED = 0.2  # of the entries. Digits on more of them are likelier to be tones.
_BOUNDARIES = "-‐‑–="
_BOUNDARY = re.compile(f"[{_BOUNDARIES}]")
_HOMOGRAPH_NUMBER = re.compile(r"(?<=\D) ?[1-9¹²³⁴₁₂₃₄]$")


class UncoveredWords(UserError):
    """Some words have letters that the orthography lacks."""

    def __init__(self, letters: UnknownLetters, count: int, total: int) -> None:
        super().__init__(
            f"{letters} This affects {count:,} of {total:,} entries. Every letter needs a rule, "
            "even one that stands for itself."
        )
        self.are_few = 2 * count < total  # so they may be loans, and not the rules' fault


class Headwords(NamedTuple):
    words: dict[int, Word]  # by the entry's place, without those that are left out
    notes: list[str]


def transcribe_headwords(
    cells: Sequence[str], orthography: Orthography, skip_uncovered: bool = False
) -> Headwords:
    """The orthography has the first word: only what it cannot read is tidied or left out."""
    numbered = sum(bool(re.search(r"\D[\d¹²³⁴]", cell)) for cell in cells)
    has_tones = numbered > MOST_NUMBERED * len(cells)
    words: dict[int, Word] = {}
    affixes, tidied, uncovered = list[str](), list[str](), list[str]()
    letters: dict[str, str] = {}
    for place, cell in enumerate(cells):
        try:
            words[place] = orthography.transcribe(cell)
            continue
        except UnknownLetters as error:
            unknown = set(error.examples)
        bare = cell
        if not has_tones and cell[-1] in unknown:
            bare = _HOMOGRAPH_NUMBER.sub("", cell)
        if _is_bound(bare):
            affixes.append(cell)
            continue
        try:
            words[place] = _transcribe_parts(bare, orthography, unknown)
            tidied.append(cell)
        except UnknownLetters as error:
            uncovered.append(cell)
            letters = {letter.lower(): cell for letter in error.examples} | letters
    if uncovered and not (skip_uncovered and words):
        missing = UnknownLetters(letters, orthography.source)
        raise UncoveredWords(missing, len(uncovered), len(cells))
    if not words:
        raise UserError(f"The lexicon has only affixes, such as {quote_names(affixes)}.")
    kept = [cells[place] for place in words]
    groups = {
        "Left out as affixes or bound stems": affixes,
        "Left out for letters that no rule covers": uncovered,
        "Read without a hyphen or a homograph's number": tidied,
        "Counted as words, since the orthography reads their hyphen": [*filter(_is_bound, kept)],
        "Read as one word each, despite a space": [cell for cell in kept if " " in cell],
    }
    notes = [f"{what} ({len(its):,}): {quote_names(its)}." for what, its in groups.items() if its]
    return Headwords(words, notes)


def _is_bound(entry: str) -> bool:
    return entry[0] in _BOUNDARIES or entry[-1] in _BOUNDARIES


def _transcribe_parts(entry: str, orthography: Orthography, unknown: set[str]) -> Word:
    """Each side of a hyphen by itself, so that `s-h` makes no digraph."""
    parts = [entry] if unknown.isdisjoint(_BOUNDARIES) else filter(None, _BOUNDARY.split(entry))
    return tuple(segment for word in orthography.transcribe_all(parts) for segment in word)
