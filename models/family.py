"""Which model families there are: ours, those that other packages add, and a call's own."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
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
    source: str = ""  # a fingerprint of a plug-in's code, as it was imported
    draft: type[Model] | None = None  # a class given to one call; nothing of it is kept

    @property
    def edition(self) -> str:
        """What a plug-in's results are kept under, so that an edit or an upgrade runs again."""
        return self.package + self.source

    def load(self) -> type[Model]:
        model_class: type[Model] = self.draft or resolve_name(self.path)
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
            family = replace(family, source=_fingerprint_package(entry.module))
        except (Exception, SystemExit) as error:  # importing it runs another package's code
            found.broken[family.name] = family.describe_fault(error)
        else:
            found.working.append(family)
    return found


_drafts = ContextVar[tuple[Family, ...]]("drafts", default=())


@contextmanager
def drafts_added(classes: Iterable[type[Model]]) -> Iterator[dict[type[Model], str]]:
    """Make each class a family for the time being, and yield the families' names.

    Its faults are not contained, since its author wants the traceback.
    """
    names, drafts = {}, list[Family]()
    installed = {family.path: family for family in all_families()}
    for model_class in dict.fromkeys(classes):
        path = f"{model_class.__module__}:{model_class.__qualname__}"
        family = installed.get(path)
        if not (family and family.load() is model_class):
            first_variant = next(iter(getattr(model_class, "all_variants", ())), "")
            family = Family(str(first_variant), path, draft=model_class)
            try:
                _check_plug_in(family, [*installed.values(), *drafts])
            except (TypeError, ValueError) as error:
                raise UserError(f"{model_class.__name__} cannot be used: {error}.") from error
            drafts.append(family)
        names[model_class] = family.name
    token = _drafts.set(tuple(drafts))
    try:
        yield names
    finally:
        _drafts.reset(token)


def all_families() -> list[Family]:
    return [*BUNDLED, *_drafts.get(), *find_plug_ins().working]


def families_to_try(name: str) -> Iterator[Family]:
    """Those that a model's or family's name may belong to. Plug-ins are sought only if need be."""
    yield from (family for family in BUNDLED if name.startswith(family.name))
    yield from _drafts.get()
    yield from find_plug_ins().working


def _fingerprint_package(module: str) -> str:
    """Of the source of the whole top-level package that holds `module`."""
    top = sys.modules[module.partition(".")[0]]
    folders = getattr(top, "__path__", ())
    paths = [path for folder in folders for path in Path(folder).rglob("*.py")]
    digest = hashlib.sha256()
    for path in sorted(paths or [Path(top.__file__ or "")]):
        if path.is_file():  # not so in a zip file
            digest.update(path.read_bytes())
    return digest.hexdigest()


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
            may_have_it = other not in BUNDLED or name.startswith(other.name)
            if may_have_it and (name == other.name or other.load().has_variant(name)):
                raise ValueError(f"the name {name} is taken")
    model_class()  # one that lacks a method fails here
