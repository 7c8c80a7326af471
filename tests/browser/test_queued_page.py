"""On one page too, answers that had to wait are sent together."""

import re

from playwright.sync_api import expect

from tests.actors import open_study
from tests.browser.test_survey import start, stored


def test_one_page_sends_its_queue_in_one_request_with_the_last_of_each(server, session, new_page):
    open_study(session, layout="page")
    page, online, sent = new_page(), [], []

    def carry(route):
        if not online:
            return route.abort()
        sent.append("".join(re.findall(r"trial-(\d)", route.request.post_data)))
        return route.continue_()

    start(page, server)
    page.locator("[name=trial-1][value='6']").check(force=True)
    expect(page.locator(".saving")).to_contain_text("answers are saved")
    page.route("**/answers*", carry)
    for number, answer in [(1, 1), (2, 5), (3, 3), (2, 2)]:
        page.locator(f"[name=trial-{number}][value='{answer}']").check(force=True)
    expect(page.locator(".saving")).to_contain_text("Saving is delayed")
    online.append(True)
    expect(page.locator(".saving")).to_contain_text("answers are saved")
    assert (sent, stored(session)) == (["123"], {1: "1", 2: "2", 3: "3"})
