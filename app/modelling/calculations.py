"""Words that a researcher gave the calculator. The latest few lists are kept."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Calculation, Researcher, StoredLexicon, Study
from wordlikeness.design.definition import Item
from wordlikeness.design.drafts import draft_definition
from wordlikeness.modelling.lexicons import language_of
from wordlikeness.readers.spelling import load_english_orthography
from wordlikeness.readers.words import Choices, OnlySpelling, WordList, read_word_list
from wordlikeness.studies.manage import create_study, free_slug

KEPT = 30


def calculations_of(session: Session, researcher: Researcher) -> Sequence[Calculation]:
    own = select(Calculation).where(Calculation.owner_id == researcher.id)
    return session.scalars(own.order_by(Calculation.id.desc())).all()


def read_words(
    file: tuple[bytes, str], lexicon: StoredLexicon | None, choices: Choices | None = None
) -> WordList:
    """English spellings are taken too, since a page of suggestions comes before any score."""
    language = language_of(lexicon)
    try:
        return read_word_list(*file, choices, language.segments, "item", language.orthography)
    except OnlySpelling:
        if lexicon or not (english := load_english_orthography()):
            raise
        return read_word_list(*file, choices, language.segments, "item", english)


def add_calculation(
    session: Session,
    owner: Researcher,
    name: str,
    items: Sequence[Item],
    lexicon: StoredLexicon | None,
    notes: Sequence[str] = (),
) -> Calculation:
    with writing(session):
        old = [found.id for found in calculations_of(session, owner)[KEPT - 1 :]]
        session.execute(delete(Calculation).where(Calculation.id.in_(old)))
        fields: list[dict[str, Any]] = [item.model_dump() for item in items]
        added = Calculation(owner_id=owner.id, name=name, items=fields, lexicon=lexicon)
        added.notes = " ".join(notes)
        session.add(added)
    return added


def items_in(calculation: Calculation) -> list[Item]:
    return [Item.model_validate(item) for item in calculation.items]


def create_study_from(
    session: Session, owner: Researcher, calculation: Calculation, task: str
) -> Study:
    definition = draft_definition("Made-up words", items_in(calculation), task)
    study = create_study(session, free_slug(session, "words"), definition, owner)
    with writing(session):
        study.lexicon_id, study.model_options = calculation.lexicon_id, calculation.model_options
    return study
