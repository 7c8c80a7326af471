"""Adding and replacing a study's pictures. Serving the survey never imports this."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import is_frozen
from wordlikeness.db.tables import Picture, Study
from wordlikeness.design.parts import find_repeats, quote_names
from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import refuse_problems
from wordlikeness.readers.picture import CleanPicture, read_picture
from wordlikeness.studies.pictures import name_picture, pictures_of


def store_pictures(session: Session, study: Study, files: Sequence[tuple[str, bytes]]) -> None:
    """Store all the files or none. Each takes the place of any of its name, whatever its ending."""
    pictures = _read_all(files)
    with writing(session):
        lock(session, study)
        stored = pictures_of(session, study)
        changed = [n for n in pictures if n in stored and stored[n].content != pictures[n].content]
        if changed and is_frozen(session, study):
            raise UserError(
                f"People have taken part, so {quote_names(changed)} cannot be replaced. For a "
                "text, upload it under a new name and change the text."
            )
        for name, picture in pictures.items():
            session.merge(Picture(study_id=study.id, name=name, **picture._asdict()))


def _read_all(files: Sequence[tuple[str, bytes]]) -> dict[str, CleanPicture]:
    names = [name_picture(PurePosixPath(name.replace("\0", "")).name) for name, _ in files]
    problems = [f"{name}: several files have this name." for name in find_repeats(names)]
    pictures = {}
    for name, (file_name, content) in zip(names, files, strict=True):
        try:
            pictures[name] = read_picture(content)
        except UserError as error:
            problems.append(f"{file_name}: {error}.")
    refuse_problems("No picture was stored.", problems)
    return pictures
