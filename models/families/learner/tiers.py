"""Tiers, their notation (`[+syllabic] except i e`), and what a word looks like on one."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.constraints import (
    Constraint,
    SymbolClass,
    as_trigrams,
    parse_class,
    split_classes,
)
from wordlikeness.models.phonology.encoding import EncodedWords, Encoding, Ints
from wordlikeness.models.phonology.errors import NotApplicable

MAX_TIERS = 8


class Tier(NamedTuple):
    notation: str
    members: tuple[int, ...]  # the encoding's numbers, rising

    def project(self, words: EncodedWords) -> EncodedWords:
        """The words with only this tier's symbols. Some may be left empty."""
        kept = np.isin(words.symbols, self.members, kind="table")
        return EncodedWords(words.symbols[kept], np.bincount(words.owners[kept], None, len(words)))

    def number_symbols(self, boundary: int) -> Ints:
        """For each of the encoding's symbols, its place among the members. # follows them."""
        numbers = np.full(boundary + 1, len(self.members))
        numbers[list(self.members)] = np.arange(len(self.members))
        return numbers


def whole_word(encoding: Encoding) -> Tier:
    return Tier("all segments", tuple(range(encoding.boundary)))


def parse_tiers(notation: Sequence[str], encoding: Encoding) -> list[Tier]:
    """Two ways of writing one tier give it once."""
    if len(notation) > MAX_TIERS:
        raise UserError(f"Give at most {MAX_TIERS} tiers, not {len(notation):,}.")
    tiers = [parse_tier(text, encoding) for text in notation]
    return list({tier.members: tier for tier in tiers}.values())


def parse_tier(text: str, encoding: Encoding, called: str = "tier") -> Tier:
    """All that is in any of some classes or segments, less any that follow `except`."""
    members: set[int] = set()
    written: list[str] = []
    try:
        for part in split_classes(unicodedata.normalize("NFC", text)):
            if part == "except":
                written.append(part)
                continue
            found = _parse_part(part, encoding)
            written.append(found.notation)
            if "except" in written:
                members.difference_update(found.members)
            else:
                members.update(found.members)
        members.discard(encoding.boundary)  # the edges are on every tier
        if not members:
            raise UserError("there is no segment")
    except NotApplicable:
        raise UserError(f"The {called} {text.strip()[:100]} needs a feature chart.") from None
    except UserError as error:
        example = "" if "[" in text else " Write a class as [+syllabic], or segments with spaces."
        raise UserError(f"In the {called} {text.strip()[:100]}, {error}.{example}") from None
    return Tier(" ".join(written), tuple(sorted(members)))


def _parse_part(part: str, encoding: Encoding) -> SymbolClass:
    """`vowels` and `consonants` need no chart."""
    if part in ("vowels", "consonants"):
        members = np.flatnonzero(encoding.is_vowel == (part == "vowels"))
        return SymbolClass(part, tuple(members.tolist()))
    return parse_class(part, encoding)


def count_violations(
    words: EncodedWords, constraints: Sequence[Constraint], tiers: Sequence[Tier], boundary: int
) -> csr_array:
    """words × constraints, each of which sees the words on its own tier."""
    places = as_trigrams(constraints, boundary + 1) > 0
    shape = (boundary + 1,) * 3
    blocks, columns = [csr_array((len(words), 0))], []
    for tier in dict.fromkeys(tiers):
        own = [number for number, other in enumerate(tiers) if other == tier]
        trigrams, word_of_trigram = tier.project(words).ngrams(3, boundary)
        kinds, kind = np.unique(np.ravel_multi_index(tuple(trigrams), shape), return_inverse=True)
        # Symbols × constraints, eight to a byte: a sample has some 100,000 kinds of trigram.
        first, second, third = np.packbits(places[:, own].transpose(0, 2, 1), axis=2)
        a, b, c = np.unravel_index(kinds, shape)
        packed = first[a] & second[b] & third[c]
        row, byte = np.nonzero(packed)
        found, bit = np.nonzero(np.unpackbits(packed[row, byte][:, None], axis=1))
        violated = csr_array(
            (np.ones(len(bit)), (row[found], 8 * byte[found] + bit)), (len(kinds), len(own))
        )
        holds = csr_array((np.ones(len(kind)), (word_of_trigram, kind)), (len(words), len(kinds)))
        blocks.append(holds @ violated)
        columns += own
    return csr_array(hstack(blocks, "csr")[:, np.argsort(columns).astype(np.intp)])
