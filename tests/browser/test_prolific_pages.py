"""The pages that no crawl reaches: joining, and those that need a study at Prolific."""

import pytest
from playwright.sync_api import expect

from tests.actors import PASSWORD, small_definition
from tests.app.recruiting.conftest import prolific  # noqa: F401
from tests.app.recruiting.test_prolific import STUDY, Lab
from tests.browsing import PHONE, assert_accessible, press
from wordlikeness import accounts
from wordlikeness.studies.manage import create_study


@pytest.mark.usefixtures("prolific")
def test_they_have_no_violation_and_back_asks_nothing(
    app, session, researcher, request, start_own_server, new_page
):
    Lab(app, session, researcher, request.getfixturevalue("prolific")).publish("a")
    create_study(session, "other", small_definition(), accounts.first_researcher(session))
    invitation = accounts.new_link(session, accounts.Researcher())
    server = start_own_server()  # only now, so that it is told of the stand-in

    page = new_page(**PHONE)
    assert page.goto(f"{server.url}/join/{invitation}").status == 200
    assert_accessible(page)
    page.goto(f"{server.url}/admin/")
    page.get_by_label("Name or email address").fill("first")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.wait_for_url("**/admin/")
    of_the_study = ("prolific", "prolific/places", "recruiters/approve", "recruiters/bonus")
    for path in ["/admin/studies/other/prolific/draft", *(f"{STUDY}/{p}" for p in of_the_study)]:
        assert page.goto(server.url + path).status == 200
        assert_accessible(page)

    # The sum is a reply to a form, with no redirect.
    page.get_by_label("Bonus for each").fill("0.75")
    press(page, "See the sum")
    expect(page.get_by_text("A bonus cannot be taken back.")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Progress").click()
    press(page, "What the terms mean")
    expect(page.get_by_role("term").filter(has_text="Surplus")).to_be_visible()
    assert_accessible(page)
    assert page.go_back().request.method == "GET"
    expect(page.get_by_label("Bonus for each")).to_be_visible()
