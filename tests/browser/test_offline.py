"""Dropped connections and shared computers, in Chromium."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from tests.actors import open_study
from tests.browsing import press
from wordlikeness.db.tables import Participant, Response
from wordlikeness.studies.manage import set_state

PROLIFIC = {"name": "Prolific", "parameter": "PROLIFIC_PID", "exits": {"completed": "DONE"}}
LINK = "/s/words?PROLIFIC_PID=a"


def stored(session):
    session.rollback()
    return [*session.scalars(select(Response.answer).order_by(Response.trial_number))]


def start(page, url):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(url)
    press(page, "I agree to take part")
    press(page, "Start")
    page.wait_for_selector("#task")
    page.wait_for_load_state()
    return page


def rate(page, points, then):
    for number, point in points.items():
        page.locator(f"[name=trial-{number}][value='{point}']").click(delay=400)
    if then:
        expect(page.locator(".saving")).to_contain_text(then)


@pytest.mark.parametrize(("layout", "comes_back"), [("trial", False), ("page", True)])
def test_answers_queued_when_the_study_closes_are_stored_and_paid(
    server, session, new_page, layout, comes_back
):
    study = open_study(session, layout=layout, recruiters=[PROLIFIC])
    page = start(new_page(), server.url + LINK)
    context = page.context
    context.set_offline(True)
    rate(page, {1: 1, 2: 2, 3: 3, 4: 4}, "delayed")
    set_state(session, study, "closed")
    if comes_back:
        page.close()
        page = context.new_page()
    context.set_offline(False)
    if comes_back:
        page.goto(server.url + LINK)
    expect(page.locator("#code")).to_have_text("DONE")
    assert stored(session) == ["1", "2", "3", "4"]
    assert session.scalar(select(Participant.counted))
    assert page.evaluate("localStorage.length") == 0


def test_a_queued_change_is_sent_after_coming_back_by_the_recruiters_link(
    server, session, new_page
):
    open_study(session, layout="page", recruiters=[PROLIFIC])
    page = start(new_page(), server.url + LINK)
    context = page.context
    rate(page, {1: 1}, "are saved")
    context.set_offline(True)
    rate(page, {1: 6, 2: 2}, "delayed")
    page.close()
    context.set_offline(False)
    context.clear_cookies()
    page = context.new_page()
    page.goto(server.url + LINK)
    expect(page.locator(".saving")).to_contain_text("are saved")
    assert stored(session) == ["6", "2"]


def test_a_second_device_is_told_when_its_answer_does_not_stand(server, session, new_page):
    open_study(session, layout="page", recruiters=[PROLIFIC])
    first, second = start(new_page(), server.url + LINK), new_page()
    second.goto(server.url + LINK)
    rate(first, {1: 1}, "are saved")
    rate(second, {1: 5}, None)
    expect(second.get_by_role("alert")).to_contain_text("was not saved")
    assert stored(session) == ["1"]


def test_back_does_not_lead_the_next_person_to_the_last_ones_code(server, session, new_page):
    open_study(session, layout="page")
    page = start(new_page(), f"{server.url}/s/words")
    rate(page, {1: 1, 2: 2, 3: 3, 4: 4}, "are saved")
    press(page, "Finish")
    code, own_link = page.locator("#code").inner_text(), page.url
    page.goto(f"{server.url}/healthz")
    page.go_back()
    expect(page.locator("#code")).to_have_text(code)
    page.goto(f"{server.url}/s/words")
    page.evaluate("history.back()")
    page.wait_for_function("navigation.canGoForward && location.pathname == '/s/words'")
    expect(page.get_by_role("link", name="I am someone else")).to_be_visible()
    page.goto(own_link)
    expect(page.locator("#code")).to_have_text(code)
