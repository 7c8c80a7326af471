"""Which model families there are: ours, and those that other packages add."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any, NamedTuple

from wordlikeness.models.base import Model, NotApplicable
from wordlikeness.models.errors import UserError

ENTRY_POINT_GROUP = "wordlikeness.models"
SYLLABIFICATIONS = {"syl": "syllabified", "unsyl": "unsyllabified"}


@dataclass(frozen=True)
class Family:
    """A name for a class, which knows all the rest and is imported only when it is needed."""

    name: str
    path: str  # module:Class
    package: str = ""  # a plug-in's distribution and version

    def load(self) -> type[Model]:
        model_class: type[Model] = resolve_name(self.path)
        return model_class

    def variants(self, settings: Mapping[str, Any] | None = None) -> tuple[str, ...]:
        if not settings:
            return self.load().all_variants
        with self.settings_checked():
            return self.load().variants_for(settings)

    def model_names(self, settings: Mapping[str, Any] | None = None) -> list[str]:
        forms = self.load().syllabifications
        return [f"{variant}:{form}" for variant in self.variants(settings) for form in forms]

    def has_model(self, name: str) -> bool:
        """Whether it has this model with any settings."""
        variant, _, form = name.rpartition(":")
        return form in self.load().syllabifications and self.load().has_variant(variant)

    @contextmanager
    def settings_checked(self) -> Iterator[None]:
        """A setting that the class does not take is the user's mistake."""
        try:
            yield
        except TypeError as error:
            raise UserError(f"The settings of {self.name} are wrong: {error}") from error

    @contextmanager
    def faults_contained(self) -> Iterator[None]:
        """A fault in a plug-in leaves its own models out, and nothing more."""
        try:
            yield
        except Exception as error:
            if not self.package or isinstance(error, UserError):
                raise
            raise NotApplicable(self.describe_fault(error)) from error

    def describe_fault(self, error: BaseException) -> str:
        return (
            f"The plug-in {self.name}, from {self.package}, is broken "
            f"({type(error).__name__}: {error}). Update or uninstall that package."
        )


# Each one's variants begin with its name, so that naming a model imports no other family.
BUNDLED = tuple(
    Family(name, f"wordlikeness.models.families.{path}")
    for name, path in {
        "bigram": "bigram:Bigram",
        "coleman": "coleman:SyllabicParser",
        "albright": "albright:FeaturalBigram",
        "hw": "learner.model:PhonotacticLearner",
        "vl": "vl:PositionalProbability",
        "gnm": "gnm:Neighbourhood",
        "neighbours": "neighbours:NeighbourCount",
        "featural-trigram": "trigram:FeaturalTrigram",
    }.items()
)


class PlugIns(NamedTuple):
    working: list[Family]
    broken: dict[str, str]  # by name, what is wrong


@cache
def find_plug_ins() -> PlugIns:
    found = PlugIns([], {})
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        package = f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value
        family = Family(entry.name, entry.value, package)
        try:
            _check_plug_in(family, [*BUNDLED, *found.working])
        except (Exception, SystemExit) as error:  # importing it runs another package's code
            found.broken[family.name] = family.describe_fault(error)
        else:
            found.working.append(family)
    return found


def all_families() -> list[Family]:
    return [*BUNDLED, *find_plug_ins().working]


def families_to_try(name: str) -> Iterator[Family]:
    """Those that a model's or family's name may belong to. Plug-ins are sought only if need be."""
    yield from (family for family in BUNDLED if name.startswith(family.name))
    yield from find_plug_ins().working


def _check_plug_in(family: Family, others: list[Family]) -> None:
    model_class: Any = family.load()
    if not (isinstance(model_class, type) and issubclass(model_class, Model)):
        raise TypeError(f"{family.path} is not a subclass of wordlikeness.models.Model")
    needed = ("title", "description", "citation", "all_variants", "syllabifications")
    if lacking := [name for name in needed if not getattr(model_class, name, None)]:
        raise TypeError(f"its class has no {', '.join(lacking)}")
    if isinstance(model_class.all_variants, str):
        raise TypeError("all_variants must be a tuple of names")
    if not set(model_class.syllabifications) <= SYLLABIFICATIONS.keys():
        raise ValueError("syllabifications must be a tuple of syl, unsyl or both")
    for name in (family.name, *model_class.all_variants):
        if not re.fullmatch(r"[a-z][a-z0-9._-]*", name):
            raise ValueError(f"the name {name} must be lower-case letters, digits and . _ -")
        for other in others:
            may_have_it = bool(other.package) or name.startswith(other.name)
            if may_have_it and (name == other.name or other.load().has_variant(name)):
                raise ValueError(f"the name {name} is taken")
    model_class()  # one that lacks a method fails here
