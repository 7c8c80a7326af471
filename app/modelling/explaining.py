"""Why the models score one word as they do."""

from dataclasses import asdict, dataclass
from typing import Any

from wordlikeness.db.tables import JobRequest
from wordlikeness.modelling.setup import SYLLABIFICATIONS, Modelling, grammar_label
from wordlikeness.models.families.learner.model import PhonotacticLearner
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.models.phonology.syllabifier import Syllable
from wordlikeness.models.registry import Explanation


@dataclass(frozen=True)
class Why:
    word: Word
    syllables: list[Syllable]
    explanations: list[dict[str, Any]]  # each is an `Explanation`
    jobs: dict[str, JobRequest]


def explain(modelling: Modelling, word: Word) -> Why:
    jobs, sizes = modelling.explanation_jobs(word), modelling.grammar_sizes
    found = [part for job in jobs.values() if job.result for part in job.result["explanations"]]
    for how in SYLLABIFICATIONS:
        jobs[grammar_label(how)] = modelling.grammar_job(how)
        if grammar := modelling.grammar(how):
            harmonies = zip(sizes, grammar.harmonies([word], list(sizes.values())), strict=True)
            predictions = {f"{variant}:{how}": float(values[0]) for variant, values in harmonies}
            tables = [grammar.explain(word)]
            found.append(asdict(Explanation(PhonotacticLearner.title, predictions, tables)))
    language = modelling.language
    syllables = language.syllabifier.syllabify(word) if language.has_vowels else []
    return Why(word, syllables, found, jobs)
