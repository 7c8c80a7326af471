"""Squaring our record with Prolific's export."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, main_study_of, pilots_of
from wordlikeness.db.tables import Participant, Study
from wordlikeness.design.definition import Recruiter
from wordlikeness.models.errors import UserError
from wordlikeness.participants.exits import code_in
from wordlikeness.participants.lifecycle import withdraw
from wordlikeness.participants.progress import list_participants
from wordlikeness.participants.recruits import digest_id
from wordlikeness.readers.prolific import CLAIMS_COMPLETION, Submission


@dataclass
class ExportReport:
    """What an export shows and we do not store. The lists hold IDs that submitted at Prolific."""

    ids: dict[int, str] = field(default_factory=dict)  # everyone's who was found, by participant
    erased_ids: dict[int, str] = field(default_factory=dict)  # by participant
    turned_back: list[str] = field(default_factory=list)  # with the code for declined or full
    unexplained: list[str] = field(default_factory=list)  # may be someone of whom we keep nothing
    strangers: list[str] = field(default_factory=list)


def apply_export(
    session: Session,
    study: Study,
    submissions: Mapping[str, Submission],
    certainly_ours: bool = False,
) -> ExportReport:
    """Note Prolific's status for each ID. A return counts as a withdrawal and reopens the list."""
    prolific = next((each for each in definition_of(study).recruiters if each.is_prolific), None)
    if prolific is None:
        raise UserError("Add Prolific to this study first.")
    report = ExportReport()
    with writing(session):
        lock(session, study)
        people = [
            p
            for each in (study, *pilots_of(session, study))
            for p in list_participants(session, each)
        ]
        entered = main_study_of(session, study) or study
        known = {p.recruiter_id or p.id_digest: p for p in people if p.recruiter == prolific.name}
        unknown = {}
        for their_id, submission in submissions.items():
            person = known.get(their_id) or known.get(
                digest_id(entered.id, prolific.name, their_id)
            )
            if person is None:
                unknown[their_id] = submission
                continue
            _note_status(session, person, submission.status)
            report.ids[person.id] = their_id
            if person.withdrawal == "erased":
                report.erased_ids[person.id] = their_id
        if not certainly_ours and not report.ids and (known or not study.declined):
            raise UserError("Nobody in this file took part here. Is it another study's export?")
        traceless = any(p.withdrawal == "erased" and not p.recruiter for p in people)
        _sort_unknown(report, unknown, prolific, study.declined, traceless)
    return report


def _note_status(session: Session, person: Participant, status: str) -> None:
    person.recruiter_status = status
    if status == "RETURNED" and person.withdrawal is None:
        withdraw(session, person, "returned")
    elif status != "RETURNED" and person.withdrawal == "returned":
        withdraw(session, person, None)


def _sort_unknown(
    report: ExportReport,
    unknown: Mapping[str, Submission],
    prolific: Recruiter,
    declined: int,
    erased_without_trace: bool,
) -> None:
    endings = {code_in(target).upper(): ending for ending, target in prolific.exits.items()}
    for their_id, submission in unknown.items():
        if submission.status not in CLAIMS_COMPLETION:
            continue
        ending = endings.get(submission.code.upper()) if submission.code else None
        if ending in ("declined", "full"):
            report.turned_back.append(their_id)
        elif erased_without_trace or (declined and ending != "completed"):
            report.unexplained.append(their_id)
        else:
            report.strangers.append(their_id)
