"""A study's versions. A new one begins when a wording or picture changes after a consent."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, PastVersion, Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.wording import question_wording


def begin_version(session: Session, study: Study) -> None:
    """Keep the definition as it stands. Call it with the study locked, before the change."""
    past = {"study_file": study.study_file, "fingerprint": study.fingerprint}
    session.add(PastVersion(study_id=study.id, number=study.version, **past))
    study.version += 1


def past_versions(session: Session, study: Study) -> list[PastVersion]:
    stored = select(PastVersion).filter_by(study_id=study.id).order_by(PastVersion.number)
    return list(session.scalars(stored))


def definitions_of(session: Session, study: Study) -> dict[int, StudyDefinition]:
    """Every version's definition, by its number. The last is the present one."""
    past = {version.number: definition_of(version) for version in past_versions(session, study)}
    return past | {study.version: definition_of(study)}


def definition_as_asked(session: Session, participant: Participant) -> StudyDefinition:
    """The present definition, with the background questions as this participant met them.

    Each has the last rule that stood with that wording. A rule that was written for another says
    nothing about these answers: the question may have been negated.
    """
    study, version = participant.study, participant.background_version
    versions = {"before": version, "after": participant.after_version or version}
    if set(versions.values()) == {study.version} or participant.background is None:
        return definition_of(study)
    definitions = definitions_of(session, study)
    latest = {
        (question.name, question_wording(question)): question
        for definition in definitions.values()
        for question in definition.background
    }
    asked = tuple(
        latest[question.name, question_wording(question)]
        for when, number in versions.items()
        for question in definitions[number].background
        if question.when == when
    )
    return definition_of(study).model_copy(update={"background": asked})


def version_shown(study: Study, claimed: str | None) -> int | None:
    """The version that a page says it showed, if the study has had such a version."""
    if claimed and claimed.isdecimal() and len(claimed) < 10 and 1 <= int(claimed) <= study.version:
        return int(claimed)
    return None
