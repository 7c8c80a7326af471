"""Adding and replacing a study's pictures. Serving the survey never imports this."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import is_frozen
from wordlikeness.db.tables import Picture, ReplacedPicture, Study
from wordlikeness.db.versions import begin_version
from wordlikeness.design.parts import find_repeats
from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import refuse_problems
from wordlikeness.readers.picture import CleanPicture, read_picture
from wordlikeness.studies.pictures import name_picture, pictures_of


def store_pictures(session: Session, study: Study, files: Sequence[tuple[str, bytes]]) -> list[str]:
    """Store all the files or none. Each takes the place of any of its name, whatever its ending.

    Once people have taken part, a changed picture begins a new version of the study: the old one
    is kept, and the answers to it leave the results. Returns the names of those pictures.
    """
    pictures = _read_all(files)
    with writing(session):
        lock(session, study)
        stored = pictures_of(session, study) if is_frozen(session, study) else {}
        replaced = [n for n in pictures if n in stored and stored[n].content != pictures[n].content]
        if replaced:
            last = {"study_id": study.id, "version": study.version}
            begin_version(session, study)
            session.flush()
            session.add_all(
                ReplacedPicture(name=name, content=stored[name].content, **last)
                for name in replaced
            )
        for name, picture in pictures.items():
            session.merge(Picture(study_id=study.id, name=name, **picture._asdict()))
    return replaced


def set_answers_counted(session: Session, picture: ReplacedPicture, counted: bool) -> None:
    """Decide whether the answers to a replaced picture enter the results."""
    with writing(session):
        picture.answers_count = counted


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
