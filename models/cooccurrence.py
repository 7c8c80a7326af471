"""Observed over expected: how often one segment or class follows another in a lexicon.

A pair is two neighbours in a word, or on a tier of it. E is what a cell would hold if the first
and the second of a pair were independent: its row's total × its column's total / all pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.tiers import Tier, parse_tier, whole_word
from wordlikeness.models.phonology.encoding import Floats, Ints, membership_matrix
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry

COLUMNS = ("tier", "first", "second", "observed", "expected", "observed_over_expected")
MAX_CLASSES = 200  # on a side


@dataclass(frozen=True)
class PairTable:
    language: Language
    tier: Tier
    firsts: list[Tier]
    seconds: list[Tier]
    observed: Floats  # firsts × seconds
    expected: Floats
    pairs: Ints  # 3 × all of them: the first symbol, the second, and the number of the entry

    @cached_property
    def ratios(self) -> Floats:
        """Not a number where nothing is expected."""
        return self.observed / np.where(self.expected > 0, self.expected, np.nan)

    def list_words(self, row: int, column: int) -> list[Entry]:
        """The entries that have a pair in this cell, the most frequent first."""
        first, second, owners = self.pairs
        in_cell = np.isin(first, self.firsts[row].members)
        in_cell &= np.isin(second, self.seconds[column].members)
        entries = [self.language.lexicon.entries[owner] for owner in np.unique(owners[in_cell])]
        return sorted(entries, key=lambda entry: (-(entry.frequency or 0), -entry.count))

    def rows(self) -> Iterator[list[str | float | None]]:
        """In the order of `COLUMNS`."""
        for (i, j), ratio in np.ndenumerate(self.ratios):
            names = self.tier.notation, self.firsts[i].notation, self.seconds[j].notation
            counts = int(self.observed[i, j]), float(self.expected[i, j])
            yield [*names, *counts, None if np.isnan(ratio) else float(ratio)]


def count_pairs(
    language: Language, *, tier: str = "", first: Sequence[str] = (), second: Sequence[str] = ()
) -> PairTable:
    """The O/E table of neighbours on `tier`, or with none, of adjacent segments.

    `first` and `second` are the rows' and columns' classes, each written as a tier is. By default
    the rows are the tier's segments, and the columns are the rows.
    """
    encoding = language.encoding(syllabified=False)
    chosen = parse_tier(tier, encoding) if tier else whole_word(encoding)
    words = chosen.project(encoding.words)
    later = np.flatnonzero(words.positions > 0)
    pairs = np.array([words.symbols[later - 1], words.symbols[later], words.owners[later]])
    counts = np.zeros((encoding.boundary, encoding.boundary))
    np.add.at(counts, (pairs[0], pairs[1]), encoding.counts[pairs[2]])

    segments = [Tier(encoding.symbols[s], (s,)) for s in np.unique(words.symbols).tolist()]
    if max(len(first or segments), len(second)) > MAX_CLASSES:
        raise UserError(f"A table has at most {MAX_CLASSES} rows and columns. Name some classes.")
    firsts = [parse_tier(text, encoding, "class") for text in first] or segments
    seconds = [parse_tier(text, encoding, "class") for text in second] or firsts
    rows, columns = (membership_matrix(side, encoding.boundary) for side in (firsts, seconds))
    expected = np.outer(rows @ counts.sum(axis=1), columns @ counts.sum(axis=0))
    observed = rows @ counts @ columns.T
    return PairTable(
        language, chosen, firsts, seconds, observed, expected / max(counts.sum(), 1), pairs
    )
