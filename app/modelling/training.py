"""The jobs that train models. Their arguments hold all that their results depend on."""

from dataclasses import asdict
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.jobs.queue import Progress
from wordlikeness.modelling.lexicons import language_with_key
from wordlikeness.models import registry
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.learning import fit_constraints, learn
from wordlikeness.models.families.learner.settings import Settings


def predict_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    language = language_with_key(session, arguments["language"])
    words = [tuple(word.split()) for word in arguments["words"]]
    names, settings = arguments["models"], arguments["settings"]
    return asdict(registry.predict(language, words, names, settings, progress))


def explain_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    language = language_with_key(session, arguments["language"])
    word, names = tuple(arguments["word"].split()), arguments["models"]
    found = registry.explain(language, word, names, arguments["settings"], progress)
    return {"explanations": [asdict(explanation) for explanation in found]}


def grammar_job(session: Session, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """A grammar depends on no items, so every study with this lexicon shares it."""
    language = language_with_key(session, arguments["language"])
    settings = Settings(**arguments["settings"])
    try:
        encoding = language.encoding(arguments["syllabified"])
        if arguments["constraints"]:
            grammar = fit_constraints(encoding, arguments["constraints"], settings.variance)
        else:
            grammar = learn(encoding, settings, progress)
    except UserError as reason:  # such as [+rhyme] in a grammar without syllables
        return {"left_out": str(reason)}
    return {"grammar": grammar.record()}
