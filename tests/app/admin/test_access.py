import logging
import re

import pytest

from tests.actors import PASSWORD, Browser, Person, Researcher, open_study
from tests.needs import on_sqlite
from wordlikeness import accounts, create_app
from wordlikeness.application import create_dashboard
from wordlikeness.settings import Settings

PUBLIC = ("/static/", "/healthz", "/sign-in", "/join/", "/s/", "/p/")


def example(rule):
    """A path that the rule matches, for the study `words`."""

    def fill(match):
        converter = match[1] or ""
        if converter.startswith("any"):
            return re.search(r"\(\W*([\w.-]+)", converter)[1]
        return "words" if match[2] == "slug" else "a" * 64 if "length=64" in converter else "1"

    return re.sub(r"<(?:([^>]+):)?(\w+)>", fill, rule.rule)


def dashboard_routes(app):
    for rule in create_dashboard(app).url_map.iter_rules():
        if not rule.rule.startswith(PUBLIC) and rule.rule != "/":
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield rule, method, example(rule)


@on_sqlite
def test_no_dashboard_route_answers_without_a_sign_in(app, session, researcher):
    open_study(session)
    routes = list(dashboard_routes(app))
    assert len(routes) > 20
    for _, method, path in routes:
        response = app.test_client().open(path, method=method)
        assert response.status_code == 303 and response.location.startswith("/sign-in"), path


@on_sqlite
def test_no_dashboard_post_is_taken_without_the_csrf_token(app, session, researcher):
    open_study(session)
    posts = [path for _, method, path in dashboard_routes(app) if method == "POST"]
    for path in [*posts, "/sign-in", "/join/x"]:
        assert "CSRF" in researcher.post(path, {}).text, path
        assert researcher.status == 400


@on_sqlite
def test_a_study_is_hidden_from_colleagues_until_it_is_shared(app, session, researcher):
    open_study(session)
    colleague = Researcher(app, "second")
    assert "words" not in [link.text for link in colleague.page.select("a")]
    token = colleague.page.select_one("[name=csrf_token]")["value"]
    for rule, method, path in dashboard_routes(app):
        if "slug" in rule.arguments:
            response = colleague.client.open(path, method=method, data={"csrf_token": token})
            assert response.status_code == 404 and "among yours" in response.text, path

    researcher.get("/admin/studies/words/sharing").press("Share", colleague="Second")
    assert colleague.get("/admin/studies/words/participants").status == 200
    deletion = {"csrf_token": token, "short_name": "words"}
    assert colleague.post("/admin/studies/words/sharing/delete", deletion).status == 403
    researcher.press("Stop sharing")
    assert colleague.get("/admin/studies/words/participants").status == 404


def test_the_first_link_works_once_and_inherits_studies_made_by_command(app, session):
    open_study(session)
    link = f"/join/{accounts.first_account_link(session)}"
    browser = Browser(app).get(link).press("Create the account", name="me", password="short")
    assert browser.status == 400 and browser.page.select_one("[name=name]")["value"] == "me"
    assert "words" in browser.press("Create the account", password=PASSWORD).text
    assert Browser(app).get(link).status == 404
    assert accounts.first_account_link(session) is None


def sign_in(app, password=PASSWORD, query=""):
    return Browser(app).get(f"/sign-in{query}").press("Sign in", name="First", password=password)


def test_sign_in_is_throttled(app, researcher):
    for _ in range(accounts.MAX_ATTEMPTS):
        assert "do not match" in sign_in(app, "wrong").text
    assert "Too many" in sign_in(app).text


def test_a_new_password_ends_other_sign_ins(app, researcher, command):
    other = sign_in(app)
    researcher.get("/admin/account").press(
        "Change the password", current_password=PASSWORD, new_password="another long one"
    )
    assert "/sign-in" in other.get("/admin/").url
    assert "/sign-in" not in researcher.get("/admin/").url

    other.get(command("account", "reset", "first").stdout.strip())
    other.press("Save the password", password="a third long one")
    assert "/sign-in" in researcher.get("/admin/").url
    assert sign_in(app, "a third long one").url.endswith("/admin/")


@on_sqlite
@pytest.mark.parametrize(
    "target",
    ["//elsewhere.example", "https://elsewhere.example", "/%5Cx.example", "/%09/x.example"],
)
def test_sign_in_redirects_only_within_the_site(app, researcher, target):
    assert sign_in(app, query=f"?next={target}").url == "http://localhost/admin/"


@on_sqlite
def test_headers_and_cookies_are_strict(app, session):
    open_study(session)
    for path in ("/s/words", "/sign-in", "/nowhere"):
        headers = app.test_client().get(path).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["Referrer-Policy"] == "same-origin"
    client = app.test_client()
    for response in [
        client.get("https://localhost/sign-in"),
        client.post("https://localhost/s/words", data={"consent": "yes"}),
    ]:
        assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(
            response.headers["Set-Cookie"].split("; ")
        )


@pytest.mark.parametrize(("proxies", "location"), [(0, "/admin/"), (1, "/lab/admin/")])
def test_proxy_headers_are_believed_only_when_configured(tmp_path, proxies, location):
    client = create_app(Settings(tmp_path, proxies=proxies)).test_client()
    assert client.get("/", headers={"X-Forwarded-Prefix": "/lab"}).location == location


def test_each_installation_has_a_secret_key_of_its_own(tmp_path):
    first, again, other = (create_app(Settings(tmp_path / name)).secret_key for name in "aab")
    assert first == again != other


@on_sqlite
def test_a_crash_logs_no_personal_link(app, session, caplog, monkeypatch):
    open_study(session)
    person = Person(app).consent()
    app.testing = False
    monkeypatch.setattr("wordlikeness.survey.personal_views.render", None)
    with caplog.at_level(logging.ERROR):
        assert person.get(person.link).status == 500
    assert "Exception on /p/" in caplog.text
    assert person.link not in caplog.text


def test_signing_out_ends_that_sign_in_and_no_other(app, researcher):
    thief, other = Browser(app), sign_in(app)
    thief.client.set_cookie("wordlikeness", researcher.client.get_cookie("wordlikeness").value)
    assert thief.get("/admin/account").url.endswith("/admin/account")
    researcher.get("/admin/account").press("Sign out")
    assert "/join/" not in thief.press("Make an invitation link").text
    assert "/sign-in" in thief.get("/admin/").url
    assert "/sign-in" not in other.get("/admin/").url


@on_sqlite
@pytest.mark.parametrize("signed_in_again", [False, True])
def test_a_form_from_a_signed_out_tab_is_kept(app, session, researcher, signed_in_again):
    study = open_study(session)
    page = researcher.get("/admin/studies/words/texts").url
    url, fields = researcher.form("Save")
    researcher.get("/admin/account").press("Sign out")
    if signed_in_again:
        researcher.press("Sign in", name="first", password=PASSWORD)
    fields["title"] = "Typed <with> care"
    researcher._arrive(researcher.client.post(url, data=fields, headers={"Referer": page}))
    if not signed_in_again:
        researcher.press("Sign in", name="first", password="a slip")
        researcher.press("Sign in", password=PASSWORD)
    researcher.press("Send it now")
    session.rollback()
    assert (researcher.url, study.title) == (page, "Typed <with> care")


@on_sqlite
@pytest.mark.parametrize("referrer", ["", "http://localhost.example/", "http://localhost//x/"])
def test_a_form_from_another_site_is_not_offered_again(app, session, researcher, referrer):
    open_study(session)
    visitor = Browser(app)
    url, headers = "/admin/studies/words/state/closed", {"Referer": referrer}
    assert "Send it now" not in researcher.client.post(url, headers=headers).text
    visitor._arrive(visitor.client.post(url, headers=headers, follow_redirects=True))
    assert "nothing was saved" in visitor.text
    visitor.press("Sign in", name="first", password=PASSWORD)
    assert (visitor.status, visitor.url) == (200, "http://localhost/admin/")
