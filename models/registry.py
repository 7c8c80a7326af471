"""The bundled models by name, and the one way to run them.

A model's name is its variant and its syllabification: `bigram:syl`, `vl.uni:unsyl`. Importing
this module and listing names loads neither numpy nor any family.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from wordlikeness.models import __version__
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.settings import SIZES
from wordlikeness.models.phonology.errors import NotApplicable

if TYPE_CHECKING:
    from wordlikeness.models.base import Model, Progress, Table
    from wordlikeness.models.phonology.language import Language
    from wordlikeness.models.phonology.lexicon import Word

Settings = Mapping[str, Mapping[str, Any]]
"""Constructor keywords by family, such as {"gnm": {"edge_cost": 1.0}}."""


@dataclass(frozen=True)
class Family:
    """`path` is the class, as "module:Class". A `slow` family takes seconds or more to fit."""

    name: str
    path: str
    variants: tuple[str, ...]
    syllabifications: tuple[str, ...] = ("syl", "unsyl")
    slow: bool = False

    @property
    def model_names(self) -> list[str]:
        return [f"{variant}:{how}" for variant in self.variants for how in self.syllabifications]

    def load(self) -> type[Model]:
        """The class, which also holds the family's `title`, `description` and `citation`."""
        model_class: type[Model] = resolve_name(f"wordlikeness.models.families.{self.path}")
        return model_class


LEARNED = tuple(f"hw{size}" for size in SIZES)
FAMILIES = (
    Family("bigram", "bigram:Bigram", ("bigram",)),
    Family("coleman", "coleman:SyllabicParser", ("coleman",), ("syl",)),
    Family("albright", "albright:FeaturalBigram", ("albright", "albright.joint")),
    Family("hw", "learner.model:PhonotacticLearner", LEARNED, slow=True),
    Family("vl", "vl:PositionalProbability", ("vl.uni", "vl.bi")),
    Family("gnm", "gnm:Neighbourhood", ("gnm.fig", "gnm.oral", "gnm.writ", "gnm.lin")),
    Family("neighbours", "neighbours:NeighbourCount", ("neighbours",), ("unsyl",)),
    Family("featural-trigram", "trigram:FeaturalTrigram", ("featural-trigram",), slow=True),
)  # fmt: skip
# The dashboard also has grammars of other sizes, and of constraints that a researcher gave.
_ANY_GRAMMAR = re.compile(r"hw(\d+|\.given):(un)?syl")


@dataclass(frozen=True)
class Result:
    """Plain values throughout, so `Result(**json.loads(json.dumps(asdict(result))))` is equal."""

    predictions: dict[str, list[float]]  # by model name, in the order of the words
    left_out: dict[str, str]  # by model name, the reason
    provenance: dict[str, Any]  # version, lexicon, chart, settings (by model name), notes


@dataclass(frozen=True)
class Explanation:
    """Why the models in `predictions`, which share one fit, score a word as they do."""

    title: str
    predictions: dict[str, float]
    tables: list[Table]


def model_names(*, slow: bool | None = None) -> list[str]:
    """All names, or only those of the slow or of the quick families."""
    return [n for family in FAMILIES if slow in (None, family.slow) for n in family.model_names]


def is_bundled(name: str) -> bool:
    return name in model_names() or bool(_ANY_GRAMMAR.fullmatch(name))


def family_of(name: str) -> Family:
    first = resolve_names(["hw" if _ANY_GRAMMAR.fullmatch(name) else name])[0]
    return next(family for family in FAMILIES if first in family.model_names)


def family_names(names: Iterable[str]) -> dict[str, str]:
    """Each model's family. A model from outside is a family of its own."""
    return {name: family_of(name).name if is_bundled(name) else name for name in names}


def resolve_names(names: Sequence[str] | None) -> list[str]:
    """Full names, each once. None at all means all; `vl.uni` or `gnm` means each of its kind."""
    resolved: list[str] = []
    for name in names or ():
        wanted = name.strip().lower()
        matches = [n for n in model_names() if wanted in (n, n.partition(":")[0])] or [
            n for family in FAMILIES if family.name == wanted for n in family.model_names
        ]
        if not matches:
            raise UserError(f"There is no model {name}. Choose from {', '.join(model_names())}.")
        resolved += matches
    return list(dict.fromkeys(resolved)) or model_names()


def predict(
    language: Language,
    words: Sequence[Word],
    names: Sequence[str] | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Result:
    """Train the named models on `language` and score `words`.

    A model that cannot apply is left out with its reason, and the others run. A segment outside
    the language's inventory raises UnknownSegments before any training.
    """
    wanted = resolve_names(names)
    language.check_words(words)
    predictions: dict[str, list[float]] = {}
    used: dict[str, dict[str, Any]] = {}
    left_out: dict[str, str] = {}
    for model, how, report in _fitted(language, wanted, settings or {}, progress, left_out):
        with threadpool_limits(1):
            by_variant = model.predict(words, report)
        for variant in model.variants:
            predictions[f"{variant}:{how}"] = by_variant[variant].tolist()
            used[f"{variant}:{how}"] = model.settings
    if progress:
        progress(1.0, "Done")
    return Result(
        {name: predictions[name] for name in wanted if name in predictions},
        {name: left_out[name] for name in wanted if name in left_out},
        provenance(language, used),
    )


def provenance(language: Language, settings: dict[str, dict[str, Any]]) -> dict[str, Any]:
    lexicon, chart = language.lexicon, language.chart
    return {
        "version": __version__,
        "lexicon": {"name": lexicon.name, "fingerprint": lexicon.fingerprint},
        "chart": {"name": chart.name, "fingerprint": chart.fingerprint} if chart else None,
        "settings": settings,
        "notes": list(language.notes),
    }


def explain(
    language: Language,
    word: Word,
    names: Sequence[str] | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> list[Explanation]:
    """The "why" of one word, from each of the named models that applies."""
    language.check_words([word])
    return [
        Explanation(
            model.title,
            {f"{v}:{how}": float(values[0]) for v, values in model.predict([word]).items()},
            model.explain(word),
        )
        for model, how, _ in _fitted(language, resolve_names(names), settings or {}, progress, {})
    ]


def _fitted(
    language: Language,
    wanted: Sequence[str],
    settings: Settings,
    progress: Progress | None,
    left_out: dict[str, str],
) -> Iterator[tuple[Model, str, Progress]]:
    """Fit each family once for each syllabification, noting in `left_out` what cannot apply.

    Yields the model, its syllabification and the callback for the progress of its predictions.
    """
    if unknown := set(settings) - {family.name for family in FAMILIES}:
        raise UserError(f"There is no model family {', '.join(sorted(unknown))}.")
    fits = [
        (family, how, variants)
        for family in FAMILIES
        for how in family.syllabifications
        if (variants := [v for v in family.variants if f"{v}:{how}" in wanted])
    ]
    # Rough costs of training and of scoring, which only pace the progress bar.
    total = sum(51 if family.slow else 2 for family, _, _ in fits)
    done = 0
    for family, how, variants in fits:
        cost = 50 if family.slow else 1
        training = _part(progress, done / total, cost / total)
        scoring = _part(progress, (done + cost) / total, 1 / total)
        done += cost + 1
        training(0.0, f"Training {family.name}:{how}")
        model = _fit(language, family, how, variants, settings, training, left_out)
        if model:
            yield model, how, scoring


def _fit(
    language: Language,
    family: Family,
    how: str,
    variants: list[str],
    settings: Settings,
    progress: Progress,
    left_out: dict[str, str],
) -> Model | None:
    model_class, syllabified = family.load(), how == "syl"
    chosen = dict(settings.get(family.name, {}))
    try:
        model = model_class(syllabified=syllabified, variants=variants, **chosen)
    except TypeError as error:
        raise UserError(f"The settings of {family.name} are wrong: {error}") from error
    for variant in variants:
        try:
            model.check(language, variant)
        except NotApplicable as reason:
            left_out[f"{variant}:{how}"] = str(reason)
    variants = [variant for variant in variants if f"{variant}:{how}" not in left_out]
    if not variants:
        return None

    # The next words for the same language, or a "why", need no second training.
    request, latest = language.fitted.get((family.name, syllabified), (None, model))
    if request != (variants, chosen):
        latest = model_class(syllabified=syllabified, variants=variants, **chosen)
        try:
            # These matrices are small: more threads spend CPU time and change the rounding.
            with threadpool_limits(1):
                latest.fit(language, progress)
        except NotApplicable as reason:
            left_out.update({f"{variant}:{how}": str(reason) for variant in variants})
            return None
        language.fitted[family.name, syllabified] = ((variants, chosen), latest)
    fitted: Model = latest
    return fitted


def _part(progress: Progress | None, start: float, width: float) -> Callable[[float, str], None]:
    def report(share: float, activity: str) -> None:
        if progress:
            progress(min(1.0, start + width * share), activity)

    return report
