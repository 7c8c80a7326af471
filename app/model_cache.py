"""Where pages, commands and Python keep the models that any of them has trained."""

from wordlikeness.models.cache import ModelCache
from wordlikeness.settings import cache_folder


def trained_models() -> ModelCache:
    return ModelCache(cache_folder() / "models")
