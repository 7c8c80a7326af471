"""Editing a study in Chromium, against the real server."""

from playwright.sync_api import expect
from sqlalchemy import func, select

from tests.actors import open_study
from tests.browser.test_survey import rate, saved, start
from tests.browsing import create_first_account, press
from wordlikeness.db.tables import Response, Study
from wordlikeness.studies.editing import change_study


def test_a_double_click_and_back_lead_to_the_one_study(server, session, new_page):
    page = new_page()
    create_first_account(page, server)
    page.goto(f"{server.url}/admin/new")
    page.get_by_label("Or paste them").fill("blick\nbnick")
    press(page, "Read the items")
    page.get_by_label("Title").fill("Words")
    page.get_by_role("button", name="Make the study").evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 15) }"
    )
    expect(page.get_by_role("status")).to_contain_text("The study is made.")
    page.go_back()
    expect(page).to_have_url(f"{server.url}/admin/studies/words/items")
    assert session.scalar(select(func.count(Study.id))) == 1


def test_an_answer_that_waits_keeps_the_version_of_its_page(server, session, new_page):
    study, page = open_study(session), new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    start(page, server)
    session.rollback()
    change_study(session, study, texts={"question": "How bad is it?"})
    rate(page, 1, 1)
    saved(page)
    page.route("**/answers*", lambda route: route.abort())
    page.wait_for_timeout(600)  # an answer that follows another at once is taken for a slip
    rate(page, 2, 2)
    page.reload()
    expect(page.get_by_text("How bad is it?")).to_be_visible()
    page.unroute("**/answers*")
    page.wait_for_timeout(600)
    rate(page, 3, 3)
    saved(page)
    session.rollback()
    stored = select(Response.version).order_by(Response.trial_number)
    assert session.scalars(stored).all() == [1, 1, 2]
