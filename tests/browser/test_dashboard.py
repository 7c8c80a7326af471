"""Every dashboard page at a phone's width: accessible, and no wider than the screen."""

from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect

from tests.actors import PASSWORD, Person, run_jobs, upload
from tests.app.admin.test_imports import JSPSYCH, import_ratings
from tests.app.admin.test_results import STUDY, toy_study, varied
from tests.browsing import PHONE, assert_accessible, press
from tests.samples import ITEMS, LEXICON
from wordlikeness.application import create_dashboard

NOT_PAGES = {"jobs.state", "recordings.listen", "pictures.view", "backups.download"}
NOT_PAGES |= {"pictures.view_replaced"}
# These need a study at Prolific.
NOT_REACHED = {"prolific.draft", "prolific.buy", "recruiters.approve", "recruiters.bonus"}


def prepare_pages(app, session, researcher):
    """Makes something of every kind, and gives the pages that no link leads to."""
    toy_study(session, researcher, "pairs")
    for person in range(12):
        Person(app).start().finish(varied(person))
    researcher.get(f"{STUDY}/regressions").get(f"{STUDY}/word?item=lpata")
    researcher.get("/admin/backups").press("Back up now")
    import_ratings(researcher, items=upload(ITEMS))
    researcher.get("/admin/studies/file/regressions/new")
    researcher.press("Next: random effects", predictor="tail")
    fitted = researcher.press("Fit", random=["participant", "onset"], slope=[]).url
    found = ["/admin/", f"{STUDY}/scores", f"{STUDY}/typed", fitted, f"{STUDY}/word?item=lpata"]
    found += [f"{STUDY}/items/text?item=lpata", "/admin/workshop/template"]
    found += ["/admin/lexicons/1", "/admin/manual/models.md", "/admin/studies/file/people"]
    found += ["/admin/studies/file/private-columns"]
    for path, button, fields in [
        ("/admin/import", "Read the scores", {"scores": upload(ITEMS)}),
        ("/admin/import", "Read the responses", {"responses": upload(JSPSYCH)}),
        ("/admin/studies/file/people", "Read the responses", {"responses": upload(JSPSYCH)}),
        ("/admin/new", "Read the items", {"items_text": ITEMS}),
        (f"{STUDY}/items", "Read the items", {"items_text": ITEMS}),
        ("/admin/lexicons", "Read the files", {"lexicon": upload(LEXICON)}),
        ("/admin/calculator", "Predict", {"words": upload(ITEMS), "lexicon": "1"}),
        ("/admin/calculator", "Predict", {"words": upload(ITEMS), "lexicon": "1", "choose": "y"}),
    ]:
        found.append(researcher.get(path).press(button, **fields).url)
    return found


def crawl(app, researcher, paths):
    """One address for each view that gives a page, and the views that were never reached."""
    routes = create_dashboard(app).url_map
    # A download's address has a file's ending.
    unseen = {
        rule.endpoint
        for rule in routes.iter_rules()
        if rule.rule.startswith("/admin") and "GET" in rule.methods and "." not in rule.rule
    }
    unseen -= {f"admin.{name}" for name in NOT_PAGES | NOT_REACHED}
    pages, waiting = [], [urljoin("http://localhost", path) for path in paths]
    for url in waiting:
        address = urlsplit(url)
        if address.hostname != "localhost" or not address.path.startswith("/admin"):
            continue
        endpoint, _ = routes.bind("").match(address.path)
        is_download = "." in address.path and "/manual/" not in url and "/restore" not in url
        if endpoint in unseen and not is_download:
            unseen.remove(endpoint)
            assert researcher.get(url).status == 200, url
            pages.append(f"{address.path}?{address.query}")
            waiting += [urljoin(url, link["href"]) for link in researcher.page.select("a[href]")]
            run_jobs(app)
            waiting += [urljoin(url, a["href"]) for a in researcher.get(url).page.select("main a")]
    return pages, unseen


def test_no_page_has_a_violation(app, session, researcher, start_own_server, new_page):
    paths, unseen = crawl(app, researcher, prepare_pages(app, session, researcher))
    assert unseen == set()
    server = start_own_server()  # only now, or its worker would take the jobs

    page = new_page(**PHONE)
    page.goto(f"{server.url}/admin/")
    assert_accessible(page)
    page.get_by_label("Name or email address").fill("first")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.wait_for_url("**/admin/")
    faults = []
    for path in paths:
        assert page.goto(server.url + path).status == 200
        expect(page.locator("[data-job]")).to_have_count(0)
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        try:
            assert_accessible(page)
        except AssertionError as fault:
            faults.append(str(fault))
    assert not faults, "\n".join(faults)

    page.goto(f"{server.url}{STUDY}/scores")
    table = page.get_by_role("region", name="Scores", exact=True)
    table.get_by_role("link", name="Item").click()
    page.wait_for_url("**sort=1*")
    names = table.locator("tbody th").all_inner_texts()
    assert [name for name in names if name.isascii()] == sorted(filter(str.isascii, names))
