"""Words one edit away."""

from collections.abc import Sequence

import numpy as np

from wordlikeness.models.base import Model, Progress, Table
from wordlikeness.models.phonology.encoding import Floats
from wordlikeness.models.phonology.lexicon import Entry, Lexicon, Word


class NeighbourIndex:
    """Finds a word's neighbours in a time that does not depend on the lexicon's size."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._insertions = [(segment,) for segment in lexicon.segments]
        self._entries: dict[Word, list[Entry]] = {}
        for entry in lexicon.entries:
            self._entries.setdefault(entry.segments, []).append(entry)

    def homophones(self, word: Word) -> list[Entry]:
        """The entries with exactly these segments."""
        return list(self._entries.get(tuple(word), ()))

    def neighbours(self, word: Word) -> list[Entry]:
        """The entries exactly one insertion, deletion or substitution of a segment away."""
        word = tuple(word)
        edits = set()
        for i in range(len(word) + 1):
            before, rest, after = word[:i], word[i:], word[i + 1 :]
            edits.add(before + after)
            for segment in self._insertions:
                start = before + segment
                edits.add(start + rest)
                edits.add(start + after)
        edits.discard(word)
        found = sorted(edit for edit in edits if edit in self._entries)
        return [entry for edit in found for entry in self._entries[edit]]


class NeighbourCount(Model):
    """The number of words one edit away. Segments are compared whatever their syllable."""

    title = "Neighbourhood density"
    description = (
        "A baseline: the number of words in the lexicon that differ from the word by inserting, "
        "deleting or replacing exactly one segment. Homophones each count, and the word itself "
        "does not. Long non-words often have no neighbours at all, and are then all tied."
    )
    citation = "Neighbours as defined in Daland et al. (2011), Phonology 28, §2.3."
    all_variants = ("neighbours",)
    syllabifications = ("unsyl",)

    def _fit(self, progress: Progress) -> None:
        self.index = NeighbourIndex(self.language.lexicon)

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        counts = np.zeros(len(words))
        for i, word in enumerate(words):
            if i % 1000 == 0:
                progress(i / len(words), "Counting neighbours")
            counts[i] = sum(entry.count for entry in self.index.neighbours(word))
        return {"neighbours": counts}

    def _explain(self, word: Word) -> list[Table]:
        rows: list[list[str | float]] = [
            [entry.label, " ".join(entry.segments), entry.count]
            for entry in self.index.neighbours(word)
        ]
        return [Table("Words one edit away", ["Word", "Transcription", "Count"], rows)]
