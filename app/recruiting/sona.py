"""SONA's server-side credit. The job worker asks for it, so no participant ever waits for SONA."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import httpx
from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import with_pilots
from wordlikeness.db.tables import Participant, SonaCredit, Study, now
from wordlikeness.models.errors import UserError
from wordlikeness.participants.exits import SONA_CREDIT_PATH
from wordlikeness.recruiting.outside import can_carry_token, open_client, quote_service
from wordlikeness.recruiting.payment import CREDIT_FAILED, CREDITED
from wordlikeness.studies.credits import select_uncredited

MAX_ATTEMPTS = 12  # the waits double from a minute, so this is about a day and a half
MAX_REPLY_BYTES = 100_000


class CreditRefused(Exception):
    """Asking again would bring the same answer."""


class SonaUnavailable(Exception):
    """Asking again later may work."""


@dataclass(frozen=True, repr=False)
class CreditAddress:
    site: str
    experiment: str
    token: str


def read_credit_url(url: str) -> CreditAddress:
    """Take only a permitted site and two values from a pasted URL. The rest is never fetched."""
    try:
        parts = urlsplit(url)
        query = {name.lower(): value for name, value in parse_qsl(parts.query)}
        site = f"{parts.scheme}://{parts.netloc}".lower()
        address = CreditAddress(site, query["experiment_id"], query["credit_token"])
    except (ValueError, KeyError):
        raise UserError(
            "Paste the server-side URL whole: it has experiment_id= and credit_token= in it."
        ) from None
    if not _is_permitted(site):
        raise UserError(
            "Credit is asked only of SONA's own sites, such as https://yourschool.sona-systems.com."
            " Whoever runs this server can name others in WORDLIKENESS_SONA_SITES."
        )
    return address


def _is_permitted(site: str) -> bool:
    if named := os.environ.get("WORDLIKENESS_SONA_SITES"):
        sites = [each.strip().rstrip("/") for each in named.lower().split(",")]
        return site in sites and can_carry_token(site)
    school = site.removeprefix("https://").removesuffix(".sona-systems.com")
    plain = school.isascii() and school.replace("-", "").isalnum()
    return plain and site == f"https://{school}.sona-systems.com"


def grant_credits(session: Session) -> None:
    """Ask for the credit of every finisher whose turn it is."""
    unavailable: set[str] = set()
    for person_id, url in _list_due(session):
        if url in unavailable or not (person := _claim(session, person_id)):
            continue
        survey_code = person.recruiter_id
        session.rollback()  # hold nothing of the database while SONA thinks
        try:
            if not survey_code:
                raise CreditRefused("Their survey code was erased before credit was granted.")
            _ask_for_credit(read_credit_url(url), survey_code)
        except (CreditRefused, UserError) as error:
            _record(session, person_id, str(error), final=True)
        except SonaUnavailable as error:
            unavailable.add(url)
            _record(session, person_id, str(error), final=False)
        else:
            _record(session, person_id, "", final=True)


def list_credit_problems(session: Session, study: Study) -> list[tuple[Participant, SonaCredit]]:
    """Credits that have failed, or that will be asked for again."""
    troubled = select(Participant, SonaCredit).join(SonaCredit).order_by(Participant.id)
    troubled = troubled.where(
        Participant.study_id.in_(with_pilots(study)), SonaCredit.problem != ""
    )
    return [(person, credit) for person, credit in session.execute(troubled)]


def retry_credits(session: Session, study: Study) -> int:
    """Put the credits that went wrong back at the head of the queue, and count them."""
    with writing(session):
        troubled = list_credit_problems(session, study)
        for person, _ in troubled:
            person.recruiter_status = None
            session.execute(delete(SonaCredit).filter_by(participant_id=person.id))
    return len(troubled)


def _list_due(session: Session) -> list[tuple[int, str]]:
    """Each finisher whose turn it is, and the URL to ask."""
    is_due = or_(SonaCredit.participant_id.is_(None), SonaCredit.due_at <= now())
    studies = session.scalars(select(Study).where(Study.study_file.icontains("SonaAPI.svc")))
    return [
        (person_id, url)
        for study in studies.all()
        for url, people in select_uncredited(study).items()
        for person_id in session.scalars(people.where(is_due))
    ]


def _claim(session: Session, person_id: int) -> Participant | None:
    """The next attempt is booked before this one is made, in case the server dies during it."""
    with writing(session):
        if (person := session.get(Participant, person_id)) is None:
            return None
        lock(session, person)
        credit = session.get(SonaCredit, person_id)
        if credit and (credit.due_at is None or credit.due_at > now()):
            return None
        credit = credit or SonaCredit(participant_id=person_id, attempts=0)
        credit.due_at = now() + timedelta(minutes=2 ** min(credit.attempts, MAX_ATTEMPTS))
        credit.attempts += 1
        session.add(credit)
    return person


def _record(session: Session, person_id: int, problem: str, final: bool) -> None:
    with writing(session):
        if (credit := session.get(SonaCredit, person_id)) is None:
            return
        credit.problem = problem
        if final or credit.attempts >= MAX_ATTEMPTS:
            credit.due_at = None
            status = CREDIT_FAILED if problem else CREDITED
            session.get_one(Participant, person_id).recruiter_status = status


def _ask_for_credit(address: CreditAddress, survey_code: str) -> None:
    query = {
        "experiment_id": address.experiment,
        "credit_token": address.token,
        "survey_code": survey_code,
    }
    body = b""
    try:
        with (
            open_client(address.site) as client,
            client.stream("GET", address.site + SONA_CREDIT_PATH, params=query) as reply,
        ):
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    break
    except httpx.HTTPError:
        raise SonaUnavailable("SONA could not be reached.") from None
    granted, messages = _read_reply(body)
    if granted:
        return
    problem = f"SONA's reply (HTTP {reply.status_code}) granted no credit and gave no reason."
    if messages:
        problem = f"SONA says: {quote_service(' '.join(messages), address.token)}"
    busy = reply.is_server_error or reply.status_code in (408, 429)
    # A page in place of the XML is most likely a notice of maintenance.
    if busy or (reply.is_success and not messages):
        raise SonaUnavailable(problem)
    raise CreditRefused(problem)


def _read_reply(body: bytes) -> tuple[bool, list[str]]:
    """Whether credit was granted, and SONA's own messages. Any other reply says nothing."""
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        root = ElementTree.fromstring(body)
        if root.tag.rpartition("}")[2] == "WebstudyCreditResponse":
            granted = root.findtext(".//{*}credit_status", "").strip() == "G"
            return granted, [e.text for e in root.findall(".//{*}Errors/{*}string") if e.text]
    return False, []
