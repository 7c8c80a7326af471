"""The words that models are trained on."""

import hashlib
import math
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from wordlikeness.models.errors import UserError

Word = tuple[str, ...]
MAX_WORD_LENGTH = 200


class Entry(NamedTuple):
    """`count` is how many words the entry stands for, and weights every model.

    `frequency` is the token frequency of each of them, which only `vl` and `gnm` use.
    """

    word: str
    segments: Word
    count: int = 1  # type: ignore[assignment]  # hides tuple.count
    frequency: float | None = None

    @property
    def label(self) -> str:
        return self.word or " ".join(self.segments)


class Lexicon:
    """Entries in a canonical order, so that nothing computed from them depends on a file's.

    Repeated entries become one, with the sum of their counts. An entry with a count of 0 stands
    for no words. Either every entry has a frequency or none has.
    """

    def __init__(self, entries: Iterable[Entry], name: str = "") -> None:
        self.name = name
        counts: dict[tuple[Word, str, float | None], int] = {}
        for entry in entries:
            word, segments, count, frequency = entry
            if not 0 < len(segments) <= MAX_WORD_LENGTH:
                raise UserError(
                    f"The lexicon's entry {entry.label[:40]!r} has {len(segments)} segments: "
                    f"a word needs 1 to {MAX_WORD_LENGTH}."
                )
            if count < 0 or count % 1:
                raise UserError(f"The count of {entry.label} must be a whole number, 0 or more.")
            if frequency is not None and not 0 <= frequency < math.inf:
                raise UserError(f"The frequency of {entry.label} must be a number, 0 or more.")
            if count:
                key = (tuple(segments), word, None if frequency is None else float(frequency))
                counts[key] = counts.get(key, 0) + int(count)
        if not counts:
            raise UserError("The lexicon has no words.")
        lacking = [word or " ".join(segments) for segments, word, f in counts if f is None]
        if 0 < len(lacking) < len(counts):
            raise UserError(
                f"{len(lacking):,} of the lexicon's entries have no frequency, such as "
                f"{lacking[0]}. Give every entry one, or none."
            )
        self.has_frequencies = not lacking
        self.entries = tuple(Entry(key[1], key[0], counts[key], key[2]) for key in sorted(counts))

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return tuple(entry.segments for entry in self.entries)

    @cached_property
    def segments(self) -> tuple[str, ...]:
        return tuple(sorted(set(chain.from_iterable(self.words))))

    @cached_property
    def fingerprint(self) -> str:
        """Depends on the entries alone: not on their order, nor on the lexicon's name."""
        content = "\n".join(
            f"{word!r}\t{' '.join(segments)}\t{count}\t{frequency}"
            for word, segments, count, frequency in self.entries
        )
        return hashlib.sha256(content.encode()).hexdigest()
