"""Collect non-word judgements and compare them with phonotactic models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wordlikeness.application import create_app

__all__ = ["create_app"]

# Each name's module is imported on first use, so that importing the package takes no time.
_MODULES = {"create_app": "application"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'wordlikeness' has no attribute '{name}'")
    return getattr(import_module(f"wordlikeness.{_MODULES[name]}"), name)
