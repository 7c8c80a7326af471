"""Keeping our record in step with Prolific: its studies' states, and each person's status."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, studies_of
from wordlikeness.db.tables import Participant, ProlificStudy, Researcher, Study, now
from wordlikeness.models.errors import UserError
from wordlikeness.participants.standing import is_at_work
from wordlikeness.readers.prolific import Submission, rank_status, spell_status
from wordlikeness.recruiting.prolific.api import LiveSubmission, Prolific, Refused
from wordlikeness.recruiting.prolific.export import apply_export
from wordlikeness.recruiting.prolific.tokens import open_api
from wordlikeness.studies.manage import set_state

CHECK_EVERY = timedelta(minutes=1)
CHECK_SETTLED_EVERY = timedelta(days=1)
SCREEN_OUT_PAYMENT = "FIXED_SCREEN_OUT_PAYMENT"
UNDER_WAY = ("RESERVED", "ACTIVE")
ENDED = ("COMPLETED", "AWAITING REVIEW")


@dataclass(frozen=True)
class Snapshot:
    """What Prolific has just said. It is never stored."""

    latest: dict[str, Any]  # the study that was linked last
    submissions: dict[int, LiveSubmission]  # by participant's row


def list_links(session: Session, study: Study) -> list[ProlificStudy]:
    """Oldest first. There are several if, say, a pilot had its own study at Prolific."""
    links = select(ProlificStudy).filter_by(study_id=study.id)
    return list(session.scalars(links.order_by(ProlificStudy.created_at)))


def find_link(session: Session, study: Study) -> ProlificStudy | None:
    return next(reversed(list_links(session, study)), None)


def require_link(session: Session, study: Study) -> ProlificStudy:
    if link := find_link(session, study):
        return link
    raise UserError("This study has no draft at Prolific yet.")


def find_screen_out_action(remote: dict[str, Any]) -> dict[str, Any] | None:
    actions = (a for code in remote.get("completion_codes") or () for a in code["actions"])
    return next((action for action in actions if action["action"] == SCREEN_OUT_PAYMENT), None)


def is_only_way_in(study: Study) -> bool:
    """Otherwise, pausing at Prolific must not turn away those who come from elsewhere."""
    definition = definition_of(study)
    return not definition.open_link and all(each.is_prolific for each in definition.recruiters)


def refresh(session: Session, api: Prolific, study: Study) -> Snapshot:
    """Read the study's state and submissions at Prolific, and record them."""
    links = list_links(session, study)
    ids, checked_at = [link.id for link in links], links[-1].checked_at
    session.rollback()  # hold nothing of the database while Prolific thinks
    remotes = [api.read(f"/studies/{each}/") for each in ids]
    listed = [list(api.list_submissions(each)) for each in ids]
    # One for each person, so that someone who submits to two of the studies is paid in one.
    everyone = sorted((s for each in listed for s in each), key=lambda s: rank_status(s.status))
    best = {submission.person: submission for submission in everyone}
    statuses = {person: Submission(each.status, each.code) for person, each in best.items()}
    with writing(session):
        lock(session, study)
        report = apply_export(session, study, statuses, certainly_ours=True)
        # If something newer was recorded meanwhile, what we have read of the state may be stale.
        if links[-1].checked_at == checked_at:
            for link, remote, submissions in zip(links, remotes, listed, strict=True):
                note_state(session, link, remote)
                _count_submissions(link, remote, submissions)
            _close_when_done(session, links[-1], listed[-1])
    return Snapshot(remotes[-1], {row: best[person] for row, person in report.ids.items()})


def refresh_as(session: Session, researcher: Researcher, study: Study) -> Snapshot:
    with open_api(session, researcher, require_link(session, study)) as api:
        return refresh(session, api, study)


def note_state(session: Session, link: ProlificStudy, remote: dict[str, Any]) -> None:
    """Record a study as Prolific gives it. If it was published or resumed there, open ours."""
    with writing(session):
        lock(session, link.study)
        before, link.status = link.status, spell_status(remote["status"])
        link.reward, link.places = round(remote["reward"]), remote["total_available_places"]
        link.checked_at, link.problem = now(), ""
        if link.status == "ACTIVE" and before != "ACTIVE":
            link.closing = False
            if before not in ENDED and link.study.state != "closed":
                set_state(session, link.study, "open")


def keep_in_step(session: Session) -> None:
    """Check each study whose turn it is. This spends nothing: at most it pauses."""
    for study_id in session.scalars(select(ProlificStudy.study_id).distinct()).all():
        study = session.get(Study, study_id)
        links = list_links(session, study) if study else []
        if study is None or not links or not _is_due(links):
            continue
        link = links[-1]
        try:
            if not session.scalar(studies_of(link.researcher).where(Study.id == study_id)):
                raise UserError(f"This study is no longer shared with {link.researcher.name}.")
            with open_api(session, link.researcher, link) as api:
                refresh(session, api, study)
                _pause_if_ours_is_shut(session, api, link)
        except UserError as error:
            _note_problem(session, link, str(error))
        except (KeyError, TypeError):  # one study's odd reply must not hold up the others
            _note_problem(session, link, "Prolific's reply could not be read.")


def _note_problem(session: Session, link: ProlificStudy, problem: str) -> None:
    with writing(session):
        link.problem, link.checked_at = problem, now()


def _is_due(links: list[ProlificStudy]) -> bool:
    settled = all(
        link.status in ENDED and not (link.unsettled or link.closing or link.problem)
        for link in links
    )
    return links[-1].checked_at <= now() - (CHECK_SETTLED_EVERY if settled else CHECK_EVERY)


def _pause_if_ours_is_shut(session: Session, api: Prolific, link: ProlificStudy) -> None:
    """Someone paused or closed the study here, and Prolific would go on sending people to it."""
    if link.status == "ACTIVE" and link.study.state != "open":
        path = f"/studies/{link.id}/transition/"
        try:
            note_state(session, link, api.send("POST", path, json={"action": "PAUSE"}))
        except Refused as error:
            raise UserError(f"Prolific is still sending people. {error}") from None


def _count_submissions(
    link: ProlificStudy, remote: dict[str, Any], submissions: list[LiveSubmission]
) -> None:
    # Those who are asked to return will give their place back.
    returning = {
        code["code"]
        for code in remote.get("completion_codes") or ()
        if any(action["action"] == "REQUEST_RETURN" for action in code["actions"])
    }
    statuses = [each.status for each in submissions]
    awaiting = sum(s.status == "AWAITING REVIEW" and s.code not in returning for s in submissions)
    link.places_taken = awaiting + sum(s in ("APPROVED", "PARTIALLY APPROVED") for s in statuses)
    link.unsettled = sum(status in (*UNDER_WAY, "AWAITING REVIEW") for status in statuses)
    action = find_screen_out_action(remote)
    link.screen_outs_left = action["slots"] - statuses.count("SCREENED OUT") if action else None


def _close_when_done(
    session: Session, link: ProlificStudy, submissions: list[LiveSubmission]
) -> None:
    """After a stop. Closing at once would cut off those who are at work."""
    if not link.closing:
        return
    if link.study.state != "paused":  # someone has since opened or closed it by hand
        link.closing = False
        return
    at_work = exists().where(Participant.study_id == link.study_id, is_at_work())
    if not session.scalar(select(at_work)) and all(s.status not in UNDER_WAY for s in submissions):
        link.closing = False
        set_state(session, link.study, "closed")
