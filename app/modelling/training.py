"""The jobs that train models, and asking for them. Their arguments hold all that they depend on."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.db.tables import JobRequest
from wordlikeness.jobs.queue import JobFunction, Progress, request_job
from wordlikeness.model_cache import trained_models
from wordlikeness.modelling.lexicons import language_key, language_with_key
from wordlikeness.modelling.setup import Modelling
from wordlikeness.models import registry
from wordlikeness.models.base import StorableModel
from wordlikeness.models.family import SYLLABIFICATIONS, Family, all_families
from wordlikeness.models.fit import Fit
from wordlikeness.models.phonology.language import Language


@dataclass
class StoredFit:
    job: JobRequest
    language: Language
    arguments: dict[str, Any]

    def restore(self) -> Fit | None:
        """None until the job is done."""
        if self.job.result is None:
            return None
        names, settings = self.arguments["models"], self.arguments["settings"]
        (fit,) = registry.plan_fits(self.language, names, settings)
        return fit.restore(self.job.result)


def request_scoring(
    modelling: Modelling, function: JobFunction, words: list[str], purpose: str = ""
) -> dict[str, JobRequest]:
    """Jobs that train on the lexicon and then take these words, by their labels.

    Our quick families share a job. Any other has its own, where it holds up no other.
    """
    batches: dict[str, list[Family]] = {}
    for family in all_families():
        if not issubclass(family.load(), StorableModel):
            alone = family.load().slow or family.package
            batches.setdefault(_write_label(family) if alone else "The quick models", []).append(
                family
            )
    return {
        label: request_job(
            modelling.session,
            modelling.subject,
            f"{label} {purpose}",
            function,
            _write_arguments(modelling, families) | {"words": words},
            slow=families[0].load().slow,
        )
        for label, families in batches.items()
    }


def request_stored_fits(modelling: Modelling) -> dict[str, StoredFit]:
    """Those of every family that can be stored, by their labels."""
    return {
        _write_label(family, form): request_stored_fit(modelling, family, form)
        for family in all_families()
        if issubclass(family.load(), StorableModel)
        for form in family.load().syllabifications
    }


def request_stored_fit(modelling: Modelling, family: Family, syllabification: str) -> StoredFit:
    """It depends on no items, so every study with this lexicon and these settings shares it."""
    arguments = _write_arguments(modelling, [family])
    arguments["models"] = [n for n in arguments["models"] if n.endswith(f":{syllabification}")]
    purpose = _write_label(family, syllabification)
    job = request_job(
        modelling.session, modelling.subject, purpose, train_job, arguments, slow=True
    )
    return StoredFit(job, modelling.language, arguments)


def predict_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    language = language_with_key(session, arguments["language"])
    words = [tuple(word.split()) for word in arguments["words"]]
    names, settings = arguments["models"], arguments["settings"]
    return asdict(registry.predict(language, words, names, settings, progress))


def explain_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    language = language_with_key(session, arguments["language"])
    word, names = tuple(arguments["words"][0].split()), arguments["models"]
    found = registry.explain(language, word, names, arguments["settings"], progress)
    return {"explanations": [asdict(explanation) for explanation in found]}


def train_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    language = language_with_key(session, arguments["language"])
    names, settings = arguments["models"], arguments["settings"]
    planned = registry.plan_fits(language, names, settings, trained_models())
    ((fit, _),) = registry.train_each(planned, progress)
    return fit.record()


def _write_arguments(modelling: Modelling, families: list[Family]) -> dict[str, Any]:
    settings = {family.name: modelling.options.settings.get(family.name, {}) for family in families}
    return {
        "language": language_key(modelling.lexicon),
        "models": [name for f in families for name in f.model_names(settings[f.name])],
        "settings": settings,
        "packages": [family.edition for family in families],
    }


def _write_label(family: Family, syllabification: str = "") -> str:
    label = family.load().label or f"{family.load().title} ({family.name})"
    return f"{label}, {SYLLABIFICATIONS[syllabification]}" if syllabification else label
