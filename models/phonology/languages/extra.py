"""The libraries that only `wordlikeness[languages]` installs: one is large, the other GPL."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from wordlikeness.models.errors import UserError


class MissingExtra(UserError):
    def __str__(self) -> str:
        return "Ready languages are not installed. Run: pip install 'wordlikeness[languages]'"


def has_extra() -> bool:
    return find_spec("wordfreq") is not None


def import_extra(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError:
        raise MissingExtra from None
