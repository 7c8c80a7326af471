"""The interface that every model family has."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.encoding import Encoding, Floats
from wordlikeness.models.phonology.errors import NotApplicable
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word

__all__ = ["Model", "NotApplicable", "Progress", "Table", "no_progress", "positive_setting"]

Progress = Callable[[float, str], None]


def no_progress(share: float, activity: str) -> None:
    pass


def positive_setting(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < math.inf:
        raise UserError(f"The setting {name} must be a number above 0, not {value!r}.")
    return float(value)


@dataclass(frozen=True)
class Table:
    """One part of the reason for a prediction, in plain values that JSON can hold."""

    title: str
    columns: list[str]
    rows: list[list[str | float]]


class Model(ABC):
    """A model family, syllabified or not. One fit serves all the `variants` asked for.

    A family sets the class attributes and writes `_fit`, `_predict` and `_explain`. If it has
    settings, its constructor takes them as further keywords and `settings` returns them.
    Higher predictions always mean better-formed.
    """

    title: ClassVar[str]
    description: ClassVar[str]
    citation: ClassVar[str]
    all_variants: ClassVar[tuple[str, ...]]
    needs_chart: ClassVar[bool] = False

    language: Language
    encoding: Encoding

    def __init__(self, *, syllabified: bool = True, variants: Sequence[str] = ()) -> None:
        self.syllabified = syllabified
        self.variants = tuple(variants) or self.all_variants
        if unknown := set(self.variants) - set(self.all_variants):
            raise UserError(f"{self.title} has no variant {', '.join(sorted(unknown))}.")

    @property
    def settings(self) -> dict[str, Any]:
        """What the constructor was given or, once fitted, chose: plain values, for the record."""
        return {}

    def check(self, language: Language, variant: str) -> None:
        """Raise NotApplicable, with the reason, if `variant` cannot be trained on `language`."""
        if self.needs_chart and language.chart is None:
            raise NotApplicable("It needs a feature chart.")
        language.encoding(self.syllabified)

    def fit(self, language: Language, progress: Progress = no_progress) -> Self:
        for variant in self.variants:
            self.check(language, variant)
        self.language = language
        self.encoding = language.encoding(self.syllabified)
        self._fit(progress)
        return self

    def predict(self, words: Sequence[Word], progress: Progress = no_progress) -> dict[str, Floats]:
        """For each variant, a prediction for each word."""
        self.language.check_words(words)
        return self._predict([tuple(word) for word in words], progress)

    def explain(self, word: Word) -> list[Table]:
        """The parts that the word's predictions are made of."""
        self.language.check_words([word])
        return self._explain(tuple(word))

    @abstractmethod
    def _fit(self, progress: Progress) -> None:
        """Learn from `self.encoding` and `self.language`."""

    @abstractmethod
    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]: ...

    @abstractmethod
    def _explain(self, word: Word) -> list[Table]: ...
