"""The models by name, and the one way to run them.

A model's name is its variant and its syllabification: `bigram:syl`, `vl.uni:unsyl`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from wordlikeness.models.base import Progress, no_progress
from wordlikeness.models.cache import ModelCache
from wordlikeness.models.errors import UserError
from wordlikeness.models.family import (
    SYLLABIFICATIONS,
    Family,
    all_families,
    families_to_try,
    find_plug_ins,
)
from wordlikeness.models.fit import Explanation, Fit, Result
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word

Settings = Mapping[str, Mapping[str, Any]]
"""Constructor keywords by family, such as {"gnm": {"edge_cost": 1.0}}."""

SLOW_TRAINING_COST = 50  # against 1 for any other step; it only paces the progress bar


def model_names(settings: Settings | None = None, *, slow: bool | None = None) -> list[str]:
    """All names, or only those of the slow or of the quick families."""
    families = [family for family in all_families() if slow in (None, family.load().slow)]
    return [name for f in families for name in f.model_names((settings or {}).get(f.name))]


def is_installed(name: str) -> bool:
    """Whether a family here makes this model, so that its predictions were not uploaded."""
    return any(family.has_model(name) for family in families_to_try(name))


def family_of(name: str) -> Family:
    """The family that has this name, or a model of this name."""
    for family in families_to_try(name):
        if name == family.name or family.has_model(name):
            return family
    raise UserError(find_plug_ins().broken.get(name) or f"There is no model family {name}.")


def family_names(names: Iterable[str]) -> dict[str, str]:
    """Each model's family. A model from outside is a family of its own."""
    return {name: family_of(name).name if is_installed(name) else name for name in names}


def describe_model(name: str) -> str:
    """A name for readers: “Phonotactic Learner, 100 constraints, syllabified”.

    A model from outside has only the name that it came with.
    """
    if not is_installed(name):
        return name
    model_class, (variant, _, form) = family_of(name).load(), name.rpartition(":")
    parts = [model_class.title, model_class.describe_variant(variant)]
    if len(model_class.syllabifications) > 1:
        parts.append(SYLLABIFICATIONS[form])
    return ", ".join(filter(None, parts))


def resolve_names(names: Sequence[str] | None, settings: Settings | None = None) -> list[str]:
    """Full names, each once. None at all means all; `vl.uni` or `gnm` means each of its kind."""
    resolved = [full for name in names or () for full in _resolve(name, settings or {})]
    return list(dict.fromkeys(resolved)) or model_names(settings)


def predict(
    language: Language,
    words: Sequence[Word],
    names: Sequence[str] | None = None,
    settings: Settings | None = None,
    progress: Progress = no_progress,
    cache: ModelCache | None = None,
) -> Result:
    """Train the named models on `language`, or take them from `cache`, and score `words`.

    A model that cannot apply is left out with its reason, and the others run. A segment outside
    the language's inventory raises UnknownSegments before any training.
    """
    wanted = resolve_names(names, settings)
    language.check_words(words)
    fits = plan_fits(language, wanted, settings or {}, cache)
    results = [fit.predict(words, scoring) for fit, scoring in train_each(fits, progress)]
    result = Result.joined(results, wanted)
    if not names:
        result.left_out.update(find_plug_ins().broken)
    return result


def explain(
    language: Language,
    word: Word,
    names: Sequence[str] | None = None,
    settings: Settings | None = None,
    progress: Progress = no_progress,
    cache: ModelCache | None = None,
) -> list[Explanation]:
    """The "why" of one word, from each of the named models that applies."""
    language.check_words([word])
    fits = plan_fits(language, resolve_names(names, settings), settings or {}, cache)
    return [found for fit, _ in train_each(fits, progress) if (found := fit.explain(word))]


def plan_fits(
    language: Language, names: Sequence[str], settings: Settings, cache: ModelCache | None = None
) -> list[Fit]:
    """What these models need: a fit for each family and syllabification, not yet trained."""
    for name in settings:
        if (family := family_of(name)).name != name:
            raise UserError(f"Settings belong to a family: write {family.name}, not {name}.")
    fits = []
    for family in dict.fromkeys(map(family_of, names)):
        chosen = dict(settings.get(family.name, {}))
        for form in family.load().syllabifications:
            if variants := [v for v in family.variants(chosen) if f"{v}:{form}" in names]:
                fits.append(Fit(language, family, form, variants, chosen, cache))
    return fits


def train_each(fits: Sequence[Fit], progress: Progress) -> Iterator[tuple[Fit, Progress]]:
    """Each fit once it is trained, with the callback for the progress of its scoring.

    Progress is reported after every fit, so a cancellation that a plug-in swallows still comes.
    """
    costs = [SLOW_TRAINING_COST if fit.family.load().slow else 1 for fit in fits]
    total, done = sum(costs) + len(fits), 0

    def part(start: int, width: int) -> Progress:
        return lambda share, activity: progress((start + width * min(share, 1)) / total, activity)

    for fit, cost in zip(fits, costs, strict=True):
        title = f"{fit.family.load().title}, {SYLLABIFICATIONS[fit.syllabification]}"
        progress(done / total, f"Training: {title}")
        fit.train(part(done, cost))
        progress((done + cost) / total, f"Scoring: {title}")
        yield fit, part(done + cost, 1)
        done += cost + 1
    progress(1.0, "Done")


def _resolve(name: str, settings: Settings) -> list[str]:
    wanted = name.strip().lower()
    for family in families_to_try(wanted):
        offered = family.model_names(settings.get(family.name))
        matches = [full for full in offered if wanted in (full, full.partition(":")[0])]
        if matches or wanted == family.name:
            return matches or offered
    broken = find_plug_ins().broken
    choices = f"There is no model {name}. Choose from {', '.join(model_names(settings))}."
    raise UserError(broken.get(wanted.partition(":")[0]) or "\n".join([choices, *broken.values()]))
