"""Training the bundled English models into the cache, before anybody asks for them."""

import logging
import sys
import tempfile

from wordlikeness.jobs.worker import end_with, yield_processor
from wordlikeness.model_cache import trained_models
from wordlikeness.models import registry
from wordlikeness.models.base import StorableModel
from wordlikeness.models.cache import ModelCache
from wordlikeness.models.family import BUNDLED
from wordlikeness.models.phonology.english import english
from wordlikeness.models.phonology.language import Language

log = logging.getLogger(__name__)


def pretrain(language: Language, cache: ModelCache) -> None:
    """With the default settings. What is there already is only read."""
    try:
        cache.folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache.folder).close()
    except OSError as error:
        log.warning("Trained models cannot be kept: %s. Set WORDLIKENESS_CACHE.", error)
        return
    families = [family for family in BUNDLED if issubclass(family.load(), StorableModel)]
    names = [name for family in families for name in family.model_names()]
    for fit in registry.plan_fits(language, names, {}, cache):
        fit.train()


if __name__ == "__main__":
    end_with(int(sys.argv[1]))
    yield_processor(to_jobs_too=True)
    pretrain(english(), trained_models())
