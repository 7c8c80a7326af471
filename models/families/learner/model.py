"""The learner as a model family: `hw100` to `hw400` come from one run."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from wordlikeness.models.base import Model, Progress, Table
from wordlikeness.models.families.learner.learning import learn
from wordlikeness.models.families.learner.settings import SIZES, Settings
from wordlikeness.models.phonology.encoding import Floats
from wordlikeness.models.phonology.lexicon import Word


class PhonotacticLearner(Model):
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
    needs_chart = True

    def __init__(
        self, *, syllabified: bool = True, variants: Sequence[str] = (), **settings: Any
    ) -> None:
        super().__init__(syllabified=syllabified, variants=variants)
        self.sizes = [int(variant.removeprefix("hw")) for variant in self.variants]
        self.chosen = Settings(size=max(self.sizes), **settings)

    @property
    def settings(self) -> dict[str, Any]:
        chosen = asdict(self.chosen) | {"accuracy": list(self.chosen.accuracy)}
        return {name: value for name, value in chosen.items() if name != "size"}

    def _fit(self, progress: Progress) -> None:
        self.grammar = learn(self.encoding, self.chosen, progress)

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        return dict(zip(self.variants, self.grammar.harmonies(words, self.sizes), strict=True))

    def _explain(self, word: Word) -> list[Table]:
        return [self.grammar.explain(word)]
