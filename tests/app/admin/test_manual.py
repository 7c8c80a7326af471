"""The manual inside the dashboard."""

from urllib.parse import urldefrag, urljoin

from tests.actors import open_study
from tests.needs import on_sqlite
from wordlikeness.admin.manual import HELP, list_pages

pytestmark = on_sqlite

MANUAL = "/admin/manual/"


def test_every_link_to_or_within_the_manual_arrives(researcher):
    links, anchors = {MANUAL + target for target in HELP.values()}, {}
    for name in list_pages():
        page = researcher.get(MANUAL + name).page
        assert not page.select("[style]"), name
        anchors[MANUAL + name] = {"", *(each["id"] for each in page.select("main [id]"))}
        targets = [a.get("href") or a["src"] for a in page.select("main :is(a, img)")]
        links |= {urljoin(MANUAL + name, target) for target in targets if "://" not in target}
    for path, anchor in map(urldefrag, links):
        if path in anchors:
            assert anchor in anchors[path], f"{path}#{anchor}"
        else:
            with researcher.client.get(path) as response:
                assert response.status_code == 200, path


def test_a_page_links_to_its_own_part(session, researcher):
    open_study(session)
    researcher.get("/admin/studies/words/plan").follow("Help with this page")
    assert researcher.page.h1.text == "Rehearsal and the plan"
    assert researcher.get(f"{MANUAL}nothing.md").status == 404
    assert researcher.get(f"{MANUAL}../pyproject.toml").status == 404
