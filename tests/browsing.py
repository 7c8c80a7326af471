"""Steps and checks that the browser tests share."""

import json

from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.actors import PASSWORD

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
AXE_SCRIPT = Axe().axe_script
# Only the findings come back, and as text: Playwright is slow to carry a large object.
RUN_AXE = """async () => {
  const {violations, incomplete} = await axe.run({resultTypes: ["violations", "incomplete"]});
  return JSON.stringify({violations, incomplete});
}"""

expect.set_options(timeout=60_000)


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def create_first_account(page, server):
    page.goto(server.first_link)
    page.get_by_label("Name or email address").fill("first")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create the account")
    expect(page.get_by_role("heading", level=1)).to_have_text("Studies")


def assert_accessible(page):
    """No axe-core violation, and nothing that makes the page scroll sideways."""
    page.wait_for_load_state()
    page.evaluate(f"{AXE_SCRIPT}; null")
    results = AxeResults(json.loads(page.evaluate(RUN_AXE)))
    assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
    # Text of the background's own colour is only "incomplete" to axe, which thinks it may be meant.
    assert "equalRatio" not in json.dumps(results.response["incomplete"]), page.url
    overflow = page.evaluate("document.documentElement.scrollWidth") - page.viewport_size["width"]
    assert overflow <= 0, f"{page.url} is {overflow} pixels too wide"
