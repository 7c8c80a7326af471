"""Why the models score one word as they do."""

from dataclasses import asdict, dataclass
from typing import Any

from wordlikeness.db.tables import JobRequest
from wordlikeness.modelling.setup import Modelling
from wordlikeness.modelling.training import explain_job, request_scoring, request_stored_fits
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.syllabifier import Syllable


@dataclass(frozen=True)
class ExplainedWord:
    word: Word
    syllables: list[Syllable]
    explanations: list[dict[str, Any]]  # each is an `Explanation`
    jobs: dict[str, JobRequest]


def explain(modelling: Modelling, word: Word) -> ExplainedWord:
    said = " ".join(word)
    jobs = request_scoring(modelling, explain_job, [said], purpose=said)
    found = [part for job in jobs.values() if job.result for part in job.result["explanations"]]
    for label, stored in request_stored_fits(modelling).items():
        jobs[label], fit = stored.job, stored.restore()
        if explanation := fit and fit.explain(word):
            found.append(asdict(explanation))
    language = modelling.language
    syllables = language.syllabifier.syllabify(word) if language.has_vowels else []
    return ExplainedWord(word, syllables, found, jobs)
