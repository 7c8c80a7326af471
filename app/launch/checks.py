"""All that goes wrong on a first day, checked in one go.

The dashboard fetches no address but WORDLIKENESS_URL. Without that, it puts its requests to the app
directly, and compares the links with the address in the researcher's browser.
"""

from collections.abc import Iterator

import httpx
from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.db import kept_backups
from wordlikeness.db.stored_studies import definition_of, main_study_of
from wordlikeness.db.tables import Study, now
from wordlikeness.launch import design, site
from wordlikeness.launch.findings import Finding
from wordlikeness.launch.greeting import DATABASE_HEADER, identify_database
from wordlikeness.launch.tester import check_as_participant
from wordlikeness.participants.allocation import find_refusal
from wordlikeness.settings import Settings

TIMEOUT_SECONDS = 15


def check_launch(
    session: Session,
    settings: Settings,
    address: str,
    slug: str | None = None,
    transport: httpx.BaseTransport | None = None,
) -> list[Finding]:
    """Check the server at `address` and the study `slug`, or else those that are to be run.

    No redirect is followed, so nothing but `address` is ever fetched. Nothing is left changed.
    """
    with httpx.Client(base_url=address, transport=transport, timeout=TIMEOUT_SECONDS) as client:
        findings: list[Finding] = []
        try:
            for finding in _run_checks(session, settings, client, slug):
                findings.append(finding)  # one by one, so that an error loses none
        except httpx.HTTPError as error:
            advice = "Look at the server's log, and check again."
            findings.append(
                Finding("Reachable", "failed", f"It stopped answering ({error}). {advice}")
            )
    return findings


def _run_checks(
    session: Session, settings: Settings, client: httpx.Client, slug: str | None
) -> Iterator[Finding]:
    greeting = site.greet_server(client)
    if isinstance(greeting, Finding):
        yield greeting
    else:
        yield from site.check_site(client, greeting)
        if greeting.headers.get(DATABASE_HEADER) != identify_database(session):
            if slug:
                yield site.check_study_link(client, slug)
            yield Finding(
                "Test answer, recordings, consent, exits and backup",
                "not checked",
                "That server has another database than the one here. Open Ready to launch? in its "
                "dashboard, or run this command on the server, with the server's settings.",
            )
            return
    studies = _choose_studies(session, slug)
    if not studies:
        named = f"called “{slug}”" if slug else "to launch"
        yield Finding("Study", "failed", f"There is no survey {named}. Make one in the dashboard.")
    for study in studies:
        reached = None if isinstance(greeting, Finding) else client
        for finding in _check_study(session, study, reached):
            yield finding._replace(study=study.slug)
    yield _check_backup(settings, any(study.state != "draft" for study in studies))


def _choose_studies(session: Session, slug: str | None) -> list[Study]:
    surveys = session.scalars(select(Study).filter_by(source="survey").order_by(Study.slug)).all()
    if slug:
        return [study for study in surveys if study.slug == slug]
    own = [study for study in surveys if not main_study_of(session, study)]
    running = [study for study in own if study.state in ("open", "paused")]
    return running or [study for study in own if study.state == "draft"]


def _check_study(session: Session, study: Study, client: httpx.Client | None) -> Iterator[Finding]:
    if client:
        yield site.check_study_link(client, study.slug)
        yield from check_as_participant(session, study, client)
    else:
        advice = "Check again once the server can be reached."
        yield Finding("Test answer and recordings", "not checked", advice)
    yield design.check_consent(definition_of(study))
    yield design.check_language(definition_of(study))
    yield design.check_exits(definition_of(study))
    yield _check_places(session, study)


def _check_places(session: Session, study: Study) -> Finding:
    if study.state != "open":
        return Finding("Places", "note", "The study is not open. Open it under Progress.")
    if find_refusal(session, study) == "full":
        advice = "Ask for more participants under Task and lists."
        return Finding("Places", "failed", f"Every place is filled. {advice}")
    return Finding("Places", "passed", "The study is open, and has room.")


def _check_backup(settings: Settings, opened: bool) -> Finding:
    latest = kept_backups.find_latest_backup(settings)
    if latest and now() - latest.current_at < 2 * kept_backups.EVERY:
        made = f"The last is of {latest.made_at:%Y-%m-%d %H:%M} UTC."
        if settings.temporary_disk:
            advice = "Turn on the platform's backups of the database, or download ours daily."
            return Finding("Backup", "note", f"{made} A restart wipes it. {advice}")
        return Finding("Backup", "passed", f"{made} Keep a copy on another computer too.")
    if not opened:
        return Finding("Backup", "note", "Backups begin when you open the study. Check again then.")
    return Finding(
        "Backup",
        "failed",
        "There is no recent backup. The first comes a few seconds after a study opens. If it does "
        "not, have the first account press Back up now under Backups, which says what is wrong.",
    )
