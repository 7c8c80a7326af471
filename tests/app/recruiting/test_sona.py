import logging

import pytest
from sqlalchemy import select, update

from tests.actors import Person, open_study
from tests.needs import on_sqlite
from tests.stand_ins import CREDIT_TOKEN
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Participant, SonaCredit, Study, now
from wordlikeness.models.errors import UserError
from wordlikeness.recruiting.sona import MAX_ATTEMPTS, grant_credits, read_credit_url
from wordlikeness.studies.erasure import erase_participant
from wordlikeness.studies.manage import set_state

PAGE = "/admin/studies/words/recruiters"


def finish_from_sona(app, session, url):
    sona = {"name": "SONA", "parameter": "survey_code", "exits": {"completed": url}}
    open_study(session, recruiters=[sona])
    Person(app, query="?survey_code=999").start()
    return Person(app, query="?survey_code=4711").start().finish()


def try_later(session):
    with writing(session):
        session.execute(update(SonaCredit).where(SonaCredit.due_at > now()).values(due_at=now()))
    grant_credits(session)


def test_credit_is_granted_once_and_the_token_stays_here(app, session, researcher, sona, caplog):
    caplog.set_level(logging.DEBUG)
    person = finish_from_sona(app, session, sona.credit_url)
    assert person.code and CREDIT_TOKEN not in person.response.text and sona.calls == []
    sona.fail("Credit", 503)
    grant_credits(session)
    grant_credits(session)
    assert len(sona.calls) == 1 and "will be tried again" in researcher.get(PAGE).text
    try_later(session)
    try_later(session)
    assert (sona.credited, len(sona.calls)) == (["4711"], 2)
    assert "credited paid already" in researcher.get(PAGE).text
    assert CREDIT_TOKEN not in caplog.text


def test_a_refusal_is_shown_and_can_be_tried_again(app, session, researcher, sona):
    finish_from_sona(app, session, sona.credit_url.replace("=123", "=321"))
    grant_credits(session)
    assert "4711 failed SONA says: Authentication failed for [token]." in researcher.get(PAGE).text
    researcher.follow("Edit the exits").press("Save", completed=sona.credit_url)
    researcher.press("Ask SONA again")
    grant_credits(session)
    assert sona.credited == ["4711"] and "has not credited" not in researcher.get(PAGE).text


@on_sqlite
@pytest.mark.parametrize(("status", "calls"), [(302, 1), (200, MAX_ATTEMPTS)])
def test_another_reply_is_neither_followed_nor_shown(app, session, researcher, sona, status, calls):
    finish_from_sona(app, session, sona.credit_url)
    body = "<Errors><string>private</string><credit_status>G</credit_status></Errors>"
    sona.fail("Credit", status, times=99, body=body, headers={"Location": f"{sona.url}/other"})
    for _ in range(MAX_ATTEMPTS + 2):
        try_later(session)
    assert len(sona.calls) == calls and "private" not in researcher.get(PAGE).text
    assert "check: SONA granted no credit" in researcher.text


@on_sqlite
def test_a_study_file_cannot_name_a_site_that_is_not_permitted(app, session, sona, monkeypatch):
    monkeypatch.setenv("WORDLIKENESS_SONA_SITES", "none")
    finish_from_sona(app, session, sona.credit_url)
    grant_credits(session)
    assert sona.calls == []


def test_only_sonas_own_sites_are_accepted(monkeypatch):
    """This only reads the URLs."""
    monkeypatch.delenv("WORDLIKENESS_SONA_SITES")
    rest = "/services/SonaAPI.svc/WebstudyCredit?experiment_id=1&credit_token=t"
    assert read_credit_url(f"https://a-b.sona-systems.com{rest}").token == "t"
    for site in [
        "http://a.sona-systems.com",
        "https://a.sona-systems.com.example",
        "https://a.sona-systems.com@x.example",
        "https://x.example\\.sona-systems.com",
        "https://a.sona-systems.com:8443",
        "https://[",
    ]:
        with pytest.raises(UserError):
            read_credit_url(site + rest)


@on_sqlite
def test_connect_is_a_preset(app, session, researcher):
    open_study(session)
    done = "https://connect.cloudresearch.com/participant/project/AB12/complete"
    researcher.get(PAGE).follow("Add CloudResearch Connect")
    assert "Only those who finish" in researcher.press("Save", completed=done, full=done).text
    researcher.press("Save", full="")
    assert researcher.page.select_one("code.link").text == "http://localhost/s/words"
    person = Person(app, query="?participantId=A1&assignmentId=B").start().finish()
    assert person.page.select_one(f'a[href="{done}"]') and person.row(session).recruiter_id == "A1"
    assert not person.page.select("#code")


def test_ids_are_kept_until_their_credit_is_settled(app, session, researcher, sona):
    finish_from_sona(app, session, sona.credit_url)
    set_state(session, session.scalar(select(Study)), "closed")
    page = "/admin/studies/words/sharing"
    assert "at SONA: 1" in researcher.get(page).press("Delete the study", short_name="words").text
    sona.fail("Credit", 503)
    grant_credits(session)
    assert "at SONA: 1" in researcher.get(page).press("Erase all IDs", sure="y").text
    try_later(session)
    assert sona.credited == ["4711"]
    assert "are erased" in researcher.get(page).press("Erase all IDs", sure="y").text


def test_a_finisher_is_erased_only_after_their_credit(app, session, researcher, sona):
    person = finish_from_sona(app, session, sona.credit_url).row(session)
    with pytest.raises(UserError, match="at SONA: 1"):
        erase_participant(session, person)
    erase_participant(session, session.scalar(select(Participant).filter_by(recruiter_id="999")))
    grant_credits(session)
    erase_participant(session, person)
    assert sona.credited == ["4711"] and (person.recruiter_id, person.answered) == (None, 0)
