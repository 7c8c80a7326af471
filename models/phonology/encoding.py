"""Words as arrays of symbol numbers, syllabified or not."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from wordlikeness.models.phonology.chart import FeatureChart, NaturalClass, natural_classes
from wordlikeness.models.phonology.errors import NotApplicable, UnknownSegments
from wordlikeness.models.phonology.lexicon import Lexicon, Word
from wordlikeness.models.phonology.syllabifier import Syllabifier

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]


class HasMembers(Protocol):
    @property
    def members(self) -> tuple[int, ...]: ...


def membership_matrix(classes: Sequence[HasMembers], symbols: int) -> Floats:
    """classes × symbols: 1 where the class holds the symbol."""
    matrix = np.zeros((len(classes), symbols))
    for row, symbol_class in zip(matrix, classes, strict=True):
        row[list(symbol_class.members)] = 1
    return matrix


class EncodedWords:
    """Many words end to end: `symbols` is one flat array, cut up by `lengths`."""

    def __init__(self, symbols: Ints, lengths: Ints) -> None:
        self.symbols = symbols
        self.lengths = lengths
        self.starts: Ints = np.cumsum(lengths) - lengths

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[Ints]:
        for start, length in zip(self.starts, self.lengths, strict=True):
            yield self.symbols[start : start + length]

    @cached_property
    def owners(self) -> Ints:
        """For each of `symbols`, the number of its word."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def positions(self) -> Ints:
        """For each of `symbols`, its place in its word, from 0."""
        return np.arange(len(self.symbols)) - self.starts[self.owners]

    def ngrams(self, n: int, boundary: int) -> tuple[Ints, Ints]:
        """The n-grams (n × all of them) of words padded as #…# s1…sL #, and each one's word."""
        owners = np.repeat(np.arange(len(self)), self.lengths + 1)
        padded = np.full(len(self.symbols) + n * len(self), boundary)
        padded[np.arange(len(self.symbols)) + n * self.owners + n - 1] = self.symbols
        first = np.arange(len(owners)) + (n - 1) * owners
        return padded[first + np.arange(n)[:, None]], owners

    def sum_by_word(self, values: Floats, owners: Ints) -> Floats:
        return np.bincount(owners, values, len(self)).astype(np.float64)


class Encoding:
    """A language's symbols, classes and lexicon in numbers. Get one from `Language.encoding`.

    The symbols are the segments in sorted order, then, if syllabified, a coda twin of each
    consonant. `boundary`, the number after the last symbol, stands for #.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        chart: FeatureChart | None,
        vowels: frozenset[str],
        syllabifier: Syllabifier | None,
    ) -> None:
        self._lexicon = lexicon
        self._chart = chart
        self._syllabifier = syllabifier
        plain = sorted(chart.segments) if chart else list(lexicon.segments)
        twins = [s for s in plain if s not in vowels] if syllabifier else []
        self._numbers = {segment: number for number, segment in enumerate(plain)}
        self._twin_of = np.arange(len(plain))
        self._twin_of[[self._numbers[s] for s in twins]] = len(plain) + np.arange(len(twins))

        self.syllabified = syllabifier is not None
        self.segments = (*plain, *twins)
        self.symbols = (*plain, *(f"{segment}(coda)" for segment in twins))
        self.boundary = len(self.symbols)
        self.labels = (*self.symbols, "#")
        self.is_vowel = np.array([segment in vowels for segment in self.segments])
        self.is_coda = np.arange(len(self.symbols)) >= len(plain)

    def encode(self, words: Sequence[Word]) -> EncodedWords:
        try:
            symbols = np.fromiter(
                map(self._numbers.__getitem__, chain.from_iterable(words)), np.intp
            )
        except KeyError:
            unknown = {s: " ".join(w) for w in words for s in w if s not in self._numbers}
            raise UnknownSegments(unknown, "the language's inventory") from None
        if self._syllabifier:
            codas: list[int] = []
            offset = 0
            for word in words:
                for _, nucleus, end in self._syllabifier.boundaries(word):
                    if nucleus + 1 < end:
                        codas += range(offset + nucleus + 1, offset + end)
                offset += len(word)
            symbols[codas] = self._twin_of[symbols[codas]]
        return EncodedWords(symbols, np.fromiter(map(len, words), np.intp))

    @cached_property
    def words(self) -> EncodedWords:
        """The lexicon, in the order of its entries."""
        return self.encode(self._lexicon.words)

    @cached_property
    def counts(self) -> Floats:
        """How many words each entry of the lexicon stands for."""
        return np.array([entry.count for entry in self._lexicon.entries], dtype=np.float64)

    @cached_property
    def words_of_length(self) -> Floats:
        """How many of the lexicon's words have 0 symbols, 1, 2 and so on."""
        return np.bincount(self.words.lengths, self.counts).astype(np.float64)

    def ngram_counts(self, n: int) -> Floats:
        """The lexicon's type counts, with one axis for each place and # last on each."""
        ngrams, owners = self.words.ngrams(n, self.boundary)
        shape = (self.boundary + 1,) * n
        cells = np.ravel_multi_index(tuple(ngrams), shape)
        counts = np.bincount(cells, self.counts[owners], (self.boundary + 1) ** n)
        return counts.astype(np.float64).reshape(shape)

    @cached_property
    def feature_table(self) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
        """The features, and each symbol's values.

        Syllabified, codas are [+rhyme], onset consonants [-rhyme] and vowels unspecified.
        """
        if self._chart is None:
            raise NotApplicable("It needs a feature chart.")
        features = self._chart.features
        rows = [self._chart.rows[segment] for segment in self.segments]
        if not self.syllabified:
            return features, rows
        rhyme = np.where(self.is_coda, "+", np.where(self.is_vowel, "0", "-")).tolist()
        name = "rhyme (parsed)" if "rhyme" in features else "rhyme"
        return (*features, name), [(*row, v) for row, v in zip(rows, rhyme, strict=True)]

    @cached_property
    def classes(self) -> list[NaturalClass]:
        """The natural classes, largest first: the first is `[]`, every symbol. None holds #."""
        return natural_classes(*self.feature_table)

    @cached_property
    def membership(self) -> Floats:
        return membership_matrix(self.classes, len(self.symbols))
