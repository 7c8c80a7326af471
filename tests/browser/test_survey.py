"""The participant's side in Chromium, against the real server."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from tests.actors import open_study
from tests.browsing import PHONE, assert_accessible, press
from wordlikeness.db.tables import Response
from wordlikeness.design.study_file import bundled_study, changed_definition


def stored(session):
    session.rollback()
    return dict(session.execute(select(Response.trial_number, Response.answer)).all())


def start(page, server, slug="words"):
    page.goto(f"{server.url}/s/{slug}")
    press(page, "I agree to take part")
    press(page, "Start")
    page.wait_for_selector("#task")
    page.wait_for_load_state()


def rate(page, number, point):
    page.locator(f"[name=trial-{number}][value='{point}']").click()


def saved(page):
    expect(page.locator(".saving")).to_have_text("Your answers are saved.")


def test_every_page_of_the_paper_studies_is_accessible_light_and_local(server, session, new_page):
    for task, layout in [
        ("likert", "page"),
        ("pairs", "trial"),
        ("pairs", "page"),
        ("likert", "trial"),
    ]:
        definition = changed_definition(bundled_study(f"daland2011-{task}"), {"layout": layout})
        open_study(session, definition, f"{task}-{layout}")
        page, requests = new_page(**PHONE), []
        page.on("requestfinished", requests.append)
        page.goto(f"{server.url}/s/{task}-{layout}")
        assert_accessible(page)
        press(page, "I agree to take part")
        page.locator("[value=native]").check()
        assert_accessible(page)
        press(page, "Continue")
        page.wait_for_selector("[value=instructions]", state="attached")
        assert_accessible(page)
        press(page, "Start")
        page.wait_for_selector("#task")
        assert_accessible(page)

        assert all(request.url.startswith(server.url) for request in requests)
        sizes = [request.sizes() for request in requests]
        assert 15_000 < sum(max(size["responseBodySize"], 0) for size in sizes) < 50_000
        target = page.locator(".answers > *").first.bounding_box()
        assert min(target["width"], target["height"]) >= 44  # enough for a finger
        if layout == "page":
            press(page, "Finish")
            expect(page.get_by_role("alert")).to_be_in_viewport()
            assert_accessible(page)


def test_the_keyboard_alone_takes_one_to_the_code(server, session, new_page):
    open_study(session, task="pairs", practice=[["wug", "tob"]])
    page = new_page()
    page.goto(f"{server.url}/s/words")
    for _ in ("consent", "instructions"):
        page.keyboard.press("Tab")
        with page.expect_navigation():
            page.keyboard.press("Enter")
    for number, key in enumerate(["ArrowLeft", "j", "f", "ArrowRight"], 1):
        if number == 2:
            expect(page.get_by_role("button", name="Continue")).to_be_focused()
            page.keyboard.press("Enter")
        expect(page.locator(f"[name=trial-{number}]").first).to_be_enabled()
        expect(page.locator("#prompt")).to_be_focused()
        page.wait_for_timeout(120)
        page.keyboard.press(key)
    expect(page.locator("#code")).to_be_visible()
    assert_accessible(page)
    assert stored(session) == {1: "left", 2: "right", 3: "left", 4: "right"}
    assert all(time >= 100 for time in session.scalars(select(Response.milliseconds)))


def test_a_double_click_answers_one_trial(server, session, new_page):
    open_study(session)
    page = new_page()
    start(page, server)
    page.evaluate("{ const b = document.querySelector('[value=\"3\"]'); b.click(); b.click(); }")
    expect(page.locator("#position")).to_have_text("2 of 4")
    saved(page)
    assert stored(session) == {1: "3"}


@pytest.mark.parametrize("layout", ["page", "trial"])
def test_a_dropped_connection_and_a_reload_lose_nothing(server, session, new_page, layout):
    open_study(session, layout=layout)
    page = new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    start(page, server)
    rate(page, 1, 1)
    saved(page)
    page.route("**/answers", lambda route: route.abort())
    rate(page, 2, 2)
    rate(page, 3, 3)
    expect(page.locator(".saving")).to_contain_text("Saving is delayed")
    page.reload()
    rate(page, 4, 4)
    if layout == "page":
        expect(page.locator(":checked")).to_have_count(4)
        press(page, "Finish")
    expect(page.locator(".saving")).to_contain_text("Saving is delayed")
    assert stored(session) == {1: "1"} and not page.locator("#code").count()
    page.unroute("**/answers")
    expect(page.locator("#code")).to_be_visible()
    assert stored(session) == {1: "1", 2: "2", 3: "3", 4: "4"}


@pytest.mark.parametrize(("layout", "first"), [("page", "5"), ("trial", "1")])
def test_a_second_tab_and_back_double_nothing(server, session, new_page, layout, first):
    open_study(session, layout=layout)
    page = new_page()
    start(page, server)
    other = page.context.new_page()
    other.goto(page.url)
    rate(page, 1, 1)
    saved(page)
    rate(other, 1, 5)
    if layout == "page":
        saved(other)
    else:
        expect(other.get_by_role("alert")).to_contain_text("was not saved")
    page.go_back()
    page.wait_for_selector("#task")
    for number in (2, 3, 4):
        rate(page, number, number)
    if layout == "page":
        press(page, "Finish")
    expect(page.locator("#code")).to_be_visible()
    rate(other, 2, 6)
    expect(other.locator("#code")).to_have_text(page.locator("#code").inner_text())
    assert stored(session) == {1: first, 2: "2", 3: "3", 4: "4"}


def test_going_back_to_consent_without_cookies_keeps_the_same_participant(
    server, session, new_page
):
    open_study(session)
    page = new_page()
    page.goto(f"{server.url}/s/words")
    press(page, "I agree to take part")
    page.wait_for_url("**/p/*")
    link = page.url
    page.context.clear_cookies()
    page.go_back()
    press(page, "I agree to take part")
    page.wait_for_url("**/p/*")
    assert page.url == link


@pytest.mark.parametrize("layout", ["page", "trial"])
def test_without_javascript(server, session, new_page, layout):
    open_study(session, layout=layout)
    page = new_page(java_script_enabled=False)
    start(page, server)
    for number in (1, 2, 3, 4):
        rate(page, number, number)
    if layout == "page":
        press(page, "Finish")
    expect(page.locator("#code")).to_be_visible()
    assert stored(session) == {1: "1", 2: "2", 3: "3", 4: "4"}
