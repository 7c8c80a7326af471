"""Phonotactic models: numpy and scipy, no Flask, no SQL.

To add a family, subclass `Model` and name it in the entry point group `wordlikeness.models`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wordlikeness.models.base import Model, NotApplicable, StorableModel, Table

__all__ = ["Model", "NotApplicable", "StorableModel", "Table"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """They need numpy, which serving a participant should not load."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.base"), name)
