"""Matching the pictures that a study names with those stored. `picture_edits` changes them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.tables import Picture, Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.media import (
    PICTURE_ENDINGS,
    is_sound,
    list_text_files,
    list_trial_pictures,
    without_ending,
)

PICTURE_TYPE = "image/webp"


def name_picture(file_name: str) -> str:
    return without_ending(file_name, PICTURE_ENDINGS)


def pictures_of(session: Session, study: Study) -> dict[str, Picture]:
    stored = select(Picture).filter_by(study_id=study.id).order_by(Picture.name)
    return {picture.name: picture for picture in session.scalars(stored)}


def find_picture(session: Session, study: Study, name: str) -> Picture | None:
    return session.get(Picture, (study.id, name_picture(name)))


def match_pictures(
    session: Session, study: Study, definition: StudyDefinition
) -> dict[str, Picture | None]:
    """Each picture that a trial or a text names."""
    stored = pictures_of(session, study)
    in_texts = [name for name in list_text_files(definition) if not is_sound(name)]
    wanted = [*list_trial_pictures(definition), *in_texts]
    return {name: stored.get(name_picture(name)) for name in wanted}
