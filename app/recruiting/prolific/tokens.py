"""Researchers' API tokens. Each is used only for the researcher who pasted it."""

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from wordlikeness.db.engine import flush_log, writing
from wordlikeness.db.tables import ProlificStudy, ProlificToken, Researcher, now
from wordlikeness.models.errors import UserError
from wordlikeness.recruiting.prolific.api import Prolific


def store_token(session: Session, researcher: Researcher, token: str) -> None:
    with Prolific(token) as api:
        account = api.read("/users/me/")
    with writing(session):
        if session.get(ProlificToken, researcher.id) is None:
            # No backup holds a token, so every restore leads here, perhaps with bonuses forgotten.
            theirs = update(ProlificStudy).filter_by(researcher_id=researcher.id)
            session.execute(theirs.values(record_from=now()))
        email, currency = account.get("email") or "", account.get("currency_code") or ""
        session.merge(
            ProlificToken(researcher_id=researcher.id, token=token, email=email, currency=currency)
        )
    flush_log(session)


def forget_token(session: Session, researcher: Researcher) -> None:
    with writing(session):
        session.execute(delete(ProlificToken).filter_by(researcher_id=researcher.id))
    flush_log(session)


def describe_account(session: Session, researcher: Researcher) -> tuple[str, str] | None:
    """Its email address and currency, if a token is stored. A page gets no more than this."""
    stored = session.get(ProlificToken, researcher.id)
    return (stored.email, stored.currency) if stored else None


def open_api(session: Session, researcher: Researcher, link: ProlificStudy | None) -> Prolific:
    """The researcher's own account, provided that it is the one that runs `link`."""
    if link and link.researcher_id != researcher.id:
        raise UserError(f"Only {link.researcher.name} can run and pay this study at Prolific.")
    token = session.scalar(select(ProlificToken.token).filter_by(researcher_id=researcher.id))
    if token is None:
        raise UserError("Paste your API token first, under Recruit › Prolific.")
    return Prolific(token)
