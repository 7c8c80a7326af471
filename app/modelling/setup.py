"""Some items, a lexicon and settings for the models: a study's, or the calculator's."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Calculation, JobRequest, StoredLexicon, Study
from wordlikeness.design.definition import Item
from wordlikeness.jobs.queue import request_job, withdraw_requests
from wordlikeness.modelling import training
from wordlikeness.modelling.calculations import items_in
from wordlikeness.modelling.lexicons import language_key, language_of
from wordlikeness.models import registry
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.grammar import Grammar
from wordlikeness.models.families.learner.learning import parse_all
from wordlikeness.models.families.learner.settings import SIZES, Settings
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.readers.segments import Unknown, UnmappedSegments, words_of

SYLLABIFICATIONS = {"syl": "syllabified", "unsyl": "unsyllabified"}
LEARNER = "hw"
# The families that are trained for each set of words, as one job for each label.
GROUPS = {"The quick models": registry.model_names(slow=False)} | {
    f"The model {family.name}": family.model_names
    for family in registry.FAMILIES
    if family.slow and family.name != LEARNER
}


@dataclass(frozen=True)
class ModelOptions:
    """What `model_options` holds."""

    mapping: dict[str, str] = field(default_factory=dict)  # of the items' segments
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by family
    learner: dict[str, Any] = field(default_factory=dict)
    constraints: list[str] = field(default_factory=list)  # if given, only weights are learned


class Modelling:
    def __init__(self, session: Session, subject: Study | Calculation) -> None:
        self.session, self.subject, self.lexicon = session, subject, subject.lexicon
        self.options = ModelOptions(**subject.model_options)
        # The items are likely to be spelled as the lexicon was.
        of_lexicon = self.lexicon.options["mapping"] if self.lexicon else {}
        self.mapping: dict[str, str] = of_lexicon | self.options.mapping
        self.learner = Settings(**self.options.learner)
        self.items: Sequence[Item] = (
            definition_of(subject).items if isinstance(subject, Study) else items_in(subject)
        )

    @cached_property
    def language(self) -> Language:
        return language_of(self.lexicon)

    @cached_property
    def words(self) -> list[Word]:
        """Raises a UserError if the items cannot be put into the language's segments."""
        return words_of(self.items, self.language, self.mapping)

    @property
    def unknown(self) -> list[Unknown]:
        """The items' segments that the language lacks."""
        try:
            words_of(self.items, self.language, self.mapping)
        except UserError as error:
            return error.unknown if isinstance(error, UnmappedSegments) else []
        return []

    @property
    def grammar_sizes(self) -> dict[str, int]:
        """The learner's variants, and how many constraints each has."""
        if given := self.options.constraints:
            return {f"{LEARNER}.given": len(given)}
        sizes = [size for size in SIZES if size < self.learner.size] + [self.learner.size]
        return {f"{LEARNER}{size}": size for size in sizes}

    def prediction_jobs(self) -> dict[str, JobRequest]:
        return self._jobs(training.predict_job, words=[" ".join(word) for word in self.words])

    def explanation_jobs(self, word: Word) -> dict[str, JobRequest]:
        return self._jobs(training.explain_job, word=" ".join(word))

    def grammar_job(self, how: str) -> JobRequest:
        arguments = {
            "language": language_key(self.lexicon),
            "syllabified": how == "syl",
            "settings": asdict(self.learner),
            "constraints": self.options.constraints,
        }
        return request_job(
            self.session,
            self.subject,
            grammar_label(how),
            training.grammar_job,
            arguments,
            slow=True,
        )

    def grammar(self, how: str) -> Grammar | None:
        """None while it is being learned, or if the learner does not apply."""
        record = (self.grammar_job(how).result or {}).get("grammar")
        return Grammar.from_record(record, self.language.encoding(how == "syl")) if record else None

    def _jobs(self, function: Any, **words: Any) -> dict[str, JobRequest]:
        jobs = {}
        for label, names in GROUPS.items():
            families = {registry.family_of(name).name for name in names}
            settings = {f: chosen for f, chosen in self.options.settings.items() if f in families}
            arguments = {
                "language": language_key(self.lexicon),
                "models": names,
                "settings": settings,
            }
            slow = any(registry.family_of(name).slow for name in names)
            purpose = f"{label} {words.get('word', '')}"
            jobs[label] = request_job(
                self.session, self.subject, purpose, function, arguments | words, slow=slow
            )
        return jobs


def change_modelling(
    session: Session,
    subject: Study | Calculation,
    lexicon: StoredLexicon | None,
    options: ModelOptions,
) -> None:
    """With another lexicon the mapping goes, since it was into the former one's segments."""
    if lexicon is not subject.lexicon:
        options = replace(options, mapping={})
    Settings(**options.learner)
    for family in registry.FAMILIES:
        family.load()(**options.settings.get(family.name, {}))
    if options.constraints:
        language = language_of(lexicon)
        parse_all(options.constraints, language.encoding(language.has_vowels))
    with writing(session):
        subject.lexicon, subject.model_options = lexicon, asdict(options)
        withdraw_requests(session, subject)


def grammar_label(how: str) -> str:
    return f"The learner, {SYLLABIFICATIONS[how]}"
