"""A lexicon with its feature chart: what a model is fitted to."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.encoding import Encoding
from wordlikeness.models.phonology.errors import NotApplicable, UnknownSegments
from wordlikeness.models.phonology.lexicon import MAX_WORD_LENGTH, Lexicon, Word
from wordlikeness.models.phonology.orthography import Orthography
from wordlikeness.models.phonology.speller import Speller
from wordlikeness.models.phonology.syllabifier import Syllabifier
from wordlikeness.models.phonology.vowels import recognise_stress, recognise_vowels

MAX_SEGMENTS = 1000


class Language:
    """Whatever is derived from the lexicon and chart is computed once and shared among models.

    The inventory, `segments`, is the chart's, or the lexicon's if there is no chart. Vowels are
    the chart's [+syllabic] segments; without that feature they are recognised by their spelling,
    and `notes` says so. `vowels` is empty if they are unknown.

    A `borrowed` chart gives features alone: a model that needs none is as it is without a chart.

    With an `orthography`, words may be given in spelling. `sources` are sentences for a methods
    paragraph, on whatever was made automatically.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        chart: FeatureChart | None = None,
        borrowed: bool = False,
        orthography: Orthography | None = None,
    ) -> None:
        self.orthography = orthography
        self.sources: list[str] = []
        self.is_transcribed_automatically = False  # the lexicon
        self.word_list = ""  # wordfreq's code for a fuller list of real words, if there is one
        self.lexicon = lexicon
        self.chart = chart
        self.segments = chart.segments if chart else lexicon.segments
        self.own_segments = frozenset(lexicon.segments if borrowed else self.segments)
        if len(self.segments) > MAX_SEGMENTS:
            raise UserError(
                f"The inventory has {len(self.segments):,} segments, and the limit is "
                f"{MAX_SEGMENTS:,}. Are the segments of each word separated by spaces?"
            )
        if unknown := set(lexicon.segments) - set(self.segments):
            examples = {s: e.label for e in lexicon.entries for s in e.segments if s in unknown}
            raise UnknownSegments(examples, "the feature chart")

        self.notes: list[str] = []
        vowels = chart.marked("syllabic", "syll", "syl") if chart else None
        if vowels is None and (vowels := recognise_vowels(self.segments)):
            self.notes.append(
                "No chart marks segments [+syllabic], so these were taken as the vowels, by "
                f"their spelling: {' '.join(sorted(vowels))}."
            )
        self._vowels_known = vowels is not None
        self.vowels = vowels or frozenset()
        stressed = chart.marked("stress", "stressed") if chart else None
        self.stressed = recognise_stress(self.vowels) if stressed is None else stressed
        self._encodings: dict[bool, Encoding] = {}
        self.fitted: dict[tuple[str, bool], Any] = {}  # the registry's latest fit of each family

    @property
    def has_vowels(self) -> bool:
        """Whether any word of the lexicon has a vowel. A list of bare onsets has none."""
        return not self.vowels.isdisjoint(self.lexicon.segments)

    @cached_property
    def syllabifier(self) -> Syllabifier:
        if not self._vowels_known:
            raise NotApplicable(
                "It needs syllables, and the vowels are unknown: the segments are neither all "
                "ARPABET nor all IPA, and no feature chart marks any [+syllabic]."
            )
        if not self.has_vowels:
            raise NotApplicable("It needs syllables, and the lexicon has no vowels.")
        return Syllabifier(self.lexicon.words, self.vowels)

    @cached_property
    def onset_counts(self) -> Counter[Word]:
        """How many words begin with each onset. A word with no vowel is all onset."""
        initial_onset = Syllabifier((), self.vowels).initial_onset
        counts: Counter[Word] = Counter()
        for entry in self.lexicon.entries:
            counts[initial_onset(entry.segments)] += entry.count
        return counts

    def spell(self, word: Word) -> str | None:
        """A spelling that is read as these segments. None if there is no orthography, or none."""
        return self._speller.spell(word) if self._speller else None

    @cached_property
    def _speller(self) -> Speller | None:
        return Speller(self.orthography, self.lexicon.entries) if self.orthography else None

    def encoding(self, syllabified: bool) -> Encoding:
        if syllabified not in self._encodings:
            syllabifier = self.syllabifier if syllabified else None
            self._encodings[syllabified] = Encoding(
                self.lexicon, self.chart, self.vowels, syllabifier
            )
        return self._encodings[syllabified]

    def check_words(self, words: Sequence[Word]) -> None:
        """Refuse words that no model could score, naming every unknown segment at once."""
        known = set(self.segments)
        unknown: dict[str, str] = {}
        for number, word in enumerate(words, 1):
            if not 0 < len(word) <= MAX_WORD_LENGTH:
                raise UserError(
                    f"Word {number} has {len(word)} segments: a word needs 1 to {MAX_WORD_LENGTH}."
                )
            for segment in set(word) - known:
                unknown.setdefault(segment, " ".join(word))
        if unknown:
            raise UnknownSegments(unknown, "the feature chart" if self.chart else "the lexicon")
