"""The page that holds a newcomer back in a rush."""

import threading

from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.actors import open_study
from wordlikeness.survey import crowding


def test_it_goes_on_by_itself_without_javascript(app, session, new_page, monkeypatch):
    open_study(session)
    app.test_client().get("/s/words")
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever).start()
    try:
        page = new_page(java_script_enabled=False)
        with monkeypatch.context() as patch:
            patch.setattr(crowding, "MOST_WAITING", 0)
            patch.setattr(crowding, "CALM_SECONDS", 0.5)
            patch.setattr(crowding, "ask_to_come_back", lambda: {"Refresh": "1"})
            page.goto(f"http://127.0.0.1:{server.port}/s/words?source=poster")
            expect(page.get_by_text("it will go on by itself")).to_be_visible()
        expect(page.get_by_role("button", name="I agree to take part")).to_be_visible()
        assert page.url.endswith("?source=poster")
    finally:
        server.shutdown()
        server.server_close()
