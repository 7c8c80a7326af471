import re

from tests.needs import on_sqlite
from wordlikeness.web import pages


@on_sqlite
def test_a_new_release_has_new_addresses_for_its_files(app, monkeypatch):
    def list_files():
        return set(re.findall(r'"(/static/[^"]+)"', client.get("/s/nothing").text))

    client = app.test_client()
    before = list_files()
    monkeypatch.setattr(pages, "__version__", "9.0.0")
    after = list_files()
    assert before and after and not before & after
    assert {client.head(address).status_code for address in before | after} == {200}
