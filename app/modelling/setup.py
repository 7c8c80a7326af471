"""Some items, a lexicon and settings for the models: a study's, or the calculator's."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Calculation, StoredLexicon, Study
from wordlikeness.design.definition import Item
from wordlikeness.jobs.queue import withdraw_requests
from wordlikeness.modelling.calculations import items_in
from wordlikeness.modelling.lexicons import language_key, language_of
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.readers.segments import (
    Readings,
    Unknown,
    UnmappedSegments,
    read_transcriptions,
    words_of,
)
from wordlikeness.readers.spelling import spelling_of


@dataclass(frozen=True)
class ModelOptions:
    """What `model_options` holds."""

    mapping: dict[str, str] = field(default_factory=dict)  # of the items' segments
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by family
    # By spelling: the text, and its source if a researcher only accepted a suggestion.
    transcriptions: dict[str, list[str]] = field(default_factory=dict)


class Modelling:
    """What the models need to know of a study or a calculation, as it is stored now."""

    def __init__(self, session: Session, subject: Study | Calculation) -> None:
        self.session, self.subject, self.lexicon = session, subject, subject.lexicon
        self.options = ModelOptions(**subject.model_options)
        # The items are likely to be spelled as the lexicon was.
        of_lexicon = self.lexicon.options.get("mapping", {}) if self.lexicon else {}
        self.mapping: dict[str, str] = of_lexicon | self.options.mapping
        self.items: Sequence[Item] = (
            definition_of(subject).items if isinstance(subject, Study) else items_in(subject)
        )

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides the items, their words and the language."""
        items = self.subject.fingerprint if isinstance(self.subject, Study) else self.subject.items
        described = (items, language_key(self.lexicon), self.mapping, self.options.transcriptions)
        return hashlib.sha256(repr(described).encode()).hexdigest()

    @cached_property
    def language(self) -> Language:
        return language_of(self.lexicon)

    @property
    @cached(LRUCache(4), key=lambda self: self.fingerprint, condition=threading.Condition())
    def readings(self) -> Readings:
        """Raises a UserError if the items cannot be put into the language's segments."""
        return read_transcriptions(self._corrected_items, self.language, self.mapping)

    @cached_property
    def _corrected_items(self) -> list[Item]:
        saved = self.options.transcriptions
        return [
            item.model_copy(update={"transcription": saved[spelling_of(item)][0]})
            if not item.transcription.strip() and spelling_of(item) in saved
            else item
            for item in self.items
        ]

    @property
    def words(self) -> list[Word]:
        return self.readings.words

    @property
    def unknown(self) -> list[Unknown]:
        """The items' segments that the language lacks."""
        try:
            words_of(self._corrected_items, self.language, self.mapping)
        except UserError as error:
            return error.unknown if isinstance(error, UnmappedSegments) else []
        return []


def change_modelling(
    current: Modelling, lexicon: StoredLexicon | None, options: ModelOptions
) -> None:
    """With another lexicon the mapping goes, since it was into the former one's segments.

    So do transcriptions that were only accepted. What a researcher typed is kept.
    """
    session, subject = current.session, current.subject
    if lexicon is not current.lexicon:
        typed = {word: saved for word, saved in options.transcriptions.items() if not saved[1]}
        options = replace(options, mapping={}, transcriptions=typed)
    with writing(session):
        lock(session, subject)
        if (subject.lexicon, ModelOptions(**subject.model_options)) != (
            current.lexicon,
            current.options,
        ):
            raise UserError("Someone else saved these settings at the same moment. Save again.")
        subject.lexicon, subject.model_options = lexicon, asdict(options)
        withdraw_requests(session, subject)
