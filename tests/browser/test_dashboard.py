"""Every dashboard page at a phone's width: accessible, and no wider than the screen."""

from playwright.sync_api import expect

from tests.actors import PASSWORD, Person, run_jobs, upload
from tests.app.admin.test_imports import JSPSYCH
from tests.app.admin.test_results import STUDY, toy_study, varied
from tests.browsing import PHONE, assert_accessible, press
from tests.needs import on_sqlite
from tests.samples import ITEMS

pytestmark = on_sqlite


def test_no_page_has_a_violation(app, session, researcher, server, new_page):
    toy_study(session, researcher, "pairs")
    for person in range(12):
        Person(app).start().finish(varied(person))
    researcher.get(f"{STUDY}/regressions").get(f"{STUDY}/word?item=lpata")
    run_jobs(app)
    paths = [
        f"/admin/{name}" for name in ("", "new", "import", "calculator", "workshop", "account")
    ]
    paths += ["/admin/lexicons", "/admin/lexicons/1", "/admin/lexicons/1/chart"]
    paths += [f"{STUDY}/word?item=lpata"]
    paths += [f"{STUDY}/{name}" for name in ("participants/1", "regressions/new")]
    paths += [f"{STUDY}/comparison/model?model=bigram:syl"]
    for tab in researcher.get(f"{STUDY}/items").page.select("[aria-label=Study] a"):
        paths += [
            a["href"] for a in researcher.get(tab["href"]).page.select("[aria-label=Section] a")
        ]
    for button, files in [
        ("scores", {"scores": upload(ITEMS)}),
        ("responses", {"responses": upload(JSPSYCH)}),
    ]:
        researcher.get("/admin/import").press(f"Read the {button}", **files)
        paths.append(researcher.response.request.path)
    assert len(paths) >= 39

    page = new_page(**PHONE)
    page.goto(f"{server.url}/admin/")
    assert_accessible(page)
    page.get_by_label("Name or email address").fill("first")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.wait_for_url("**/admin/")
    for path in paths:
        assert page.goto(server.url + path).status == 200
        expect(page.locator("[data-job]")).to_have_count(0)
        assert_accessible(page)

    page.goto(f"{server.url}{STUDY}/scores")
    table = page.get_by_role("region", name="Scores", exact=True)
    table.get_by_role("link", name="Item").click()
    page.wait_for_url("**sort=1*")
    names = table.locator("tbody th").all_inner_texts()
    assert [name for name in names if name.isascii()] == sorted(filter(str.isascii, names))
