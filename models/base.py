"""The interface that every model family has."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.encoding import Encoding, Floats
from wordlikeness.models.phonology.errors import NotApplicable
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word

__all__ = [
    "Model",
    "NotApplicable",
    "Progress",
    "StorableModel",
    "Table",
    "no_progress",
    "positive_setting",
]

Progress = Callable[[float, str], None]


def no_progress(share: float, activity: str) -> None:
    pass


def positive_setting(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < math.inf:
        raise UserError(f"The setting {name} must be a number above 0, not {value!r}.")
    return float(value)


def _check_predictions(given: Any, variant: str, words: Sequence[Word]) -> Floats:
    """One variant's numbers, out of what `_predict` returned."""
    if not hasattr(given, "keys") or variant not in given:
        raise ValueError(f"_predict must return a dict with the key {variant!r}")
    values = np.asarray(given[variant], float)
    rule = f"{variant} must give one finite number for each word"
    if values.shape != (len(words),):
        count = " by ".join(map(str, values.shape or [1]))
        raise ValueError(f"{rule}, but gave {count} for {len(words)} words")
    if (wrong := np.flatnonzero(~np.isfinite(values))).size:
        raise ValueError(f"{rule}, but gave {values[wrong[0]]} for {' '.join(words[wrong[0]])}")
    return values


@dataclass(frozen=True)
class Table:
    """One part of the reason for a prediction, in plain values that JSON can hold."""

    title: str
    columns: list[str]
    rows: list[list[str | float]]


class Model(ABC):
    """A model family, syllabified or not. One fit serves all the `variants` asked for.

    A family sets the class attributes and writes `_fit` and `_predict`. If it has settings, its
    constructor takes them as further keywords and `settings` returns them. Higher predictions
    always mean better-formed.
    """

    title: ClassVar[str]
    description: ClassVar[str]
    citation: ClassVar[str]
    all_variants: ClassVar[tuple[str, ...]]  # with the default settings
    variant_titles: ClassVar[Mapping[str, str]] = {}  # a few words that tell variants apart
    syllabifications: ClassVar[tuple[str, ...]] = ("syl", "unsyl")
    needs_chart: ClassVar[bool] = False
    slow: ClassVar[bool] = False  # whether a fit takes seconds or more
    label: ClassVar[str] = ""  # on its progress bar, in place of its title and name

    language: Language
    encoding: Encoding

    def __init__(self, *, syllabified: bool | None = None, variants: Sequence[str] = ()) -> None:
        self.syllabified = "syl" in self.syllabifications if syllabified is None else syllabified
        self.variants = tuple(variants) or self.all_variants
        if unknown := [variant for variant in self.variants if not self.has_variant(variant)]:
            raise UserError(f"{self.title} has no variant {', '.join(unknown)}.")

    @classmethod
    def variants_for(cls, settings: Mapping[str, Any]) -> tuple[str, ...]:
        """The variants that it has with these settings."""
        return cls.all_variants

    @classmethod
    def has_variant(cls, variant: str) -> bool:
        """Whether it has this variant with any settings."""
        return variant in cls.all_variants

    @classmethod
    def describe_variant(cls, variant: str) -> str:
        return cls.variant_titles.get(variant, "")

    @property
    def settings(self) -> dict[str, Any]:
        """What the constructor was given or, once fitted, chose: plain values, for the record."""
        return {}

    def settings_of(self, variant: str) -> dict[str, Any]:
        return self.settings

    def check(self, language: Language, variant: str) -> None:
        """Raise NotApplicable, with the reason, if `variant` cannot be trained on `language`."""
        if ("syl" if self.syllabified else "unsyl") not in self.syllabifications:
            raise NotApplicable(f"It has only the form :{self.syllabifications[0]}.")
        if self.needs_chart and language.chart is None:
            raise NotApplicable("It needs a feature chart.")
        language.encoding(self.syllabified)

    def fit(self, language: Language, progress: Progress = no_progress) -> Self:
        self._attach(language)
        self._fit(progress)
        return self

    def predict(self, words: Sequence[Word], progress: Progress = no_progress) -> dict[str, Floats]:
        """For each variant, a prediction for each word."""
        self.language.check_words(words)
        given = self._predict([tuple(word) for word in words], progress)
        return {variant: _check_predictions(given, variant, words) for variant in self.variants}

    def explain(self, word: Word) -> list[Table]:
        """The parts that the word's predictions are made of."""
        self.language.check_words([word])
        return self._explain(tuple(word))

    def _attach(self, language: Language) -> None:
        for variant in self.variants:
            self.check(language, variant)
        self.language = language
        self.encoding = language.encoding(self.syllabified)

    @abstractmethod
    def _fit(self, progress: Progress) -> None:
        """Learn from `self.encoding` and `self.language`."""

    @abstractmethod
    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]: ...

    def _explain(self, word: Word) -> list[Table]:
        return []


class StorableModel(Model):
    """A family whose fit is worth keeping: it takes long to train, and scores words at once.

    The dashboard trains it once for a lexicon, whatever the items.
    """

    slow = True

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """What the fit has learned, in plain values that JSON can hold."""

    def restore(self, language: Language, record: dict[str, Any]) -> Self:
        """In place of `fit`, given the record of a model with this language and these settings."""
        self._attach(language)
        self._restore(record)
        return self

    @abstractmethod
    def _restore(self, record: dict[str, Any]) -> None: ...
