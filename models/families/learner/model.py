"""The learner as a model family: `hw100` to `hw400` come from one run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from wordlikeness.models.base import NotApplicable, Progress, StorableModel, Table
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.grammar import Grammar
from wordlikeness.models.families.learner.learning import fit_constraints, learn
from wordlikeness.models.families.learner.settings import SIZES, Settings
from wordlikeness.models.phonology.encoding import Floats
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word


class PhonotacticLearner(StorableModel):
    """The harmony, −Σ weight × violations."""

    title = "Phonotactic Learner"
    description = (
        "A maximum-entropy grammar of weighted constraints, each against a sequence of one to "
        "three natural classes. The learner adds them one at a time, taking the shortest and most "
        "general among those that the lexicon violates far less often than expected. The number "
        "in a model's name is its number of constraints, and the prediction is the harmony."
    )
    citation = (
        "Hayes & Wilson (2008), Linguistic Inquiry 39; as in Daland et al. (2011), "
        "Phonology 28, §3.4."
    )
    all_variants = tuple(f"hw{size}" for size in SIZES)
    label = "The learner"

    def __init__(
        self,
        *,
        syllabified: bool = True,
        variants: Sequence[str] = (),
        constraints: Sequence[str] = (),
        **settings: Any,
    ) -> None:
        """With `constraints`, only their weights are learned. The rest are fields of `Settings`."""
        if not isinstance(constraints, list | tuple):
            raise UserError("The learner's setting “constraints” must be a list.")
        self.chosen, self.given = Settings(**settings), list(map(str, constraints))
        offered = grammar_sizes(self.chosen.size, self.given)
        super().__init__(syllabified=syllabified, variants=variants or list(offered))
        if unknown := [variant for variant in self.variants if variant not in offered]:
            raise UserError(f"With these settings the learner has no {', '.join(unknown)}.")
        self.sizes = {variant: offered[variant] for variant in self.variants}

    @classmethod
    def variants_for(cls, settings: Mapping[str, Any]) -> tuple[str, ...]:
        return cls(**settings).variants

    @classmethod
    def has_variant(cls, variant: str) -> bool:
        return bool(re.fullmatch(r"hw(\d+|\.given)", variant))

    @property
    def settings(self) -> dict[str, Any]:
        if self.given:
            return {"variance": self.chosen.variance, "constraints": self.given}
        return asdict(self.chosen) | {"accuracy": list(self.chosen.accuracy)}

    def settings_of(self, variant: str) -> dict[str, Any]:
        """With the size that it reached, which is less if it ran out of constraints."""
        return self.settings | {"size": len(self.grammar.stage(self.sizes[variant]).weights)}

    def check(self, language: Language, variant: str) -> None:
        if language.chart is None and not self.given:
            raise NotApplicable("It needs a feature chart.")
        super().check(language, variant)

    def record(self) -> dict[str, Any]:
        return self.grammar.record()

    def _restore(self, record: dict[str, Any]) -> None:
        self.grammar = Grammar.from_record(record, self.encoding)

    def _fit(self, progress: Progress) -> None:
        if not self.given:
            largest = replace(self.chosen, size=max(self.sizes.values()))
            self.grammar = learn(self.encoding, largest, progress)
            return
        try:
            self.grammar = fit_constraints(self.encoding, self.given, self.chosen.variance)
        except UserError as error:  # such as [+rhyme] in a grammar without syllables
            raise NotApplicable(str(error)) from error

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        harmonies = self.grammar.harmonies(words, list(self.sizes.values()))
        return dict(zip(self.sizes, harmonies, strict=True))

    def _explain(self, word: Word) -> list[Table]:
        return [self.grammar.explain(word)]


def grammar_sizes(size: int, given: Sequence[str]) -> dict[str, int]:
    """The variants that one run yields, and how many constraints each has."""
    if given:
        return {"hw.given": len(given)}
    return {f"hw{stage}": stage for stage in (*SIZES, size) if stage <= size}
