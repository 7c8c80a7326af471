"""One family fitted to one language, syllabified or not, and what it then says of words."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Self

from threadpoolctl import threadpool_limits

from wordlikeness.models import __version__
from wordlikeness.models.base import (
    Model,
    NotApplicable,
    Progress,
    StorableModel,
    Table,
    no_progress,
)
from wordlikeness.models.cache import ModelCache, cache_key
from wordlikeness.models.family import Family
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.records import pack_arrays, unpack_arrays


@dataclass(frozen=True)
class Result:
    """Plain values throughout, so `Result(**json.loads(json.dumps(asdict(result))))` is equal."""

    predictions: dict[str, list[float]]  # by model name, in the order of the words
    left_out: dict[str, str]  # by model name, the reason
    provenance: dict[str, Any]  # version, lexicon, chart, settings (by model name), notes

    @classmethod
    def joined(cls, results: Sequence["Result"], order: Sequence[str]) -> "Result":
        """Of results for the same words and language, the models that `order` names."""

        def gather(parts: Iterator[dict[str, Any]]) -> dict[str, Any]:
            by_model = {name: value for part in parts for name, value in part.items()}
            return {name: by_model[name] for name in order if name in by_model}

        settings = gather(result.provenance["settings"] for result in results)
        return cls(
            gather(result.predictions for result in results),
            gather(result.left_out for result in results),
            results[0].provenance | {"settings": settings} if results else {},
        )


@dataclass(frozen=True)
class Explanation:
    """Why the models in `predictions`, which share one fit, score a word as they do."""

    title: str
    predictions: dict[str, float]
    tables: list[Table]


@dataclass
class Fit:
    """A variant that cannot apply is left out with its reason. With none left, `model` is None."""

    language: Language
    family: Family
    syllabification: str
    variants: list[str]
    settings: Mapping[str, Any]
    cache: ModelCache | None = None
    model: Model | None = None
    left_out: dict[str, str] = field(default_factory=dict)  # by model name, the reason

    def train(self, progress: Progress = no_progress) -> Self:
        with self._leaving_out(self.variants):
            if model := self._applicable_model():
                # The next words for the same language, or a "why", need no second training.
                key = (self.family.name, model.syllabified)
                request = (self.family, model.variants, self.settings)
                # A draft may have been edited in place, or rest on a variable that has changed.
                if self.family.draft or self.language.fitted.get(key, [None])[0] != request:
                    # These matrices are small: more threads spend CPU time and change the rounding.
                    with threadpool_limits(1):
                        self.language.fitted[key] = (request, self._trained(model, progress))
                self.model = self.language.fitted[key][1]
        return self

    def record(self) -> dict[str, Any]:
        """What `restore` needs, in plain values. Only a `StorableModel` has anything to keep."""
        learned = (
            pack_arrays(self.model.record()) if isinstance(self.model, StorableModel) else None
        )
        return {"model": learned, "left_out": self.left_out}

    def restore(self, record: dict[str, Any]) -> Self:
        self.left_out = dict(record["left_out"])
        with self._leaving_out(self.variants):
            model = None if record["model"] is None else self._applicable_model()
            if isinstance(model, StorableModel):
                self.model = model.restore(self.language, unpack_arrays(record["model"]))
        return self

    def predict(self, words: Sequence[Word], progress: Progress = no_progress) -> Result:
        predictions, settings = {}, {}
        package = {"package": self.family.package} if self.family.package else {}
        if self.model:
            with self._leaving_out(self.variants), threadpool_limits(1):
                for variant, values in self.model.predict(words, progress).items():
                    settings[self._name(variant)] = package | self.model.settings_of(variant)
                    predictions[self._name(variant)] = values.tolist()
        return Result(predictions, self.left_out, _provenance(self.language, settings))

    def explain(self, word: Word) -> Explanation | None:
        if self.model:
            with self._leaving_out(self.variants):
                scores = self.model.predict([word])
                predictions = {self._name(variant): float(scores[variant][0]) for variant in scores}
                return Explanation(self.model.title, predictions, self.model.explain(word))
        return None

    def _trained(self, model: Model, progress: Progress) -> Model:
        """From the cache, where a fit of all the family's variants also serves for fewer."""
        if self.family.draft or not (self.cache and isinstance(model, StorableModel)):
            return model.fit(self.language, progress)
        whole = replace(self, variants=list(self.family.variants(self.settings)), left_out={})
        for kept in (self._new_model(list(model.variants)), whole._applicable_model()):
            assert isinstance(kept, StorableModel)
            if self.cache.restore(self._key(kept), kept, self.language):
                kept.variants = model.variants
                return kept
        self.cache.store(self._key(model), model.fit(self.language, progress))
        return model

    def _key(self, model: StorableModel) -> str:
        return cache_key(model, self.language, self.settings, self.family.edition)

    def _applicable_model(self) -> Model | None:
        """Untrained, with those of the variants that apply to the language."""
        model = self._new_model(self.variants)
        for variant in self.variants:
            with self._leaving_out([variant]):
                model.check(self.language, variant)
        usable = [variant for variant in self.variants if self._name(variant) not in self.left_out]
        return self._new_model(usable) if usable else None

    def _new_model(self, variants: list[str]) -> Model:
        syllabified = self.syllabification == "syl"
        with self.family.settings_checked():
            return self.family.load()(syllabified=syllabified, variants=variants, **self.settings)

    @contextmanager
    def _leaving_out(self, variants: Sequence[str]) -> Iterator[None]:
        try:
            with self.family.faults_contained():
                yield
        except NotApplicable as reason:
            for variant in variants:
                self.left_out.setdefault(self._name(variant), str(reason))

    def _name(self, variant: str) -> str:
        return f"{variant}:{self.syllabification}"


def _provenance(language: Language, settings: dict[str, dict[str, Any]]) -> dict[str, Any]:
    lexicon, chart = language.lexicon, language.chart
    return {
        "version": __version__,
        "lexicon": {"name": lexicon.name, "fingerprint": lexicon.fingerprint},
        "chart": {"name": chart.name, "fingerprint": chart.fingerprint} if chart else None,
        "settings": settings,
        "notes": list(language.notes),
    }
