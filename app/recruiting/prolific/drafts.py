"""Making a study's draft at Prolific, or linking one that is there already."""

import re
import secrets
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, main_study_of, trials_of
from wordlikeness.db.tables import ProlificStudy, Researcher, Study, now
from wordlikeness.design.balance import estimate_minutes
from wordlikeness.design.definition import Ending, Recruiter
from wordlikeness.models.errors import UserError
from wordlikeness.participants.exits import PROLIFIC_EXIT, code_in
from wordlikeness.recruiting.outside import is_on_this_machine
from wordlikeness.recruiting.presets import PRESETS
from wordlikeness.recruiting.prolific.api import Refused, Unclear, find_api_root
from wordlikeness.recruiting.prolific.statuses import (
    ENDED,
    SCREEN_OUT_PAYMENT,
    find_link,
    list_links,
    note_state,
    require_link,
)
from wordlikeness.recruiting.prolific.tokens import describe_account, open_api
from wordlikeness.studies.editing import change_study

CODE_TYPES: dict[Ending, str] = {
    "completed": "COMPLETED",
    "declined": "NO_CONSENT",
    "screened_out": "SCREENED_OUT",
    "sound_failed": "INCOMPATIBLE_DEVICE",
    "full": "OTHER",
}
RETURN_REASONS: dict[Ending, str] = {
    "declined": "You did not consent to take part.",
    "sound_failed": "The study needs sound, which did not work on your device.",
    "full": "The study was full or closed when you arrived.",
}
# Prolific's figures, in cents or pence.
LEAST_AN_HOUR = {"GBP": 600, "USD": 800}
ADVISED_AN_HOUR = {"GBP": 900, "USD": 1200}
LEAST_FOR_SCREENING = {"GBP": 10, "USD": 14}


class Project(NamedTuple):
    id: str
    workspace: str
    label: str
    currency: str


@dataclass(frozen=True)
class Draft:
    name: str
    description: str
    address: str  # the study's link, with no ID
    project: Project
    places: int
    minutes: int
    reward: int
    devices: list[str]
    screen_out_reward: int | None = None  # None: the screened out await review
    screen_out_places: int = 0


def list_projects(session: Session, researcher: Researcher) -> list[Project]:
    projects = []
    with open_api(session, researcher, None) as api:
        for workspace in api.read("/workspaces/")["results"]:
            currency = api.read(f"/workspaces/{workspace['id']}/balance/")["currency_code"]
            for project in api.read(f"/workspaces/{workspace['id']}/projects/")["results"]:
                label = f"{workspace['title']} › {project['title']} ({currency})"
                projects.append(Project(project["id"], workspace["id"], label, currency))
    if not projects:
        raise UserError("Your account has no project. Make one at Prolific first.")
    return projects


def guess_minutes(session: Session, study: Study) -> int:
    """A starting point, from the first list."""
    trials = [trial.planned for trial in trials_of(session, study, 1)]
    return estimate_minutes(definition_of(study), [trials])


def is_reachable_from_prolific(address: str) -> bool:
    if is_on_this_machine(find_api_root()):  # a stand-in
        return True
    return address.startswith("https://") and not is_on_this_machine(address)


def create_draft(session: Session, researcher: Researcher, study: Study, draft: Draft) -> None:
    """A draft costs nothing. Its codes are stored first, so any draft that is made has ours."""
    with open_api(session, researcher, find_link(session, study)) as api:
        _refuse_second_study(session, study)
        if not is_reachable_from_prolific(draft.address):
            raise UserError("Participants cannot reach this address. Put the server online first.")
        recruiter = _store_codes(session, study, {})
        try:
            remote = api.send("POST", "/studies/", json=_describe(study, recruiter, draft))
        except Unclear as error:
            raise UserError(
                f"{error} If the draft is there after all, link it below. If not, try again."
            ) from None
    where = {"workspace": draft.project.workspace, "currency": draft.project.currency}
    _link(session, researcher, study, remote, **where)


def link_study(session: Session, researcher: Researcher, study: Study, pasted: str) -> None:
    """Take on a study that was made at Prolific, by its ID or the address of its page."""
    found = re.search(r"(?:^|/studies/)([\w-]+)(?:[/?#]|$)", pasted, re.ASCII)
    if not found:
        raise UserError("Paste the study's ID, or the address of its page at Prolific.")
    with open_api(session, researcher, find_link(session, study)) as api:
        _refuse_second_study(session, study)
        remote = api.read(f"/studies/{found[1]}/")
    address = urlsplit(remote.get("external_study_url") or "")
    if not address.path.rstrip("/").endswith(f"/s/{study.slug}"):
        raise UserError("That study at Prolific does not send people to this one.")
    endings: dict[str, Ending] = {kind: ending for ending, kind in CODE_TYPES.items()}
    endings["FIXED_SCREENOUT"] = "screened_out"
    codes = {
        endings[code["code_type"]]: code["code"]
        for code in reversed(remote.get("completion_codes") or [])
        if code["code_type"] in endings
    }
    if "completed" not in codes:
        raise UserError("Give that study a completion code of the type Completed first.")
    _store_codes(session, study, codes)
    _, currency = describe_account(session, researcher) or ("", "")
    currency = remote.get("currency_code") or currency
    _link(session, researcher, study, remote, currency=currency, record_from=now())


def discard_draft(session: Session, researcher: Researcher, study: Study) -> None:
    """Forget an unpublished draft, or one that was deleted at Prolific."""
    link = require_link(session, study)
    with open_api(session, researcher, link) as api:
        try:  # it may have been published since it was last seen
            note_state(session, link, api.read(f"/studies/{link.id}/"))
        except Refused as error:
            if error.status != 404:
                raise
    with writing(session):
        lock(session, study)
        if link.status != "UNPUBLISHED":
            raise UserError("This study has been published, so it is no longer a draft.")
        session.delete(link)


def take_over(session: Session, researcher: Researcher, study: Study) -> None:
    """Let the owner run the study with a token of their own, as when a colleague has left."""
    if researcher.id != study.owner_id:
        raise UserError("Only the study's owner can take it over.")
    links = list_links(session, study)
    with open_api(session, researcher, None) as api:
        for link in links:
            api.read(f"/studies/{link.id}/")  # Prolific decides whether this account may
    with writing(session):
        for link in links:
            link.researcher_id = researcher.id


def _refuse_second_study(session: Session, study: Study) -> None:
    if main := main_study_of(session, study):
        raise UserError(f"This is a pilot that was set aside. Recruit for {main.slug} instead.")
    if (link := find_link(session, study)) and link.status not in ENDED:
        raise UserError("This study is at Prolific already.")


def _link(
    session: Session, researcher: Researcher, study: Study, remote: dict[str, Any], **more: Any
) -> None:
    with writing(session):
        lock(session, study)
        _refuse_second_study(session, study)
        if session.get(ProlificStudy, remote["id"]):
            raise UserError("That study at Prolific is linked already.")
        link = ProlificStudy(id=remote["id"], study=study, researcher_id=researcher.id, **more)
        session.add(link)
        session.flush()
        note_state(session, link, remote)


def _store_codes(session: Session, study: Study, given: dict[Ending, str]) -> Recruiter:
    """Give Prolific's recruiter these codes or, if none are given, one for every ending."""
    with writing(session):
        lock(session, study)
        definition = definition_of(study)
        stored = next((each for each in definition.recruiters if each.is_prolific), None)
        recruiter = stored or Recruiter(name="Prolific", parameter=PRESETS["Prolific"][0])
        kept = {ending: code_in(target) for ending, target in recruiter.exits.items()}
        codes = given or {e: kept.get(e) or secrets.token_hex(4).upper() for e in CODE_TYPES}
        exits = {ending: PROLIFIC_EXIT + code for ending, code in codes.items()}
        recruiter = recruiter.model_copy(update={"exits": exits})
        others = [each for each in definition.recruiters if each is not stored]
        # With the open link on, anyone could drop their ID and take a place again.
        open_link = definition.open_link and stored is not None
        change_study(session, study, recruiters=[*others, recruiter], open_link=open_link)
    return recruiter


def _describe(study: Study, recruiter: Recruiter, draft: Draft) -> dict[str, Any]:
    codes = [
        {"code": code_in(recruiter.exits[ending]), **_describe_ending(ending, draft)}
        for ending in CODE_TYPES
    ]
    return {
        "name": draft.name,
        "description": draft.description,
        "external_study_url": f"{draft.address}?{recruiter.parameter}={PRESETS['Prolific'][1]}",
        "prolific_id_option": "url_parameters",
        "total_available_places": draft.places,
        "estimated_completion_time": draft.minutes,
        "reward": draft.reward,
        "completion_codes": codes,
        "project": draft.project.id,
        "device_compatibility": draft.devices,
        "peripheral_requirements": ["audio"] if definition_of(study).audio else [],
        "filters": [],
    }


def _describe_ending(ending: Ending, draft: Draft) -> dict[str, Any]:
    """A completion is never approved by its code alone, which can be passed around."""
    kind = CODE_TYPES[ending]
    action: dict[str, Any] = {"action": "MANUALLY_REVIEW"}
    if ending in RETURN_REASONS:
        action = {"action": "REQUEST_RETURN", "return_reason": RETURN_REASONS[ending]}
    elif ending == "screened_out" and draft.screen_out_reward:
        kind = "FIXED_SCREENOUT"
        action = {
            "action": SCREEN_OUT_PAYMENT,
            "fixed_screen_out_reward": draft.screen_out_reward,
            "slots": draft.screen_out_places,
        }
    return {"code_type": kind, "actions": [action]}
