"""The learner as a model family: `hw100` to `hw400` and `hw.tiers` come from one run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from wordlikeness.models.base import NotApplicable, Progress, StorableModel, Table
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.grammar import Grammar
from wordlikeness.models.families.learner.learning import fit_constraints, learn
from wordlikeness.models.families.learner.settings import SIZES, Settings
from wordlikeness.models.families.learner.tier_finding import find_tiers
from wordlikeness.models.families.learner.tier_learning import add_tiers
from wordlikeness.models.families.learner.tiers import parse_tiers
from wordlikeness.models.phonology.encoding import Floats
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word

WITH_TIERS = "hw.tiers"
SHARE_OF_TIERS = 0.25  # of the time; it only paces the progress bar


class PhonotacticLearner(StorableModel):
    """The harmony, −Σ weight × violations."""

    title = "Phonotactic Learner"
    description = (
        "A maximum-entropy grammar of weighted constraints, each against a sequence of one to "
        "three natural classes. The learner adds them one at a time, taking the shortest and most "
        "general among those that the lexicon violates far less often than expected. The number "
        "in a model's name is its number of constraints, and the prediction is the harmony. "
        "hw.tiers also has constraints on tiers, such as the vowels alone, which it finds in the "
        "lexicon unless they are given."
    )
    citation = (
        "Hayes & Wilson (2008), Linguistic Inquiry 39; as in Daland et al. (2011), "
        "Phonology 28, §3.4."
    )
    all_variants = (*(f"hw{size}" for size in SIZES), WITH_TIERS)
    label = "The learner"

    tiered: Grammar | None = None

    def __init__(
        self,
        *,
        syllabified: bool = True,
        variants: Sequence[str] = (),
        constraints: Sequence[str] = (),
        tiers: Sequence[str] = (),
        **settings: Any,
    ) -> None:
        """With `constraints`, only their weights are learned. `tiers` are those of `hw.tiers`,
        which otherwise finds its own. The rest are fields of `Settings`.
        """
        if not isinstance(constraints, list | tuple):
            raise UserError("The learner's setting “constraints” must be a list.")
        self.tiers = list(map(str, tiers if isinstance(tiers, list | tuple) else [tiers]))
        if constraints and tiers:
            raise UserError("Give the learner tiers or constraints of your own, not both.")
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
        return bool(re.fullmatch(r"hw(\d+|\.given|\.tiers)", variant))

    @classmethod
    def describe_variant(cls, variant: str) -> str:
        named = {WITH_TIERS: "tiers", "hw.given": "your constraints"}
        return named.get(variant, f"{variant.removeprefix('hw')} constraints")

    @property
    def settings(self) -> dict[str, Any]:
        if self.given:
            return {"variance": self.chosen.variance, "constraints": self.given}
        return asdict(self.chosen) | {"accuracy": list(self.chosen.accuracy)}

    def settings_of(self, variant: str) -> dict[str, Any]:
        """With the size that it reached, which is less if it ran out of constraints."""
        grammar, size = self.grammar_of(variant)
        reached: dict[str, Any] = {"size": size}
        if variant == WITH_TIERS:
            reached |= {"tiers": grammar.projections, "tiers_given": self.tiers}
        return self.settings | reached

    def grammar_of(self, variant: str) -> tuple[Grammar, int]:
        """The grammar, and how many of its constraints the variant has."""
        if variant == WITH_TIERS and self.tiered:
            return self.tiered, len(self.tiered.constraints)
        return self.grammar, len(self.grammar.stage(self.sizes[variant]).weights)

    def check(self, language: Language, variant: str) -> None:
        if language.chart is None and not self.given:
            raise NotApplicable("It needs a feature chart.")
        super().check(language, variant)
        if variant == WITH_TIERS:
            try:
                parse_tiers(self.tiers, language.encoding(self.syllabified))
            except UserError as error:
                raise NotApplicable(str(error)) from error

    def record(self) -> dict[str, Any]:
        return {"plain": self.grammar.record(), "tiered": self.tiered and self.tiered.record()}

    def _restore(self, record: dict[str, Any]) -> None:
        self.grammar = Grammar.from_record(record["plain"], self.encoding)
        self.tiered = record["tiered"] and Grammar.from_record(record["tiered"], self.encoding)

    def _fit(self, progress: Progress) -> None:
        if not self.given:
            self._learn(progress)
            return
        try:
            self.grammar = fit_constraints(self.encoding, self.given, self.chosen.variance)
        except UserError as error:  # such as [+rhyme] in a grammar without syllables
            raise NotApplicable(str(error)) from error

    def _learn(self, progress: Progress) -> None:
        largest = replace(self.chosen, size=max(self.sizes.values()))
        first = 1 - SHARE_OF_TIERS if WITH_TIERS in self.variants else 1
        self.grammar = learn(self.encoding, largest, lambda s, doing: progress(first * s, doing))
        if WITH_TIERS in self.variants:
            progress(first, "Finding tiers")
            notation = self.tiers or find_tiers(self.language.encoding(False))
            self.tiered = add_tiers(
                self.grammar,
                parse_tiers(notation, self.encoding),
                self.chosen,
                lambda share, doing: progress(first + SHARE_OF_TIERS * share, doing),
            )

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        harmonies = self.grammar.harmonies(words, list(self.sizes.values()))
        predictions = dict(zip(self.sizes, harmonies, strict=True))
        if self.tiered:
            (predictions[WITH_TIERS],) = self.tiered.harmonies(words, [None])
        return predictions

    def _explain(self, word: Word) -> list[Table]:
        """By the largest grammar asked for: one from the cache may have gone on further."""
        sizes = [self.sizes[variant] for variant in self.variants if variant != WITH_TIERS]
        tables = [self.grammar.explain(word, max(sizes))] if sizes else []
        if self.tiered and WITH_TIERS in self.variants:
            tables.append(self.tiered.explain(word))
        return tables


def grammar_sizes(size: int, given: Sequence[str]) -> dict[str, int]:
    """The variants that one run yields, and how many constraints each has off the tiers."""
    if given:
        return {"hw.given": len(given)}
    return {f"hw{stage}": stage for stage in (*SIZES, size) if stage <= size} | {WITH_TIERS: size}
