"""Answers that had to wait are sent together."""

import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from tests.actors import open_study
from tests.browser.test_survey import rate, start, stored
from wordlikeness.db.tables import Response


@pytest.mark.parametrize(
    ("second", "requests", "kept"),
    [("2", ["123"], {1: "1", 2: "2", 3: "3"}), ("99", ["123", "1", "2", "3"], {1: "1", 3: "3"})],
)
def test_one_request_unless_one_answer_is_refused(
    server, session, new_page, second, requests, kept
):
    open_study(session, layout="trial")
    page, online, sent = new_page(), [], []

    def carry(route):
        if not online:
            return route.abort()
        body = route.request.post_data
        sent.append("".join(re.findall(r"trial-(\d)", body)))
        return route.continue_(post_data=body.replace("trial-2=2", f"trial-2={second}"))

    start(page, server)
    page.route("**/answers*", carry)
    for number in (1, 2, 3):
        rate(page, number, number)
    expect(page.locator(".saving")).to_contain_text("Saving is delayed")
    online.append(True)
    expect(page.get_by_text(re.compile("answers are saved|was not saved")).first).to_be_visible()
    assert (sent, stored(session)) == (requests, kept)


def test_one_page_sends_its_queue_in_one_request_with_the_last_of_each(server, session, new_page):
    open_study(session, layout="page")
    page, online, sent = new_page(), [], []

    def carry(route):
        if not online:
            return route.abort()
        sent.append("".join(re.findall(r"trial-(\d)", route.request.post_data)))
        return route.continue_()

    start(page, server)
    rate(page, 1, 6)
    expect(page.locator(".saving")).to_contain_text("answers are saved")
    page.route("**/answers*", carry)
    for number, answer in [(1, 1), (2, 5), (3, 3), (2, 2)]:
        rate(page, number, answer)
    expect(page.locator(".saving")).to_contain_text("Saving is delayed")
    online.append(True)
    expect(page.locator(".saving")).to_contain_text("answers are saved")
    assert (sent, stored(session)) == (["123"], {1: "1", 2: "2", 3: "3"})


@pytest.mark.parametrize(("layout", "way_in"), [("trial", "/next"), ("page", "?afresh")])
def test_answers_left_on_a_phone_that_is_handed_on_still_arrive(
    server, session, new_page, layout, way_in
):
    open_study(session, layout=layout)
    page = new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    start(page, server)
    personal_link = page.url.rpartition("/")[2]
    page.route("**/answers*", lambda route: route.abort())
    for number in (1, 2, 3):
        rate(page, number, number)
    expect(page.locator(".saving")).to_contain_text("Saving is delayed")
    assert personal_link not in page.evaluate("JSON.stringify(localStorage)")
    page.goto("about:blank")
    page.unroute("**/answers*")
    assert stored(session) == {}

    with page.expect_response(lambda response: "trial-3" in (response.request.post_data or "")):
        page.goto(f"{server.url}/s/words{way_in}")
    assert stored(session) == {1: "1", 2: "2", 3: "3"}
    assert set(session.scalars(select(Response.visit))) == {""}  # as by their personal link
    expect(page.get_by_role("button", name="I agree to take part")).to_be_visible()
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => / answer /.test(key))")
