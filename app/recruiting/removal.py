"""Taking a recruiter out of a study."""

from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Study
from wordlikeness.models.errors import UserError
from wordlikeness.participants.progress import list_participants
from wordlikeness.recruiting.prolific.statuses import find_link
from wordlikeness.studies.editing import change_study


def remove_recruiter(session: Session, study: Study, name: str) -> None:
    """Refused while anyone needs its exits. Removing the last one turns the open link on."""
    if any(person.recruiter == name for person in list_participants(session, study)):
        raise UserError(f"People have come from {name}, and need it to get back there.")
    definition = definition_of(study)
    removed = definition.recruiter_named(name)
    if removed and removed.is_prolific and find_link(session, study):
        raise UserError("A study at Prolific sends people here, and they need its exits.")
    others = [each for each in definition.recruiters if each.name != name]
    change_study(session, study, recruiters=others, open_link=definition.open_link or not others)
