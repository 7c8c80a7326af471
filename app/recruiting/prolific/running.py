"""Publishing, pausing, stopping and enlarging a study at Prolific, with ours kept in step."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, is_frozen
from wordlikeness.db.tables import ProlificStudy, Researcher, Study
from wordlikeness.design.consent import find_consent_fault
from wordlikeness.models.errors import UserError
from wordlikeness.participants.exits import code_in
from wordlikeness.participants.progress import count_places
from wordlikeness.readers.prolific import spell_status
from wordlikeness.recruiting.prolific.api import Prolific, Refused, Unclear
from wordlikeness.recruiting.prolific.statuses import (
    ENDED,
    find_screen_out_action,
    is_only_way_in,
    note_state,
    refresh,
    require_link,
)
from wordlikeness.recruiting.prolific.tokens import open_api
from wordlikeness.studies.manage import set_state

Remote = dict[str, Any]
Action = Literal["PUBLISH", "PAUSE", "START", "STOP"]
# What is bought: the draft as a whole, further places, or further screen-out payments.
Purchase = Literal["publish", "places", "screen-outs"]

_IS_DONE: dict[Action, Callable[[str], bool]] = {
    "PUBLISH": lambda status: status != "UNPUBLISHED",
    "PAUSE": lambda status: status == "PAUSED",
    "START": lambda status: status == "ACTIVE",
    "STOP": lambda status: status in ENDED,
}


@dataclass(frozen=True)
class Quote:
    """What a purchase would cost. It is made only if `terms` still hold when it is confirmed."""

    remote: Remote
    number: int
    each: int
    cost: int  # with fees and VAT
    screening_cost: int  # the most that a draft's screen-outs can add
    balance: int | None
    terms: str


def count_missing_places(session: Session, link: ProlificStudy) -> int:
    """How many more people are wanted than Prolific has still to send, as after an exclusion."""
    counted, wanted = count_places(session, link.study)
    return max(0, wanted - counted - max(0, link.places - link.places_taken))


def quote_purchase(
    session: Session, researcher: Researcher, study: Study, what: Purchase, number: int
) -> Quote:
    link = require_link(session, study)
    with open_api(session, researcher, link) as api:
        remote = refresh(session, api, study).latest
        if (link.status == "UNPUBLISHED") != (what == "publish"):
            raise UserError(f"The study is {link.status.lower()} at Prolific.")
        action, each, screening_cost = find_screen_out_action(remote), link.reward, 0
        if what == "publish":
            number = link.places
            if action:
                screening_cost = api.find_cost(action["fixed_screen_out_reward"], action["slots"])
        elif what == "screen-outs":
            each = _require_screening(remote)["fixed_screen_out_reward"]
        balance = None
        if link.workspace:
            balance = round(api.read(f"/workspaces/{link.workspace}/balance/")["available_balance"])
        cost = api.find_cost(each, number)
    return Quote(remote, number, each, cost, screening_cost, balance, _state_terms(remote))


def make_purchase(
    session: Session, researcher: Researcher, study: Study, what: Purchase, number: int, terms: str
) -> None:
    """Each purchase names the state to reach, not an amount to add, so a repeat buys nothing."""
    link = require_link(session, study)
    with open_api(session, researcher, link) as api:
        remote = api.read(f"/studies/{link.id}/")
        note_state(session, link, remote)
        if what == "publish" and link.status != "UNPUBLISHED":
            return
        if _state_terms(remote) != terms:
            raise UserError(
                "The study's places or reward have changed since that cost was shown, perhaps by "
                "this same form. Nothing more was spent."
            )
        _require_same_codes(study, remote)
        if what == "publish":
            if fault := find_consent_fault(definition_of(study).texts.consent):
                raise UserError(f"Nothing was published. {fault}")
            _open_for(session, link, lambda: _transit(api, link.id, "PUBLISH"))
        elif link.status == "UNPUBLISHED":
            raise UserError("Publish the study first.")
        elif what == "screen-outs":
            _require_screening(remote)["slots"] += number
            change = {"completion_codes": remote["completion_codes"]}
            note_state(session, link, api.repeat("PATCH", f"/studies/{link.id}/", json=change))
        else:
            _add_places(session, api, link, number)
        refresh(session, api, study)


def change_state(
    session: Session,
    researcher: Researcher,
    study: Study,
    action: Literal["PAUSE", "START", "STOP"],
) -> None:
    link = require_link(session, study)
    with open_api(session, researcher, link) as api:
        if action == "START":
            _open_for(session, link, lambda: _transit(api, link.id, action))
            return
        remote = _transit(api, link.id, action)
        with writing(session):
            note_state(session, link, remote)
            if is_only_way_in(study) and study.state in ("open", "paused"):
                set_state(session, study, "paused")
                link.closing = action == "STOP"


def _add_places(session: Session, api: Prolific, link: ProlificStudy, number: int) -> None:
    path, change = f"/studies/{link.id}/", {"total_available_places": link.places + number}
    if link.status == "PAUSED":
        note_state(session, link, api.repeat("PATCH", path, json=change))
    else:  # more places restart a study that has ended
        _open_for(session, link, lambda: api.repeat("PATCH", path, json=change))


def _open_for(session: Session, link: ProlificStudy, start: Callable[[], Remote]) -> None:
    """Ours opens first, so that nobody finds it shut, and stays open if Prolific may have begun."""
    study, before = link.study, link.study.state
    set_state(session, study, "open")
    try:
        note_state(session, link, start())
    except Refused:
        with writing(session):
            lock(session, study)
            study.state = "paused" if before == "draft" and is_frozen(session, study) else before
        raise


def _transit(api: Prolific, prolific_study: str, action: Action) -> Remote:
    """A failure may hide a success, this call's or another tab's, so the state decides."""
    path = f"/studies/{prolific_study}/"
    try:
        return dict(api.send("POST", f"{path}transition/", json={"action": action}))
    except (Refused, Unclear) as error:
        try:
            remote = dict(api.read(path))
        except UserError:
            raise error from None
        if not _IS_DONE[action](spell_status(remote["status"])):
            raise
        return remote


def _state_terms(remote: Remote) -> str:
    action = find_screen_out_action(remote) or {}
    screening = (action.get("slots"), action.get("fixed_screen_out_reward"))
    return " ".join(
        map(str, (remote["id"], remote["total_available_places"], remote["reward"], *screening))
    )


def _require_screening(remote: Remote) -> dict[str, Any]:
    if action := find_screen_out_action(remote):
        return action
    raise UserError("Prolific makes no screen-out payments in this study.")


def _require_same_codes(study: Study, remote: Remote) -> None:
    theirs = {code["code"] for code in remote.get("completion_codes") or ()}
    recruiters = [each for each in definition_of(study).recruiters if each.is_prolific]
    ours = {code_in(target) for each in recruiters for target in each.exits.values()}
    if not ours or not ours <= theirs:
        raise UserError(
            "The completion codes here are no longer those at Prolific. Make them agree under "
            "Recruiters and payment. Nothing was spent."
        )
